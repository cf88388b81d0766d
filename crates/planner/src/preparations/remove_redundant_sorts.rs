//! Removes a sort whose input is in that order already.
//!
//! The optimizer cannot see these, since the order comes from an algorithm that only the planner chose. A global
//! sort has had its exchange added by now if it needs one, so only the order within partitions is left to check.
//!
//! ```sql
//! SELECT * FROM range(9) ORDER BY id
//! ```

use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::{Planner, SparkPlan, SparkPlanKind};

pub(super) struct RemoveRedundantSorts;

impl Rule<Planner> for RemoveRedundantSorts {
    fn apply(&self, plan: &SparkPlan, _: &Planner) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Sort, |plan| match plan.kind() {
            SparkPlanKind::Sort { order, child, .. } if child.is_sorted_by(order) => Some(child.clone()),
            _ => None,
        }))
    }
}
