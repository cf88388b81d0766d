//! The functions that depend only on where a row is in its partition.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int32Array};

use super::sorted_rows::{Place, SortedRows};

pub fn row_number(rows: &SortedRows) -> ArrayRef {
    counted_from_one(rows, |at| at.row - at.partition.start)
}

pub fn rank(rows: &SortedRows) -> ArrayRef {
    counted_from_one(rows, |at| at.peers.start - at.partition.start)
}

pub fn dense_rank(rows: &SortedRows) -> ArrayRef {
    let mut rank = rows.peer_groups_before;
    counted_from_one(rows, |at| {
        let starts_group = at.row == at.peers.start && at.row != rows.first_row;
        rank = if at.row == at.partition.start { 0 } else { rank + u32::from(starts_group) };
        rank
    })
}

/// If the rows do not divide evenly, the first buckets have one more than the rest.
pub fn ntile(rows: &SortedRows, buckets: u32) -> ArrayRef {
    counted_from_one(rows, |at| {
        let position = at.row - at.partition.start;
        let count = at.partition.len() as u32;
        let (size, larger) = (count / buckets, count % buckets);
        if position < larger * (size + 1) { position / (size + 1) } else { (position - larger) / size }
    })
}

pub fn percent_rank(rows: &SortedRows) -> ArrayRef {
    fraction(rows, |at| (at.peers.start - at.partition.start, (at.partition.len() - 1).max(1)))
}

pub fn cume_dist(rows: &SortedRows) -> ArrayRef {
    fraction(rows, |at| (at.peers.end - at.partition.start, at.partition.len()))
}

fn counted_from_one(rows: &SortedRows, mut from_zero: impl FnMut(Place) -> u32) -> ArrayRef {
    Arc::new(Int32Array::from(rows.map(|at| from_zero(at) as i32 + 1)))
}

fn fraction(rows: &SortedRows, part_and_whole: impl Fn(Place) -> (u32, usize)) -> ArrayRef {
    Arc::new(Float64Array::from(rows.map(|at| {
        let (part, whole) = part_and_whole(at);
        f64::from(part) / whole as f64
    })))
}
