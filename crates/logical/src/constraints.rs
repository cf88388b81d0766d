//! What is true of every row that a plan gives.
//!
//! A filter's condition holds for its output, and for the operators above for as long as they keep its columns.
//! More follows from that: `a > 5` implies `a IS NOT NULL`, and with `a = b` it implies `b > 5`. The optimizer
//! adds such conditions where they remove rows early, and drops those that are known to hold.
//!
//! Leaving a constraint out is always safe, so the search stops where the set would grow too fast.

use catalyst_expressions::{Attribute, Cast, ComparisonOp, Expr, ExprId, ExprKind, ExprSet};
use catalyst_tree::{Pattern, TreeNode, with_stack};
use hashbrown::HashMap;
use indexmap::IndexMap;

use crate::PlanKind::*;
use crate::{JoinType, Plan};

/// How many constraints on one column are restated for an alias of it. Each alias can double their number.
const MOST_RESTATED: usize = 64;
/// How many alternatives a constraint on a union may have.
const MOST_ALTERNATIVES: usize = 64;

impl Plan {
    /// Deterministic conditions on this plan's columns that every row meets.
    pub fn constraints(&self) -> &ExprSet {
        self.0
            .cache()
            .constraints
            .get_or_init(|| self.implied_by(with_stack(|| self.stated_constraints()), false))
    }

    /// What holds for a row of this plan, one of the two inputs of a join, if the row has a match.
    pub fn constraints_if_matched(&self, left: &Plan, right: &Plan, condition: Option<&Expr>) -> ExprSet {
        self.implied_by(matched(left, right, condition), true)
    }

    /// What `facts` say about this plan's columns. If `thorough`, what follows from equalities is itself
    /// searched for columns that cannot be NULL.
    fn implied_by(&self, mut facts: ExprSet, thorough: bool) -> ExprSet {
        let stated = facts.len();
        facts.extend(across_equalities(&facts));
        let searched = facts.iter().take(if thorough { facts.len() } else { stated });
        let never_null = Expr::columns(self.output().iter().filter(|column| !column.nullable));
        let not_null: Vec<Expr> = searched.flat_map(never_null_under).chain(never_null).collect();
        facts.extend(not_null.iter().map(Expr::test_not_null));
        let applies = |fact: &Expr| {
            fact.contains(Pattern::Attribute) && fact.is_deterministic() && fact.reads_only(self.output_set())
        };
        facts.retain(applies);
        facts
    }

    /// What this operator inherits or enforces. It may mention columns that the operator drops.
    fn stated_constraints(&self) -> ExprSet {
        match self.kind() {
            Filter { condition, child } => {
                child.constraints().iter().cloned().chain(terms(condition)).collect()
            }
            Project { list, child } => through_aliases(child.constraints().clone(), list),
            Aggregate { list, child, .. } => through_aliases(after_grouping(child).collect(), list),
            Distinct(child) | Except { left: child, .. } => after_grouping(child).collect(),
            Intersect { left, right, .. } => {
                after_grouping(left).chain(renamed(after_grouping(right), right, left)).collect()
            }
            Union(children) => {
                let of_child =
                    |child: &Plan| renamed(child.constraints().iter().cloned(), child, self).collect();
                children.iter().map(of_child).reduce(either).unwrap_or_default()
            }
            Join { left, right, join_type, condition, .. } => match join_type {
                JoinType::Inner | JoinType::Cross => matched(left, right, condition.as_ref()),
                JoinType::LeftSemi => {
                    left.constraints().iter().cloned().chain(condition.iter().flat_map(terms)).collect()
                }
                JoinType::LeftOuter | JoinType::LeftAnti | JoinType::LeftSingle | JoinType::Existence(_) => {
                    left.constraints().clone()
                }
                JoinType::RightOuter => right.constraints().clone(),
                JoinType::FullOuter => ExprSet::default(),
            },
            // These need not pass on the rows of an input as they are.
            Expand { .. } | UnionLoop { .. } | DomainJoin { .. } => ExprSet::default(),
            _ => self.children().last().map(|child| child.constraints().clone()).unwrap_or_default(),
        }
    }
}

/// The terms of a condition, except those with a correlated subquery: a copy of one would cost another join.
fn terms(condition: &Expr) -> impl Iterator<Item = Expr> + use<> {
    condition.conjuncts().into_iter().filter(|term| !term.has_correlated_subquery())
}

/// What holds for a pair of rows that a join matches.
fn matched(left: &Plan, right: &Plan, condition: Option<&Expr>) -> ExprSet {
    let inherited = left.constraints().iter().chain(right.constraints().iter()).cloned();
    inherited.chain(condition.into_iter().flat_map(terms)).collect()
}

/// The constraints that outlast a grouping, which turns `-0.0` into `0.0`.
fn after_grouping(child: &Plan) -> impl Iterator<Item = Expr> {
    child.constraints().iter().filter(|fact| !fact.can_tell_zeros_apart()).cloned()
}

/// `facts` about the columns of `from`, restated for the columns of `to` in the same positions.
fn renamed(facts: impl Iterator<Item = Expr>, from: &Plan, to: &Plan) -> impl Iterator<Item = Expr> {
    let columns: HashMap<ExprId, &Attribute> =
        from.output().iter().map(|column| column.id).zip(to.output()).collect();
    facts.map(move |fact| fact.replace_attributes(|column| columns.get(&column.id).copied().map(Expr::from)))
}

/// What holds for a row that meets either `a` or `b`: what they share, and for each column what `a` says of it
/// `OR` what `b` does.
fn either(a: ExprSet, b: ExprSet) -> ExprSet {
    let by_column = |own: &ExprSet, other: &ExprSet| {
        let mut columns: IndexMap<ExprId, Expr> = IndexMap::new();
        for fact in own.iter().filter(|fact| !other.contains(fact) && fact.references().len() == 1) {
            let Some(column) = fact.attributes().next() else { continue };
            columns.entry(column.id).and_modify(|all| *all = all.and(fact)).or_insert_with(|| fact.clone());
        }
        columns
    };
    let (only_a, only_b) = (by_column(&a, &b), by_column(&b, &a));
    let loosened = only_a.iter().filter_map(|(id, a)| Some(a.or(only_b.get(id)?)));
    let loosened = loosened.filter(|fact| fact.disjuncts().len() <= MOST_ALTERNATIVES);
    a.iter().filter(|fact| b.contains(fact)).cloned().chain(loosened).collect()
}

/// Adds what `facts` say about the aliases in a select list: `a > 5` with `a AS b` gives `b > 5` and `a <=> b`.
fn through_aliases(mut facts: ExprSet, list: &[Expr]) -> ExprSet {
    let mut index = Mentions::of(facts.iter());
    for item in
        list.iter().filter(|item| !item.contains(Pattern::AggregateCall) && !item.has_correlated_subquery())
    {
        let (ExprKind::Alias { child: value, .. }, Some(column)) = (item.kind(), item.to_attribute()) else {
            continue;
        };
        let column = Expr::from(column);
        let mut found: Vec<Expr> =
            index.reading(value).take(MOST_RESTATED).map(|fact| replaced(fact, value, &column)).collect();
        if value.data_type().is_orderable() {
            let (left, right) =
                if value.as_literal().is_some() { (&column, value) } else { (value, &column) };
            found.push(left.compare(ComparisonOp::NullSafeEqual, right));
        }
        for fact in found {
            if facts.insert(fact.clone()) {
                index.add(&fact);
            }
        }
    }
    facts
}

/// What follows from each `a = b` among `facts`: whatever else is known of the one holds for the other.
fn across_equalities(facts: &ExprSet) -> Vec<Expr> {
    let is_column = |expr: &Expr| expr.as_attribute().is_some();
    let is_cast_column =
        |expr: &Expr| matches!(expr.kind(), ExprKind::Cast(Cast { child, .. }) if is_column(child));
    let is_equality = |fact: &Expr| {
        matches!(
            fact.kind(),
            ExprKind::Comparison { op: ComparisonOp::Equal | ComparisonOp::NullSafeEqual, .. }
        )
    };
    let (mut index, mut found) = (None, Vec::new());
    for equality in facts.iter() {
        let ExprKind::Comparison { op: ComparisonOp::Equal, left, right } = equality.kind() else { continue };
        for (from, to) in [(left, right), (right, left)] {
            if !is_column(from) || !(is_column(to) || is_cast_column(to) || to.as_literal().is_some()) {
                continue;
            }
            let index = index.get_or_insert_with(|| {
                Mentions::of(facts.iter().filter(|fact| !matches!(fact.kind(), ExprKind::IsNotNull(_))))
            });
            let weaker = left.compare(ComparisonOp::NullSafeEqual, right);
            let others =
                index.reading(from).filter(|fact| !fact.is_same(equality) && !fact.semantic_eq(&weaker));
            // Two equalities with a constant in common are already joined up through their columns.
            let others = others.filter(|fact| to.as_literal().is_none() || !is_equality(fact));
            let restated =
                others.filter(|fact| !fact.can_tell_zeros_apart()).map(|fact| replaced(fact, from, to));
            found.extend(restated.filter(Expr::is_resolved));
        }
    }
    found
}

fn replaced(fact: &Expr, old: &Expr, new: &Expr) -> Expr {
    fact.transform_up(Pattern::Attribute, |part| part.semantic_eq(old).then(|| new.clone()))
}

/// The columns, and fields of columns, that cannot be NULL where `fact` is true.
fn never_null_under(fact: &Expr) -> Vec<Expr> {
    let is_field = |mut expr: &Expr| {
        while let ExprKind::GetStructField { child, .. } = expr.kind() {
            expr = child;
        }
        expr.as_attribute().is_some()
    };
    let mut pending = vec![if let ExprKind::IsNotNull(operand) = fact.kind() { operand } else { fact }];
    let mut found = Vec::new();
    while let Some(expr) = pending.pop() {
        if is_field(expr) {
            found.push(expr.clone());
        } else if expr.is_null_intolerant() {
            pending.extend(expr.children().into_iter().rev());
        }
    }
    found
}

/// The facts that mention each column, so that a wide plan is not searched once for every column.
struct Mentions(HashMap<ExprId, Vec<Expr>>);

impl Mentions {
    fn of<'a>(facts: impl Iterator<Item = &'a Expr>) -> Mentions {
        let mut index = Mentions(HashMap::new());
        facts.for_each(|fact| index.add(fact));
        index
    }

    fn add(&mut self, fact: &Expr) {
        for column in fact.attributes() {
            let facts = self.0.entry(column.id).or_default();
            if !facts.last().is_some_and(|last| last.is_same(fact)) {
                facts.push(fact.clone());
            }
        }
    }

    /// The facts that may have `part` in them, oldest first.
    fn reading(&self, part: &Expr) -> impl Iterator<Item = &Expr> + use<'_> {
        part.attributes().next().and_then(|column| self.0.get(&column.id)).into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::lit;
    use catalyst_types::{DataType, Dialect};

    use super::*;

    fn table(data_type: DataType) -> (Plan, Expr) {
        let column = Attribute::new("a", data_type, true);
        (Plan::local(std::slice::from_ref(&column), Vec::new()), column.into())
    }

    fn large(expr: &Expr) -> Expr {
        expr.compare(ComparisonOp::Greater, &lit(5))
    }

    #[test]
    fn a_filter_carries_across_an_inner_join_but_not_an_outer_one() {
        let ((left, a), (right, b)) = (table(DataType::Int), table(DataType::Int));
        let join = |join_type| left.filter(large(&a)).join(&right, join_type, Some(a.equals(&b)));
        assert!(join(JoinType::Inner).constraints().contains(&large(&b)));
        assert!(join(JoinType::Inner).constraints().contains(&b.test_not_null()));
        assert!(!join(JoinType::LeftOuter).constraints().contains(&large(&b)));
    }

    #[test]
    fn a_union_keeps_what_holds_on_either_side() {
        let ((left, a), (right, b)) = (table(DataType::Int), table(DataType::Int));
        let union = Plan::from(Union(vec![left.filter(large(&a)), right.filter(b.equals(&lit(1)))]));
        let expected = [a.test_not_null(), large(&a).or(&a.equals(&lit(1)))];
        assert!(union.constraints().iter().eq(&expected));
    }

    #[test]
    fn equal_doubles_need_not_print_alike() {
        let (left, a) = table(DataType::Double);
        let (right, b) = table(DataType::Double);
        let negative = |x: &Expr| x.cast(DataType::String, Dialect::default()).equals(&lit("-0.0"));
        let join = left.filter(negative(&a)).join(&right, JoinType::Inner, Some(a.equals(&b)));
        assert!(!join.constraints().contains(&negative(&b)));
    }

    #[test]
    fn many_aliases_of_one_column_give_few_constraints() {
        let (plan, a) = table(DataType::Int);
        let wide = plan.filter(large(&a)).project((0..200).map(|_| a.alias("b")).collect());
        assert!((200..20_000).contains(&wide.constraints().len()));
    }
}
