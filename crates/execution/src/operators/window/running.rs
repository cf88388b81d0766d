//! Aggregates over frames that start where their partition does, such as a running total.
//!
//! Each frame is the one before and a few more rows, so one state would do, read after every step. But reading one
//! state at a time is slow. So the frames are cut into short *lanes*, each with a state of its own, and all lanes
//! take each step together. A lane in the middle of a partition starts from a copy of the state at that point.
//!
//! Rows are still added one by one and in order, so a sum of doubles is rounded as Spark's is.

use std::cmp::Reverse;
use std::iter::once;

use arrow_array::ArrayRef;
use catalyst_expressions::AggregateCall;
use catalyst_types::{Batch, Result};

use super::aggregates::{Parts, Wanted, add_spans, empty_groups, joined_columns};
use super::sorted_rows::Span;
use crate::gather::take_column;

const LANE_FRAMES: usize = if cfg!(test) { 8 } else { 256 };

/// Consecutive frames with one start.
struct Lane<'a> {
    frames: &'a [Span],
    /// The first row that its state lacks.
    next_row: u32,
    /// Its group in the accumulator.
    group: u32,
}

/// The result for each of `frames`. Those with the same start are next to each other, shortest first.
pub fn results(call: &AggregateCall, args: &Batch, frames: &[Span], wanted: Wanted) -> Result<Vec<ArrayRef>> {
    let partitions = frames.chunk_by(|a, b| a.start == b.start);
    let mut lanes: Vec<Lane> = partitions
        .flat_map(|partition| partition.chunks(LANE_FRAMES))
        .map(|frames| Lane { frames, next_row: frames[0].start, group: 0 })
        .collect();
    // With the longest first, the lanes that are still going at any step are the first few groups.
    let mut by_length: Vec<usize> = (0..lanes.len()).collect();
    by_length.sort_by_key(|lane| Reverse(lanes[*lane].frames.len()));
    by_length.iter().zip(0..).for_each(|(lane, group)| lanes[*lane].group = group);

    let mut states = empty_groups(call, lanes.len())?;
    for partition in lanes.chunk_by_mut(|a, b| a.next_row == b.next_row).filter(|lanes| lanes.len() > 1) {
        let mut so_far = empty_groups(call, 1)?;
        let mut next_row = partition[0].next_row;
        for lane in &mut partition[1..] {
            lane.next_row = lane.frames[0].end;
            add_spans(&mut *so_far, Parts::Rows(args), once((0, next_row..lane.next_row)))?;
            states.merge(&[lane.group], &so_far.buffers(0..1)?)?;
            next_row = lane.next_row;
        }
    }

    let (mut steps, mut firsts, mut count) = (Vec::new(), Vec::new(), 0);
    for step in 0..lanes[by_length[0]].frames.len() {
        let going = by_length.partition_point(|lane| step < lanes[*lane].frames.len());
        let new_rows = by_length[..going].iter().map(|lane| {
            let lane = &mut lanes[*lane];
            let end = lane.frames[step].end;
            (lane.group, std::mem::replace(&mut lane.next_row, end)..end)
        });
        add_spans(&mut *states, Parts::Rows(args), new_rows)?;
        steps.push(wanted.of(&*states, going)?);
        firsts.push(count);
        count += going as u32;
    }
    let positions =
        lanes.iter().flat_map(|lane| firsts[..lane.frames.len()].iter().map(|first| first + lane.group));
    let positions = positions.collect::<Vec<_>>().into();
    joined_columns(&steps)?.iter().map(|column| take_column(column, &positions)).collect()
}
