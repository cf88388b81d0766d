//! The questions that rules ask about an expression.

use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{DataType, Value};
use smallvec::{SmallVec, smallvec};

use crate::{Attribute, AttributeSet, ComparisonOp, Expr, ExprKind, Function, Nulls};

impl Expr {
    /// The value, if this is a literal.
    pub fn as_literal(&self) -> Option<&Value> {
        if let ExprKind::Literal(literal) = self.kind() { Some(&literal.value) } else { None }
    }

    /// The column, if this is nothing but a reference to one.
    pub fn as_attribute(&self) -> Option<&Attribute> {
        if let ExprKind::Attribute(attribute) = self.kind() { Some(attribute) } else { None }
    }

    /// The arguments, if this is a call of `wanted` under any of its names.
    pub fn as_call(&self, wanted: &Function) -> Option<&[Expr]> {
        match self.kind() {
            ExprKind::Call { function, args, .. } if function.is(wanted) => Some(args),
            _ => None,
        }
    }

    /// The column that this expression is or defines, if it is an attribute or an alias.
    pub fn to_attribute(&self) -> Option<Attribute> {
        match self.kind() {
            ExprKind::Attribute(attribute) => Some(attribute.clone()),
            ExprKind::Alias { child, name, id } => Some(Attribute {
                name: name.clone(),
                id: *id,
                data_type: child.data_type().clone(),
                nullable: child.is_nullable(),
                qualifier: Default::default(),
                is_repeat: false,
            }),
            _ => None,
        }
    }

    /// The expression under any aliases at the top.
    pub fn without_alias(&self) -> &Expr {
        if let ExprKind::Alias { child, .. } = self.kind() { child.without_alias() } else { self }
    }

    /// Each reference to a column, from left to right, repeats included. A subquery reads only its `outer` list:
    /// the other columns of its join condition are its own.
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        let mut pending: SmallVec<[&Expr; 8]> = smallvec![self];
        std::iter::from_fn(move || {
            loop {
                let expr = pending.pop()?;
                match expr.kind() {
                    ExprKind::Attribute(attribute) => return Some(attribute),
                    ExprKind::Subquery(subquery) => pending.extend(subquery.outer.iter().rev()),
                    _ => pending.extend(expr.children().into_iter().rev()),
                }
            }
        })
    }

    /// The columns that it reads.
    pub fn references(&self) -> AttributeSet {
        self.attributes().collect()
    }

    /// Whether it reads nothing but `columns`.
    pub fn reads_only(&self, columns: &AttributeSet) -> bool {
        self.attributes().all(|attribute| columns.contains(attribute))
    }

    /// Replaces each column for which `replace` has an expression. Replacements are not searched again.
    pub fn replace_attributes(&self, mut replace: impl FnMut(&Attribute) -> Option<Expr>) -> Expr {
        self.transform_up(Pattern::Attribute, |expr| replace(expr.as_attribute()?))
    }

    /// Whether the same row always gives the same value.
    pub fn is_deterministic(&self) -> bool {
        !self.contains(Pattern::Nondeterministic)
    }

    /// Whether a NULL in any child makes this expression NULL.
    pub fn is_null_intolerant(&self) -> bool {
        match self.kind() {
            ExprKind::Attribute(_) | ExprKind::Cast(_) | ExprKind::Arithmetic { .. } | ExprKind::Not(_) => {
                true
            }
            ExprKind::GetStructField { .. } => true,
            ExprKind::Comparison { op, .. } => *op != ComparisonOp::NullSafeEqual,
            ExprKind::Call { function, .. } => !matches!(function.nulls, Nulls::Handle(_)),
            _ => false,
        }
    }

    /// Whether it may give different answers for `-0.0` and `0.0`, as a cast to a string does. Comparing and
    /// grouping treat the two as equal, so such an expression cannot be moved from a value to its equal.
    pub fn can_tell_zeros_apart(&self) -> bool {
        // Of all these, the sign of a zero changes at most the sign of a zero in the result.
        const BLIND: [&str; 22] = [
            "abs",
            "array",
            "array_contains",
            "ceil",
            "element_at",
            "exp",
            "floor",
            "greatest",
            "isnan",
            "least",
            "ln",
            "log",
            "log10",
            "named_struct",
            "nanvl",
            "negative",
            "positive",
            "round",
            "signum",
            "size",
            "sqrt",
            "struct",
        ];
        let has_floats = |data_type: &DataType| data_type.any(&DataType::is_floating);
        let sees_sign = |expr: &Expr| match expr.kind() {
            ExprKind::Cast(cast) => cast.to.any(&|part| *part == DataType::String),
            ExprKind::Call { function, .. } => !BLIND.contains(&function.name),
            _ => false,
        };
        let reads_floats =
            |expr: &Expr| expr.children().iter().any(|arg| has_floats(arg.data_type()) && !arg.is_foldable());
        self.attributes().any(|column| has_floats(&column.data_type))
            && self.nodes().any(|expr| sees_sign(expr) && reads_floats(expr))
    }

    /// The terms of `a AND b AND c`, however it is bracketed.
    pub fn conjuncts(&self) -> Vec<Expr> {
        self.flatten(|kind| matches!(kind, ExprKind::And(..)))
    }

    /// The terms of `a OR b OR c`, however it is bracketed.
    pub fn disjuncts(&self) -> Vec<Expr> {
        self.flatten(|kind| matches!(kind, ExprKind::Or(..)))
    }

    /// The operands of a chain of operators that `is_link` recognises, from left to right.
    pub fn flatten(&self, is_link: impl Fn(&ExprKind) -> bool) -> Vec<Expr> {
        let mut operands = Vec::new();
        let mut pending = SmallVec::<[&Expr; 8]>::from_slice(&[self]);
        while let Some(expr) = pending.pop() {
            if is_link(expr.kind()) {
                pending.extend(expr.children().into_iter().rev())
            } else {
                operands.push(expr.clone())
            }
        }
        operands
    }
}
