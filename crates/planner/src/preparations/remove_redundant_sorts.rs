//! Removes a sort whose input is in that order already.
//!
//! The optimizer cannot see these, since the order comes from an algorithm that only the planner chose. A
//! global sort has had its exchange added by now if it needs one, so only the order within partitions is left
//! to check.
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

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn a_range_is_in_order_already() {
        assert_eq!(shape(&sorted(&range(9, 2), &["id"], true)), "Range");
    }

    #[test]
    fn ordered_partitions_do_not_make_an_ordered_whole() {
        let query = sorted(&sorted(&table(), &["k"], false), &["k"], true);
        assert_eq!(shape(&query), "Sort Exchange Sort LocalTableScan");
    }
}
