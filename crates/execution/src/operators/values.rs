//! The sources that read no file: `VALUES` and `range()`.

use std::sync::Arc;

use arrow_array::Int64Array;
use catalyst_expressions::Attribute;
use catalyst_logical::Range;
use catalyst_types::{BATCH_ROWS, Batch, Error, Result, Row};

use crate::schedule::Morsel;

/// A longer range gets larger morsels rather than more of them.
const MOST_RANGE_MORSELS: u64 = 4096;
/// Each partition takes its own copy of the operators above it.
const MOST_SLICES: usize = 100_000;

/// Rows that are held in the plan.
pub fn rows(rows: &[Row], columns: &[Attribute]) -> Vec<Morsel> {
    let batch = |rows| Batch::from_rows(rows, columns.iter().map(|column| &column.data_type));
    Morsel::of_batches(&rows.chunks(BATCH_ROWS).map(batch).collect::<Vec<_>>())
}

/// The same rows, with one morsel for each of Spark's partitions.
pub fn rows_in_slices(all: &[Row], columns: &[Attribute], slices: usize) -> Result<Vec<Morsel>> {
    let morsel = |(first, count): (u64, u64)| {
        let batches = rows(&all[first as usize..][..count as usize], columns).into_iter().flatten();
        Morsel::new(count, move || Ok(Box::new(batches)))
    };
    Ok(even_slices(all.len() as u64, slices.min(all.len()))?.map(morsel).collect())
}

/// The numbers of a range, in order.
pub fn range(range: &Range) -> Vec<Morsel> {
    let size = Morsel::ROWS.max((range.count() / MOST_RANGE_MORSELS) as usize);
    pieces(0, range.count(), size).map(|(first, count)| stretch(range, first, count)).collect()
}

/// The same numbers, with one morsel for each of Spark's partitions.
pub fn range_in_slices(range: &Range, slices: usize) -> Result<Vec<Morsel>> {
    Ok(even_slices(range.count(), slices)?.map(|(first, count)| stretch(range, first, count)).collect())
}

/// Cuts `count` positions into so many slices, and gives the first position and count of each.
fn even_slices(count: u64, slices: usize) -> Result<impl Iterator<Item = (u64, u64)>> {
    if slices > MOST_SLICES {
        return Err(Error::not_implemented(format!(
            "a function that can tell more than {MOST_SLICES} partitions apart"
        )));
    }
    let start = move |slice: usize| (u128::from(count) * slice as u128 / slices as u128) as u64;
    Ok((0..slices).map(move |slice| (start(slice), start(slice + 1) - start(slice))))
}

/// The `count` numbers from the position `first` on.
fn stretch(range: &Range, first: u64, count: u64) -> Morsel {
    let (start, step) = (range.start, range.step);
    let numbers = move |(first, count): (u64, u64)| {
        // Every number fits a BIGINT even where its distance from the start does not, so wrapping is exact.
        let first = start.wrapping_add(step.wrapping_mul(first as i64));
        let numbers = (0..count as i64).map(|index| first.wrapping_add(step.wrapping_mul(index)));
        Ok(Batch::new(vec![Arc::new(Int64Array::from_iter_values(numbers))], count as usize))
    };
    Morsel::new(count, move || Ok(Box::new(pieces(first, count, BATCH_ROWS).map(numbers))))
}

/// Cuts the `count` positions from `first` into pieces of `size`, and gives the first position and count of each.
fn pieces(first: u64, count: u64, size: usize) -> impl Iterator<Item = (u64, u64)> {
    (0..count).step_by(size).map(move |skipped| (first + skipped, (count - skipped).min(size as u64)))
}
