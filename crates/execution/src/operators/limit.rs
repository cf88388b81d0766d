//! `LIMIT` and `OFFSET`. The input is read in order, and no further than is needed.

use std::ops::ControlFlow;
use std::sync::Arc;

use catalyst_expressions::Attribute;
use catalyst_planner::RowRange;
use catalyst_types::{Batch, Result};

use crate::memory::{Spool, Store};
use crate::schedule::{Consumer, Morsel, stream};

/// Gives `consume` the rows of `input` that are in `rows`.
pub fn stream_range(input: Vec<Morsel>, rows: RowRange, consume: Consumer) -> Result<()> {
    let (start, end, mut seen) = (rows.offset, rows.limit.unwrap_or(usize::MAX), 0);
    if start >= end {
        return Ok(());
    }
    stream(input, &mut |batch| {
        let (from, to) = (start.saturating_sub(seen), batch.rows.min(end - seen));
        seen += to;
        let flow = if from < to { consume(batch.slice(from, to - from))? } else { ControlFlow::Continue(()) };
        Ok(if seen == end { ControlFlow::Break(()) } else { flow })
    })
}

/// The rows of `input` that are in `rows`, for another operator to read.
pub fn limit(
    input: Vec<Morsel>,
    columns: &[Attribute],
    rows: RowRange,
    store: &Arc<Store>,
) -> Result<Vec<Morsel>> {
    let mut spool = Spool::new(columns, store.clone())?;
    stream_range(input, rows, &mut |batch| spool.push(batch).map(ControlFlow::Continue))?;
    Ok(spool.morsels())
}

/// The rows of `input` that are in `rows`. No batch is empty.
pub fn batches_in(input: Vec<Morsel>, rows: RowRange) -> Result<Vec<Batch>> {
    let mut batches = Vec::new();
    stream_range(input, rows, &mut |batch| {
        batches.push(batch);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(batches)
}
