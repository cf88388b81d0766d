//! When two expressions mean the same, although they are written differently.
//!
//! `a + 1` and `1 + A` have the same *canonical* form: names are dropped in favour of ids, and the operands of
//! a commutative operator are put in a fixed order.

use catalyst_tree::TreeNode;
use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;

use crate::ExprKind::*;
use crate::{ArithmeticOp, Attribute, Expr};

impl Expr {
    /// Whether both always give the same value.
    pub fn semantic_eq(&self, other: &Expr) -> bool {
        self.is_deterministic() && self.canonical() == other.canonical()
    }

    /// The form that is shared by all spellings of this expression. It is for comparing, not for running.
    pub fn canonical(&self) -> &Expr {
        let different = || Some(self.canonicalize()).filter(|canonical| !canonical.is_same(self));
        self.0.cache().canonical.get_or_init(different).as_ref().unwrap_or(self)
    }

    fn canonicalize(&self) -> Expr {
        // Any order will do, so long as it depends only on the operands.
        let rank = |expr: &Expr| expr.0.digest();
        let sorted = |exprs: &[Expr]| {
            let mut exprs: Vec<Expr> =
                exprs.iter().map(|expr| catalyst_tree::with_stack(|| expr.canonical().clone())).collect();
            exprs.sort_by_key(rank);
            exprs
        };
        match self.kind() {
            And(..) => return Expr::all_of(sorted(&self.conjuncts())).expect("a conjunction has terms"),
            Or(..) => return Expr::any_of(sorted(&self.disjuncts())).expect("a disjunction has terms"),
            Lambda(lambda) => return lambda.anonymous().map_children(|child| child.canonical().clone()),
            _ => {}
        }
        let expr = self.map_children(|child| child.canonical().clone());
        match expr.kind() {
            Attribute(column) => anonymous(column).into(),
            OuterReference(column) => OuterReference(anonymous(column)).into(),
            Subquery(subquery) => {
                crate::Subquery { id: crate::ExprId(0), ..subquery.plan.renumbered(subquery) }.into()
            }
            Alias { child, id, .. } => child.alias_with_id("", *id),
            Replaceable { replacement, .. } => replacement.clone(),
            Cast(cast) => Cast(crate::Cast { written: false, ..cast.clone() }).into(),
            GetStructField { child, ordinal, .. } => {
                GetStructField { child: child.clone(), ordinal: *ordinal, name: "".into() }.into()
            }
            Comparison { op, left, right } if rank(left) > rank(right) => right.compare(op.flipped(), left),
            Arithmetic { op: op @ (ArithmeticOp::Add | ArithmeticOp::Multiply), left, right, mode }
                if rank(left) > rank(right) =>
            {
                right.arithmetic(*op, left, *mode)
            }
            In { value, list } => In { value: value.clone(), list: sorted(list) }.into(),
            _ => expr,
        }
    }
}

fn anonymous(column: &Attribute) -> Attribute {
    Attribute {
        name: Default::default(),
        nullable: true,
        qualifier: Default::default(),
        is_repeat: false,
        ..column.clone()
    }
}

/// A set of expressions that holds one spelling of each, in the order that they were added.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExprSet(IndexMap<Expr, Expr, DefaultHashBuilder>);

impl ExprSet {
    /// Adds an expression unless one with the same meaning is present, and says whether it did.
    pub fn insert(&mut self, expr: Expr) -> bool {
        let before = self.0.len();
        // A nondeterministic expression equals nothing, not even itself, so it gets a key of its own.
        let key = if expr.is_deterministic() { expr.canonical().clone() } else { expr.alias("") };
        self.0.entry(key).or_insert(expr);
        self.0.len() > before
    }

    /// Whether some member means the same as `expr`, however it is spelled.
    pub fn contains(&self, expr: &Expr) -> bool {
        self.0.contains_key(expr.canonical())
    }

    /// Where in the set the expression with the same meaning is.
    pub fn position(&self, expr: &Expr) -> Option<usize> {
        self.0.get_index_of(expr.canonical())
    }

    /// Keeps only the expressions for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&Expr) -> bool) {
        self.0.retain(|_, expr| keep(expr));
    }

    /// The members, as they were spelled rather than in canonical form.
    pub fn iter(&self) -> impl Iterator<Item = &Expr> {
        self.0.values()
    }

    /// How many different meanings there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Extend<Expr> for ExprSet {
    fn extend<I: IntoIterator<Item = Expr>>(&mut self, exprs: I) {
        let exprs = exprs.into_iter();
        self.0.reserve(exprs.size_hint().0);
        for expr in exprs {
            self.insert(expr);
        }
    }
}

impl FromIterator<Expr> for ExprSet {
    fn from_iter<I: IntoIterator<Item = Expr>>(exprs: I) -> ExprSet {
        let mut set = ExprSet::default();
        set.extend(exprs);
        set
    }
}

impl IntoIterator for ExprSet {
    type Item = Expr;
    type IntoIter = indexmap::map::IntoValues<Expr, Expr>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_values()
    }
}

#[cfg(test)]
mod tests {
    use catalyst_types::DataType;

    use crate::ComparisonOp::*;
    use crate::{Attribute, Expr, lit};

    #[test]
    fn spelling_and_operand_order_do_not_matter() {
        let a = Attribute::new("a", DataType::Int, true);
        let (lower, upper) = (Expr::from(&a), Expr::from(a.with_name("A")));
        let (small, known) = (lower.compare(Less, &lit(5)), lower.test_not_null());
        assert!(small.and(&known).semantic_eq(&known.and(&lit(5).compare(Greater, &upper))));
        assert!(!small.semantic_eq(&lit(5).compare(Less, &lower)));
        assert!(!lower.semantic_eq(&a.with_fresh_id().into()));
    }
}
