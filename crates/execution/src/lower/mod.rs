//! Lowering: from the plan that Spark would run on a cluster to the one that runs on one machine.
//!
//! Spark's plan moves and sorts rows so that each machine can work alone. Threads share their memory, so most of
//! that goes. A lowered plan has no partitions: each operator sees all of its input, as one sequence of rows.
//!
//! Each rule keeps the rows, and any order that an operator above may rely on.

mod aggregate_before_expand;
mod filter_groups_early;
mod fuse_aggregates;
mod remove_exchanges;
mod remove_stage_markers;
mod sample_to_filter;
mod share_exchanges;
mod sort_aggregate_to_hash;
mod sort_inside_windows;
mod sort_merge_to_hash_join;
mod sorted_input;

use catalyst_planner::{SparkPlan, SparkPlanKind};
use catalyst_tree::{Batch, Phase, Trace, TreeNode};
use catalyst_types::{Error, Result};
pub use filter_groups_early::as_early_filter;

/// Lowers one query.
pub struct Lowering {
    /// The exchanges that it reads more than once.
    shared: Vec<SparkPlan>,
}

impl Phase for Lowering {
    type Tree = SparkPlan;
    type Error = Error;
}

static RULES: &[Batch<Lowering>] = &[Batch::once(
    "Lowering",
    &[
        &share_exchanges::ShareExchanges,
        &remove_stage_markers::RemoveStageMarkers,
        &sort_merge_to_hash_join::SortMergeToHashJoin,
        &sort_aggregate_to_hash::SortAggregateToHash,
        &sort_inside_windows::SortInsideWindows,
        &remove_exchanges::RemoveExchanges,
        &fuse_aggregates::FuseAggregates,
        &aggregate_before_expand::AggregateBeforeExpand,
        &filter_groups_early::FilterGroupsEarly,
        &sample_to_filter::SampleToFilter,
    ],
)];

impl Lowering {
    pub fn new(query: &SparkPlan) -> Lowering {
        let (mut shared, mut plans) = (Vec::new(), vec![query]);
        while let Some(plan) = plans.pop() {
            for node in plan.nodes() {
                plans.extend(node.subqueries().map(SparkPlan::of));
                if let SparkPlanKind::ReusedExchange { exchange, .. } = node.kind() {
                    shared.push(exchange.clone());
                }
            }
        }
        Lowering { shared }
    }

    /// Lowers the query, one of its subqueries, or the input of one of its shared exchanges.
    pub fn lower(&self, plan: &SparkPlan, trace: &mut Trace<SparkPlan>) -> Result<SparkPlan> {
        Batch::run_all(RULES, plan, self, trace)
    }
}
