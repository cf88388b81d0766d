//! The sources that read no file: `VALUES` and `range()`.

use std::sync::Arc;

use arrow_array::Int64Array;
use catalyst_expressions::Attribute;
use catalyst_logical::Range;
use catalyst_types::{BATCH_ROWS, Batch, Row};

use crate::schedule::Morsel;

/// A longer range gets larger morsels rather than more of them.
const MOST_RANGE_MORSELS: u64 = 4096;

/// Rows that are held in the plan.
pub fn rows(rows: &[Row], columns: &[Attribute]) -> Vec<Morsel> {
    let batch = |rows| Batch::from_rows(rows, columns.iter().map(|column| &column.data_type));
    Morsel::of_batches(&rows.chunks(BATCH_ROWS).map(batch).collect::<Vec<_>>())
}

/// The numbers of a range, in order.
pub fn range(range: &Range) -> Vec<Morsel> {
    let (count, start, step) = (range.count(), range.start, range.step);
    let numbers = move |(first, count): (u64, u64)| {
        // Every number fits a BIGINT even where its distance from the start does not, so wrapping is exact.
        let first = start.wrapping_add(step.wrapping_mul(first as i64));
        let numbers = (0..count as i64).map(|index| first.wrapping_add(step.wrapping_mul(index)));
        Ok(Batch::new(vec![Arc::new(Int64Array::from_iter_values(numbers))], count as usize))
    };
    let morsel = |(first, count)| {
        Morsel::new(count, move || Ok(Box::new(pieces(first, count, BATCH_ROWS).map(numbers))))
    };
    pieces(0, count, Morsel::ROWS.max((count / MOST_RANGE_MORSELS) as usize)).map(morsel).collect()
}

/// Cuts the `count` positions from `first` into pieces of `size`, and gives the first position and count of each.
fn pieces(first: u64, count: u64, size: usize) -> impl Iterator<Item = (u64, u64)> {
    (0..count).step_by(size).map(move |skipped| (first + skipped, (count - skipped).min(size as u64)))
}
