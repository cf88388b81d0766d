//! Moves a filter on aggregates in between finding the groups and computing their columns.
//!
//! The aggregate then tests each group while its keys are still packed, and unpacks only those that pass.
//!
//! ```sql
//! SELECT a, s FROM t GROUP BY a, s HAVING count(*) > 1
//! ```

use catalyst_expressions::{Evaluator, Expr};
use catalyst_planner::{Aggregate, SparkPlan, SparkPlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;

pub struct FilterGroupsEarly;

impl Rule<Lowering> for FilterGroupsEarly {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Filter, |node| {
            let SparkPlanKind::Filter { condition, child } = node.kind() else { return None };
            let SparkPlanKind::Aggregate(aggregate) = child.kind() else { return None };
            let condition = condition.replace_attributes(|column| {
                let position = child.output().iter().position(|item| item.id == column.id)?;
                Some(aggregate.list[position].without_alias().clone())
            });
            let list = Expr::columns(&aggregate.group_columns());
            let groups = SparkPlanKind::Aggregate(Aggregate { list, ..aggregate.clone() }).into();
            let filter = SparkPlanKind::Filter { condition, child: groups }.into();
            as_early_filter(&filter)?;
            Some(SparkPlanKind::Project { list: aggregate.list.clone(), child: filter }.into())
        }))
    }
}

/// The aggregate and the condition, if `plan` is a filter that an aggregate can run itself: one that reads no key,
/// and cannot fail on a group that a `LIMIT` would never have reached.
pub fn as_early_filter(plan: &SparkPlan) -> Option<(&Aggregate, &Expr)> {
    let SparkPlanKind::Filter { condition, child } = plan.kind() else { return None };
    let SparkPlanKind::Aggregate(aggregate) = child.kind() else { return None };
    let outputs = &aggregate.group_columns()[aggregate.grouping.len()..];
    let is_safe = condition.is_deterministic()
        && condition.reads_only(&outputs.iter().collect())
        && Evaluator::compiled(condition, outputs).is_ok_and(|evaluator| !evaluator.can_fail());
    is_safe.then_some((aggregate, condition))
}
