//! The two places where a query's rows end up: with the caller, or in files.

use std::ops::ControlFlow;

use catalyst_formats::FileFormat;
use catalyst_planner::{ShuffleOrigin, SparkPlan, SparkPlanKind};
use catalyst_storage::Staging;
use catalyst_tree::TreeNode;
use catalyst_types::{Batch, Result, Schema, SqlConf};

use crate::job::check_cancelled;
use crate::operators::limit::stream_range;
use crate::pipelines::{PlanQuery, last_pipeline};
use crate::profile;
use crate::schedule::{Threads, expected_rows, fold_runs, stream, with_worker_stack};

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
    with_worker_stack(|| match plan.kind() {
        SparkPlanKind::CollectLimit { rows, child } => profile::destination(
            || format!("the result, through {}", plan.describe(conf)),
            || stream_range(last_pipeline(child, conf, plan_query)?, *rows, deliver),
        ),
        _ => profile::destination(
            || "the result".into(),
            || stream(last_pipeline(plan, conf, plan_query)?, deliver),
        ),
    })
}

/// Runs `plan` into one or more files, which in the order of their names hold the rows in order. They get only the first
/// columns, which are those of `schema`.
pub(crate) fn write_files(
    plan: &SparkPlan,
    conf: &SqlConf,
    plan_query: PlanQuery,
    format: &dyn FileFormat,
    schema: &Schema,
    staging: &Staging,
) -> Result<()> {
    let written = write_shares(plan, conf, plan_query, FILES_PER_THREAD, |part, batches| {
        let Some(first) = batches.next() else { return Ok(false) };
        let mut writer = format.writer(staging, part, schema)?;
        for mut batch in std::iter::once(first).chain(batches) {
            batch.columns.truncate(schema.len());
            writer.write(&batch)?;
            profile::delivered(batch.rows);
        }
        writer.finish().map(|()| true)
    })?;
    // Even an empty result has a file, from which a reader may learn the schema.
    if written.contains(&true) { Ok(()) } else { format.writer(staging, 0, schema)?.finish() }
}

/// Runs `plan`, and calls `write` with the number and the rows of each share of it that is worth files of its own.
pub(crate) fn write_shares<T: Send>(
    plan: &SparkPlan,
    conf: &SqlConf,
    plan_query: PlanQuery,
    shares_per_thread: usize,
    write: impl Fn(usize, &mut dyn Iterator<Item = Batch>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let run = || {
        let morsels = last_pipeline(plan, conf, plan_query)?;
        let most = shares_per_thread * Threads::for_morsels(&morsels).count();
        let most = most.min(partitions_asked_for(plan).unwrap_or(most));
        let shares = (expected_rows(&morsels) / ROWS_PER_FILE).clamp(1, most as u64) as usize;
        fold_runs(morsels, shares, write)
    };
    let written = profile::destination(|| "files".into(), run)?;
    // The last chance: the caller publishes the files next, and that is never left half done.
    check_cancelled().map(|()| written)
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
