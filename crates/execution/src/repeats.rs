//! Keeps a batch small when its rows repeat large arrays.
//!
//! Gathering a string shares its text, but gathering an array copies its elements. So a row with a million of them,
//! joined to a whole batch of others, would be billions. The operators that repeat rows end their batches sooner.

use arrow_array::{Array, ArrayRef, UInt32Array};
use catalyst_types::columnar::{elements_among, elements_in};
use catalyst_types::{BATCH_ROWS, Batch, Result, bail};

use crate::gather::take_column;

/// A batch ends with the row that brings it to this many elements.
const BATCH_ELEMENTS: usize = 1 << 22;
/// The most elements that repeating may add to a column which cannot be cut short.
const MOST_ADDED_ELEMENTS: usize = 1 << 27;

/// Takes a batch's worth of `picks`. Each is a row of `batch`, and what goes beside it.
pub fn next_batch<T>(batch: &Batch, picks: impl Iterator<Item = (u32, T)>) -> (Vec<u32>, Vec<T>) {
    let (nested, mut elements) = (nested_columns(batch), 0);
    let mut picks = picks.take(BATCH_ROWS);
    if nested.is_empty() {
        return picks.unzip();
    }
    let next = || {
        let (row, beside) = if elements < BATCH_ELEMENTS { picks.next()? } else { return None };
        elements += nested.iter().map(|column| elements_at(column, row)).sum::<usize>();
        Some((row, beside))
    };
    std::iter::from_fn(next).unzip()
}

/// How many of some `rows` of `batch` may be gathered at once. That is at least one, if there are any.
pub fn rows_that_fit(batch: &Batch, rows: &[u32]) -> usize {
    if nested_columns(batch).is_empty() {
        return rows.len();
    }
    next_batch(batch, rows.iter().map(|row| (*row, ()))).0.len()
}

/// [`take_column`], for a window, which must give the values of a whole partition at once.
pub fn take_or_refuse(column: &ArrayRef, rows: &UInt32Array) -> Result<ArrayRef> {
    if column.data_type().is_nested() {
        let elements = rows.iter().flatten().map(|row| elements_at(column, row)).sum();
        check_growth(elements_in(column), elements)?;
    }
    take_column(column, rows)
}

/// Refuses a window that would make too many `elements` out of those that it is `given`.
pub fn check_growth(given: usize, elements: usize) -> Result<()> {
    if elements > given + MOST_ADDED_ELEMENTS {
        bail!(
            "VALUE_TOO_LARGE",
            "The arrays of a window would have {elements} elements at once, but it may add only \
             {MOST_ADDED_ELEMENTS}. Use smaller partitions or frames."
        );
    }
    Ok(())
}

fn nested_columns(batch: &Batch) -> Vec<&ArrayRef> {
    batch.columns.iter().filter(|column| column.data_type().is_nested()).collect()
}

fn elements_at(column: &dyn Array, row: u32) -> usize {
    elements_among(column, row as usize..row as usize + 1)
}
