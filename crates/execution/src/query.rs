//! The two places where a query's rows end up: with the caller, or in files.

use std::ops::ControlFlow;

use catalyst_formats::FileFormat;
use catalyst_planner::{ShuffleOrigin, SparkPlan, SparkPlanKind};
use catalyst_storage::Staging;
use catalyst_tree::TreeNode;
use catalyst_types::{Batch, Result, Schema, SqlConf};

use crate::job::check_cancelled;
use crate::operators::limit::stream_range;
use crate::pipelines::{Pipelines, PlanQuery};
use crate::profile;
use crate::schedule::{Morsel, Threads, expected_rows, fold_runs, stream};

/// Another file is written only if each would have about this many rows.
const ROWS_PER_FILE: u64 = 100_000;
/// More files than threads, so that a thread that ends early can take another.
const FILES_PER_THREAD: usize = 4;

/// Runs `plan`, and gives its rows to `consume` in order, on the calling thread. No batch is empty.
///
/// Only a bounded number of batches is computed ahead. `Break` stops the query.
pub fn run_query(
    plan: &SparkPlan,
    conf: &SqlConf,
    plan_query: PlanQuery,
    consume: &mut dyn FnMut(Batch) -> Result<ControlFlow<()>>,
) -> Result<()> {
    check_cancelled()?;
    let deliver = &mut |batch: Batch| {
        profile::delivered(batch.rows);
        consume(batch)
    };
    match plan.kind() {
        SparkPlanKind::CollectLimit { rows, child } => profile::destination(
            || format!("the result, through {}", plan.describe(conf)),
            || stream_range(Pipelines::of(child, conf, plan_query)?, *rows, deliver),
        ),
        _ => profile::destination(
            || "the result".into(),
            || stream(Pipelines::of(plan, conf, plan_query)?, deliver),
        ),
    }
}

/// Runs `plan` into one or more files, which in the order of their names hold the rows in order.
pub(crate) fn write_files(
    plan: &SparkPlan,
    conf: &SqlConf,
    plan_query: PlanQuery,
    format: &dyn FileFormat,
    schema: &Schema,
    staging: &Staging,
) -> Result<()> {
    let write = || write_morsels(Pipelines::of(plan, conf, plan_query)?, plan, format, schema, staging);
    profile::destination(|| "files".into(), write)?;
    // The last chance: the caller publishes the files next, and that is never left half done.
    check_cancelled()
}

fn write_morsels(
    morsels: Vec<Morsel>,
    plan: &SparkPlan,
    format: &dyn FileFormat,
    schema: &Schema,
    staging: &Staging,
) -> Result<()> {
    let most = FILES_PER_THREAD * Threads::for_morsels(&morsels).count();
    let most = most.min(partitions_asked_for(plan).unwrap_or(most));
    let files = (expected_rows(&morsels) / ROWS_PER_FILE).clamp(1, most as u64) as usize;
    let written = fold_runs(morsels, files, |part, batches| {
        let Some(first) = batches.next() else { return Ok(false) };
        let mut writer = format.writer(staging, part, schema)?;
        for batch in std::iter::once(first).chain(batches) {
            writer.write(&batch)?;
            profile::delivered(batch.rows);
        }
        writer.finish().map(|()| true)
    })?;
    // Even an empty result has a file, from which a reader may learn the schema.
    if written.contains(&true) { Ok(()) } else { format.writer(staging, 0, schema)?.finish() }
}

/// How many partitions the rows end up in, if the query names the number, as `COALESCE(1)` does to get one file.
fn partitions_asked_for(plan: &SparkPlan) -> Option<usize> {
    let mut node = plan;
    loop {
        match (node.kind(), &node.children()[..]) {
            (
                SparkPlanKind::Coalesce { .. }
                | SparkPlanKind::Exchange { origin: ShuffleOrigin::RepartitionByNumber, .. },
                _,
            ) => return plan.output_partitioning().partitions.filter(|count| *count > 0),
            (_, [child]) => node = *child,
            _ => return None,
        }
    }
}
