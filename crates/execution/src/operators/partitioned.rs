//! Streaming operators that call a nondeterministic function, such as `rand(7)`.
//!
//! Such a call keeps a generator, so the threads cannot share it. Each morsel counts as one partition, and gets
//! its own copy of the operator.

use std::sync::Arc;

use catalyst_functions::Partition;
use catalyst_planner::{SparkPlan, SparkPlanKind};
use catalyst_types::{Batch, Result};

use super::aggregate::minds_partitions;
use crate::schedule::{Batches, Morsel, Operator};

/// Whether this operator itself calls a nondeterministic function.
pub fn is_nondeterministic(plan: &SparkPlan) -> bool {
    !plan.expressions().iter().all(|expr| expr.is_deterministic())
}

/// Whether this operator can tell how its rows are partitioned. If any can, the sources that read no file give
/// one morsel for each of Spark's partitions.
pub fn sees_partitions(plan: &SparkPlan) -> bool {
    is_nondeterministic(plan)
        || matches!(plan.kind(), SparkPlanKind::Aggregate(groups) if minds_partitions(groups))
}

/// Adds to each morsel the operator that `compile` makes of its partition's copy of `plan`.
pub fn through_each(
    mut morsels: Vec<Morsel>,
    plan: &SparkPlan,
    compile: impl Fn(&SparkPlan) -> Result<Arc<dyn Operator>>,
) -> Result<Vec<Morsel>> {
    for (index, morsel) in (0..).zip(&mut morsels) {
        let partition = Partition { index, file: morsel.file.clone().unwrap_or_default() };
        let copy = plan.try_map_expressions(|expr| Result::<_>::Ok(partition.start(expr)))?;
        morsel.push(Arc::new(Stateful(compile(&copy)?)));
    }
    Ok(morsels)
}

/// Trying a batch again would draw other values, with which it might not fail.
struct Stateful(Arc<dyn Operator>);

impl Operator for Stateful {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        self.0.clone().process(batch)
    }

    fn has_state(&self) -> bool {
        true
    }
}
