//! Nondeterministic expressions where a plan may compute them any number of times for one row.

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::TreeNode;
use catalyst_types::{Error, Result};

pub(super) fn check(operator: &Plan) -> Result<()> {
    match operator.kind() {
        PlanKind::Join { condition, .. } => {
            refuse(condition, "INVALID_NON_DETERMINISTIC_EXPRESSIONS", "the condition of a join")
        }
        PlanKind::Aggregate { list, .. } => {
            for node in list.iter().filter(|item| !item.is_deterministic()).flat_map(Expr::nodes) {
                if let ExprKind::Aggregate(call) = node.kind() {
                    refuse(
                        &call.args,
                        "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
                        "an aggregate's argument",
                    )?;
                }
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn refuse<'a>(exprs: impl IntoIterator<Item = &'a Expr>, condition: &'static str, place: &str) -> Result<()> {
    let Some(expr) = exprs.into_iter().find(|expr| !expr.is_deterministic()) else { return Ok(()) };
    let name = expr.column_name();
    let message =
        format!("\"{name}\" is nondeterministic, so it cannot be {place}. Compute it in a subquery.");
    Err(Error::new(condition, message).at(expr.span()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn joins_and_aggregates_need_deterministic_input() {
        assert_eq!(
            refusal("SELECT sum(rand()) FROM orders"),
            "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION"
        );
        assert_eq!(
            refusal("SELECT 1 FROM orders JOIN range(2) ON rand() < 0.5"),
            "INVALID_NON_DETERMINISTIC_EXPRESSIONS"
        );
        assert_eq!(columns("SELECT sum(id) + rand() AS n FROM orders"), "n: double");
    }
}
