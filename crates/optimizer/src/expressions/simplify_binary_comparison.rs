//! Answers a comparison of a value with itself, and shortens a comparison with `true` or `false`.
//!
//! `a = a` is NULL where `a` is, so it is answered only if `a` cannot be, or the same filter rejects that anyway.
//!
//! ```sql
//! SELECT * FROM range(5) WHERE id <= id
//! ```

use super::logic::as_boolean;
use crate::prelude::*;

pub(crate) struct SimplifyBinaryComparison;

impl Rule<Optimizer> for SimplifyBinaryComparison {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Comparison, |node| {
            let is_never_null = |operand: &Expr| match node.kind() {
                _ if !operand.is_nullable() => true,
                PlanKind::Filter { condition, .. } => {
                    condition.conjuncts().iter().any(|term| term.semantic_eq(&operand.test_not_null()))
                }
                _ => false,
            };
            Some(node.map_expressions(|expr| {
                expr.transform_up(Pattern::Comparison, |part| simplify(part, is_never_null))
            }))
        }))
    }
}

fn simplify(expr: &Expr, is_never_null: impl Fn(&Expr) -> bool) -> Option<Expr> {
    use ComparisonOp::*;
    let ExprKind::Comparison { op, left, right } = expr.kind() else { return None };
    if left.semantic_eq(right) && (*op == NullSafeEqual || (is_never_null(left) && is_never_null(right))) {
        return Some(lit(!matches!(op, Less | Greater)));
    }
    let (operand, wanted) =
        as_boolean(right).map(|value| (left, value)).or_else(|| Some((right, as_boolean(left)?)))?;
    let applies = *op == Equal || (*op == NullSafeEqual && !operand.is_nullable());
    applies.then(|| if wanted { operand.clone() } else { operand.negated() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_value_is_at_most_itself() {
        after(SimplifyBinaryComparison, "SELECT * FROM range(5) WHERE id <= id").has("Filter true");
    }

    #[test]
    fn unless_it_is_null() {
        after(SimplifyBinaryComparison, "SELECT a <= a FROM t").is_unchanged();
    }
}
