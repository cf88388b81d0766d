//! Turns a sort aggregate into a hash aggregate, and drops the sort below it.
//!
//! Spark sorts when a state has no fixed width, as that of `max` over strings has not. Accumulators here can hold
//! anything. Where the planner may have counted on the groups coming in order, they are sorted afterwards, when
//! there are fewer of them.
//!
//! ```sql
//! SELECT a, max(s) FROM t GROUP BY a
//! ```

use catalyst_expressions::Expr;
use catalyst_planner::{Aggregate, AggregateStrategy, SparkPlan, SparkPlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;
use super::sorted_input::{is_scattered, sorted, unsorted};

pub struct SortAggregateToHash;

impl Rule<Lowering> for SortAggregateToHash {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_down(Pattern::Aggregate, |node| {
            let SparkPlanKind::Aggregate(aggregate @ Aggregate { strategy: AggregateStrategy::Sort, .. }) =
                node.kind()
            else {
                return None;
            };
            let Aggregate { grouping, child, clustered_keys, list, .. } = aggregate;
            let hashed = Aggregate {
                strategy: AggregateStrategy::Hash,
                child: unsorted(child, grouping),
                ..aggregate.clone()
            };
            if grouping.is_empty() || clustered_keys.is_none() || is_scattered(child) {
                return Some(SparkPlanKind::Aggregate(hashed).into());
            }
            let columns = Expr::columns(&aggregate.group_columns());
            let groups = SparkPlanKind::Aggregate(Aggregate { list: columns.clone(), ..hashed }).into();
            Some(
                SparkPlanKind::Project {
                    list: list.clone(),
                    child: sorted(groups, &columns[..grouping.len()]),
                }
                .into(),
            )
        }))
    }
}
