//! Conditions that a reader tests itself.

use std::sync::Arc;

use arrow_array::BooleanArray;
use arrow_buffer::BooleanBuffer;
use arrow_select::filter::FilterBuilder;
use catalyst_types::{Batch, Result};

/// A condition on some of the columns that are read. It must not fail because of any value, as it may be shown some
/// that no row has.
pub trait RowTest: Send + Sync {
    /// The positions, among the columns that are read, of those that it looks at.
    fn columns(&self) -> &[usize];

    /// The rows of `batch` that pass. It has only those columns.
    fn passes(&self, batch: &Batch) -> Result<BooleanBuffer>;

    /// Whether it only asks that its one column is not NULL.
    fn drops_only_nulls(&self) -> bool {
        false
    }

    /// A test that is only there to save work may say that it does not at present.
    fn is_worth_running(&self) -> bool {
        true
    }

    /// The rows of `batch` that pass. It has all the columns that are read.
    fn keep_passing(&self, batch: &Batch) -> Result<Batch> {
        if !self.is_worth_running() {
            return Ok(batch.clone());
        }
        let own = self.columns().iter().map(|position| batch.columns[*position].clone());
        filter(batch, self.passes(&Batch::new(own.collect(), batch.rows))?)
    }
}

/// Tests that a row must all pass.
pub type RowTests = Vec<Arc<dyn RowTest>>;

/// The rows of `batch` whose bit is set.
pub fn filter(batch: &Batch, keep: BooleanBuffer) -> Result<Batch> {
    let rows = keep.count_set_bits();
    if rows == batch.rows {
        return Ok(batch.clone());
    }
    let builder = FilterBuilder::new(&BooleanArray::new(keep, None));
    let predicate = if batch.columns.len() > 1 { builder.optimize() } else { builder }.build();
    Ok(Batch::new(
        batch.columns.iter().map(|column| predicate.filter(column)).collect::<Result<_, _>>()?,
        rows,
    ))
}
