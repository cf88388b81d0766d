//! Any aggregate function, over frames.
//!
//! A frame is a group, so the accumulators of `GROUP BY` serve here unchanged. But frames overlap, and adding every
//! row to every frame that holds it would take quadratic time. `running.rs` avoids that for frames that only grow,
//! and `segment_tree.rs` for those that slide.

use arrow_array::{ArrayRef, UInt32Array};
use arrow_select::concat::concat;
use catalyst_expressions::{Accumulator, AggregateCall, FrameBound, WindowFrame};
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::sorted_rows::{SortedRows, Span, Subset};
use super::{running, segment_tree};
use crate::gather::{compacted, filter, take, take_column};
use crate::job::check_cancelled;

/// The result of `call` for each of `frames`.
pub fn over(
    call: &AggregateCall,
    frame: &WindowFrame,
    mut frames: Vec<Span>,
    rows: &SortedRows,
) -> Result<ArrayRef> {
    let (compiler, columns, mut input) = (rows.window.compiler, &rows.window.columns, rows.batch.clone());
    if let Some(condition) = &call.filter {
        let passes = compiler.expression(condition, columns)?.matches(&input)?;
        let subset = Subset::new(&passes);
        frames.iter_mut().for_each(|frame| *frame = subset.within(frame));
        input = filter(&input, passes)?;
    }
    let args = compacted(compiler.list(&call.args, columns)?.evaluate(&input)?);

    // Rows that have the same frame, as peers do in a `RANGE`, share one result.
    let same_frames = frames.chunk_by(|a, b| a == b).zip(0..);
    let numbers =
        UInt32Array::from(same_frames.flat_map(|(same, n)| same.iter().map(move |_| n)).collect::<Vec<_>>());
    frames.dedup();
    let results = match frame.lower {
        FrameBound::UnboundedPreceding => running::results(call, &args, &frames)?,
        _ => segment_tree::results(call, &args, &frames)?,
    };
    if frames.len() == numbers.len() { Ok(results) } else { take_column(&results, &numbers) }
}

/// What can be added to a group.
#[derive(Clone, Copy)]
pub enum Parts<'a> {
    /// The function's arguments.
    Rows(&'a Batch),
    /// Its buffers.
    States(&'a Batch),
}

/// Adds to each group a span of `parts`, in order.
pub fn add_spans(
    accumulator: &mut dyn Accumulator,
    parts: Parts,
    spans: impl Iterator<Item = (u32, Span)>,
) -> Result<()> {
    let mut pairs = spans.flat_map(|(group, span)| span.map(move |part| (group, part)));
    loop {
        check_cancelled()?;
        let (groups, indices): (Vec<u32>, Vec<u32>) = pairs.by_ref().take(BATCH_ROWS).unzip();
        match parts {
            _ if groups.is_empty() => return Ok(()),
            Parts::Rows(rows) => accumulator.update(&groups, &take(rows, &indices.into())?.columns)?,
            Parts::States(states) => accumulator.merge(&groups, &take(states, &indices.into())?.columns)?,
        }
    }
}

/// An accumulator with `count` empty groups.
pub fn empty_groups(call: &AggregateCall, count: usize) -> Result<Box<dyn Accumulator>> {
    let mut accumulator = call.accumulator()?;
    accumulator.resize(count);
    Ok(accumulator)
}

/// `pieces`, end to end.
pub fn joined(pieces: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(concat(&pieces.iter().map(AsRef::as_ref).collect::<Vec<_>>())?)
}
