//! Tests the operands of `NOT`, `<` and the like for NULL, rather than the result: that is NULL just when one of them is.
//!
//! ```sql
//! SELECT * FROM t WHERE (a > b) IS NULL
//! ```

use crate::prelude::*;

pub(crate) struct NullDownPropagation;

impl Rule<Optimizer> for NullDownPropagation {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::NullCheck, |expr| match expr.kind() {
            ExprKind::IsNull(tested) => Expr::any_of(operands(tested)?.map(Expr::test_null)),
            ExprKind::IsNotNull(tested) => Expr::all_of(operands(tested)?.map(Expr::test_not_null)),
            _ => None,
        }))
    }
}

fn operands(tested: &Expr) -> Option<impl Iterator<Item = &Expr>> {
    let applies = match tested.kind() {
        ExprKind::Not(_) => true,
        ExprKind::Comparison { op: ComparisonOp::Equal | ComparisonOp::NullSafeEqual, .. } => false,
        ExprKind::Comparison { .. } => tested.is_deterministic(),
        _ => false,
    };
    applies.then(|| tested.children().into_iter())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_operands_are_tested() {
        after(NullDownPropagation, "SELECT * FROM t WHERE (a > b) IS NULL")
            .has("Filter (isnull(a) OR isnull(b))");
    }

    #[test]
    fn or_can_hide_a_null() {
        after(NullDownPropagation, "SELECT * FROM t WHERE (a > 1 OR b > 1) IS NULL").is_unchanged();
    }
}
