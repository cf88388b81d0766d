//! Fuses a partial aggregate with the one that merges its output.
//!
//! The hash aggregate has those two phases inside it, with radix partitions where the shuffle was. As one operator,
//! it keeps keys packed between the phases, and can skip a first phase that does not help.
//!
//! ```sql
//! SELECT a, sum(b) FROM t GROUP BY a
//! ```
//!
//! ```text
//! HashAggregate [k], sum(v) (HashAggregate [k], partial_sum(v) (scan))  =>  HashAggregate [k], sum(v) (scan)
//! ```

use catalyst_expressions::{Attribute, Expr, ExprId};
use catalyst_planner::{Aggregate, AggregateMode, AggregateStep, SparkPlan, SparkPlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;

pub struct FuseAggregates;

impl Rule<Lowering> for FuseAggregates {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Aggregate, |node| {
            let SparkPlanKind::Aggregate(second) = node.kind() else { return None };
            let SparkPlanKind::Aggregate(first) = second.child.kind() else { return None };
            only_merges(second, first).then(|| {
                let steps = first
                    .steps
                    .iter()
                    .zip(&second.steps)
                    .map(|(first, second)| fuse(first, second))
                    .collect();
                let (grouping, child) = (first.grouping.clone(), first.child.clone());
                SparkPlanKind::Aggregate(Aggregate { grouping, steps, child, ..second.clone() }).into()
            })
        }))
    }
}

/// Whether `second` has the same keys as `first`, and does nothing but merge its buffers.
fn only_merges(second: &Aggregate, first: &Aggregate) -> bool {
    let ids = |columns: &[Attribute]| columns.iter().map(|column| Some(column.id)).collect::<Vec<_>>();
    let references = |list: &[Expr]| -> Vec<Option<ExprId>> {
        list.iter().map(|item| Some(item.as_attribute()?.id)).collect()
    };
    let columns = ids(&first.group_columns());
    let merges = |(second, first): (&AggregateStep, &AggregateStep)| {
        !second.mode.reads_rows() && !first.mode.gives_result() && ids(&second.buffer) == ids(&first.buffer)
    };
    references(&first.list) == columns
        && references(&second.grouping) == columns[..first.grouping.len()]
        && second.steps.len() == first.steps.len()
        && second.steps.iter().zip(&first.steps).all(merges)
}

fn fuse(first: &AggregateStep, second: &AggregateStep) -> AggregateStep {
    let mode = match (first.mode.reads_rows(), second.mode.gives_result()) {
        (true, true) => AggregateMode::Complete,
        (true, false) => AggregateMode::Partial,
        (false, _) => second.mode,
    };
    AggregateStep { call: first.call.clone(), mode, ..second.clone() }
}
