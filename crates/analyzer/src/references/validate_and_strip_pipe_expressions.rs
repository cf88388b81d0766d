//! Checks that the items of `|> AGGREGATE` hold aggregate functions, and that those of `EXTEND` and `SET` hold none.
//!
//! ```sql
//! FROM range(3) |> AGGREGATE sum(id)
//! ```

use catalyst_expressions::ExprKind;
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};

use crate::Analyzer;
use crate::traverse::resolve_expressions;

pub(crate) struct ValidateAndStripPipeExpressions;

impl Rule<Analyzer> for ValidateAndStripPipeExpressions {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::PipeItem, |item| {
            let ExprKind::PipeItem { child, clause } = item.kind() else { return Ok(None) };
            match (*clause == "AGGREGATE", child.contains(Pattern::AggregateCall)) {
                _ if !child.is_resolved() => Ok(None),
                (true, _) if child.contains(Pattern::Grouping | Pattern::WindowCall) => bail!(
                    "UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE",
                    "|> AGGREGATE takes neither window functions nor those of grouping sets."
                ),
                (true, false) => bail!(
                    "PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION",
                    "\"{}\" holds no aggregate function. Move it to GROUP BY.",
                    child.column_name()
                ),
                (false, true) if *clause != "SELECT" => bail!(
                    "PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION",
                    "|> {clause} cannot aggregate. Use |> AGGREGATE."
                ),
                _ => Ok(Some(child.clone())),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_the_aggregate_step_aggregates() {
        assert_eq!(
            columns("FROM orders |> AGGREGATE max(id) AS m GROUP BY item |> SET m = m / 2"),
            "item: string, m: double"
        );
        assert_eq!(refusal("FROM orders |> EXTEND max(id)"), "PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION");
    }
}
