//! Any aggregate function, over frames.
//!
//! A frame is a group, so the accumulators of `GROUP BY` serve here unchanged. But frames overlap, and adding every
//! row to every frame that holds it would take quadratic time. `running.rs` avoids that for frames that only grow,
//! and `segment_tree.rs` for those that slide. `min` and `max` have a quicker way of their own, in `extremes.rs`.

use arrow_array::{ArrayRef, UInt32Array};
use arrow_select::concat::concat;
use catalyst_expressions::{Accumulator, AggregateCall};
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::sorted_rows::{SortedRows, Span, Subset};
use super::{Window, extremes, running, segment_tree};
use crate::gather::{compacted, filter, take};
use crate::job::check_cancelled;
use crate::repeats::{check_growth, take_or_refuse};

/// The result of `call` for each of `frames`.
pub fn over(call: &AggregateCall, frames: Vec<Span>, rows: &SortedRows) -> Result<ArrayRef> {
    match rows.whole {
        Some(whole) => whole.aggregate(call, &frames),
        None => Ok(of_frames(call, frames, rows.batch.clone(), rows.window, Wanted::Results)?.remove(0)),
    }
}

/// What to give for each frame.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// One column.
    Results,
    /// The function's buffers.
    States,
}

impl Wanted {
    /// That of the first `count` groups.
    pub fn of(self, groups: &dyn Accumulator, count: usize) -> Result<Vec<ArrayRef>> {
        match self {
            Wanted::Results => Ok(vec![groups.results(0..count)?]),
            Wanted::States => groups.buffers(0..count),
        }
    }
}

/// Aggregates each of `frames`, which are spans of `input`.
pub fn of_frames(
    call: &AggregateCall,
    mut frames: Vec<Span>,
    mut input: Batch,
    window: &Window,
    wanted: Wanted,
) -> Result<Vec<ArrayRef>> {
    let (compiler, columns) = (window.compiler, &window.columns);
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
    check_lists(call, &args, &frames)?;
    let only_grow = frames.is_sorted_by(|a, b| a.start == b.start || a.end <= b.start);
    let results = match only_grow {
        _ if extremes::can_compute(call) => vec![extremes::results(call, &args.columns[0], &frames)?],
        true => running::results(call, &args, &frames, wanted)?,
        false => segment_tree::results(call, &args, &frames, wanted)?,
    };
    let spread = |column: ArrayRef| {
        if frames.len() == numbers.len() { Ok(column) } else { take_or_refuse(&column, &numbers) }
    };
    results.into_iter().map(spread).collect()
}

/// A function that lists its rows copies each one into every frame that holds it.
fn check_lists(call: &AggregateCall, args: &Batch, frames: &[Span]) -> Result<()> {
    if !["collect_list", "array_agg"].contains(&call.function.name) {
        return Ok(());
    }
    let present = args.columns[0].logical_nulls().map(|nulls| Subset::new(nulls.inner()));
    let length = |frame: &Span| present.as_ref().map_or(frame.len(), |present| present.within(frame).len());
    check_growth(args.rows, frames.iter().map(length).sum())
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

/// Each column of `pieces`, end to end.
pub fn joined_columns(pieces: &[Vec<ArrayRef>]) -> Result<Vec<ArrayRef>> {
    (0..pieces[0].len())
        .map(|at| joined(&Vec::from_iter(pieces.iter().map(|piece| piece[at].clone()))))
        .collect()
}

/// `pieces`, end to end.
pub fn joined(pieces: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(concat(&pieces.iter().map(AsRef::as_ref).collect::<Vec<_>>())?)
}
