//! Recognises `<=>` written out in a join's condition, so that the join has a key to hash or sort by.
//!
//! The long form is NULL where `<=>` is false, but a join treats those alike.
//!
//! ```sql
//! SELECT * FROM t JOIN u ON a = x OR (a IS NULL AND x IS NULL)
//! ```

use crate::prelude::*;

pub(crate) struct OptimizeJoinCondition;

impl Rule<Optimizer> for OptimizeJoinCondition {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Join, |node| {
            matches!(node.kind(), PlanKind::Join { .. }).then(|| node.map_expressions(shorten))
        }))
    }
}

fn shorten(condition: &Expr) -> Expr {
    match condition.kind() {
        ExprKind::Or(a, b) => {
            null_safe(a, b).or_else(|| null_safe(b, a)).unwrap_or_else(|| condition.map_children(shorten))
        }
        ExprKind::And(..) => condition.map_children(shorten),
        _ => condition.clone(),
    }
}

fn null_safe(equality: &Expr, both_null: &Expr) -> Option<Expr> {
    let ExprKind::Comparison { op: ComparisonOp::Equal, left, right } = equality.kind() else { return None };
    (matches!(both_null.kind(), ExprKind::And(..))
        && both_null.semantic_eq(&left.test_null().and(&right.test_null())))
    .then(|| left.compare(ComparisonOp::NullSafeEqual, right))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_long_form_is_recognised() {
        after(OptimizeJoinCondition, "SELECT * FROM t JOIN u ON a = x OR (a IS NULL AND x IS NULL)")
            .has("Join Inner, (a <=> x)");
    }

    #[test]
    fn but_not_where_null_differs_from_false() {
        after(
            OptimizeJoinCondition,
            "SELECT * FROM t JOIN u ON (a = x OR (a IS NULL AND x IS NULL)) IS NULL",
        )
        .is_unchanged();
    }
}
