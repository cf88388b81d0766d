//! Groups without a hash table when the input happens to be ordered by the keys.
//!
//! Each group's rows are then next to each other, so only one group's state is needed at a time.
//!
//! ```sql
//! SELECT id, count(*) FROM range(9) GROUP BY id
//! ```

use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::properties::ascending;
use crate::{Aggregate, AggregateStrategy, Planner, SparkPlan, SparkPlanKind};

pub(super) struct ReplaceHashWithSortAgg;

impl Rule<Planner> for ReplaceHashWithSortAgg {
    fn apply(&self, plan: &SparkPlan, _: &Planner) -> Result<SparkPlan> {
        // From the leaves up, since an aggregate that is replaced passes the order on to the next.
        Ok(plan.transform_up(Pattern::Aggregate, |plan| {
            let SparkPlanKind::Aggregate(aggregate) = plan.kind() else { return None };
            let is_ordered = aggregate.strategy != AggregateStrategy::Sort
                && !aggregate.grouping.is_empty()
                && aggregate.child.is_sorted_by(&ascending(&aggregate.grouping));
            let replaced = || Aggregate { strategy: AggregateStrategy::Sort, ..aggregate.clone() };
            is_ordered.then(|| SparkPlanKind::Aggregate(replaced()).into())
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn only_input_in_the_order_of_the_keys_needs_no_table() {
        let by_k_and_v = sorted(&table(), &["k", "v"], true);
        assert_eq!(shape(&grouped(&by_k_and_v, &["k", "v"])), "SortAggregate Sort Exchange LocalTableScan");
        assert_eq!(shape(&grouped(&by_k_and_v, &["v", "k"])), "HashAggregate Sort Exchange LocalTableScan");
    }
}
