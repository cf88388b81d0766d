//! Moves nondeterministic calls out of sort keys and grouping keys, into a projection below.
//!
//! A sort may compute a row's key many times, and needs the same answer each time. A grouping key must have the
//! same value in the select list as it has in `GROUP BY`. A projection computes it once.
//!
//! ```sql
//! SELECT id FROM range(9) ORDER BY rand(7)
//! ```

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;
use indexmap::IndexMap;

use crate::Analyzer;

pub(crate) struct PullOutNondeterministic;

impl Rule<Analyzer> for PullOutNondeterministic {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        if !plan.is_resolved() {
            return Ok(plan.clone());
        }
        Ok(plan.transform_up_with_subqueries(Pattern::Nondeterministic, |operator| match operator.kind() {
            PlanKind::Aggregate { grouping, child, .. } => pull_out(grouping, operator, child),
            PlanKind::Sort { child, .. } | PlanKind::RepartitionByExpression { child, .. } => Some(
                pull_out(operator.expressions(), operator, child)?.project(Expr::columns(operator.output())),
            ),
            _ => None,
        }))
    }
}

/// `operator`, reading each nondeterministic call in `keys` from a new column of its `child`.
fn pull_out<'a>(keys: impl IntoIterator<Item = &'a Expr>, operator: &Plan, child: &Plan) -> Option<Plan> {
    let is_call =
        |node: &&Expr| matches!(node.kind(), ExprKind::Call { function, .. } if !function.deterministic);
    let calls = keys.into_iter().flat_map(Expr::nodes).filter(is_call);
    let aliases: IndexMap<&Expr, Expr> = calls.map(|call| (call, call.alias("_nondeterministic"))).collect();
    if aliases.is_empty() {
        return None;
    }
    let column = |call: &Expr| aliases.get(call)?.to_attribute().map(Expr::from);
    let below = child.extended(aliases.values().cloned());
    Some(
        operator
            .with_child(below)
            .map_expressions(|expr| expr.transform_down(Pattern::Nondeterministic, column)),
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_sort_key_is_computed_below_and_dropped_above() {
        let plan = operators("SELECT id FROM orders ORDER BY rand(7)");
        assert_eq!(
            plan[..3],
            [
                "Project [id]",
                "Sort [_nondeterministic ASC NULLS FIRST], true",
                "Project [id, rand(7) AS _nondeterministic]"
            ]
        );
    }

    #[test]
    fn a_grouping_key_is_shared_with_the_select_list() {
        let plan = operators("SELECT rand(7) AS r FROM orders GROUP BY r");
        assert_eq!(plan[0], "Aggregate [_nondeterministic], [_nondeterministic AS r]");
    }
}
