//! Gives each row several times, through a different projection each time. Grouping sets, `UNPIVOT` and several
//! `DISTINCT` aggregates are all built on it.

use std::sync::Arc;

use arrow_select::interleave::interleave;
use catalyst_expressions::Attribute;
use catalyst_types::columnar::rename_fields;
use catalyst_types::{Batch, Result};

use crate::compile::Projection;
use crate::gather::batch_ranges;
use crate::schedule::{Batches, Operator};

pub struct Expand {
    pub projections: Vec<Projection>,
    pub output: Vec<Attribute>,
    /// Whether the copies of a row must come together. If not, each projection gives a batch, and nothing is copied.
    pub keeps_order: bool,
}

impl Expand {
    fn project(&self, projection: &Projection, batch: &Batch) -> Result<Batch> {
        let columns = projection.evaluate(batch)?.columns;
        let named =
            columns.iter().zip(&self.output).map(|(array, column)| rename_fields(array, &column.data_type));
        Ok(Batch::new(named.collect(), batch.rows))
    }
}

impl Operator for Expand {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        let count = self.projections.len();
        if !self.keeps_order {
            return Ok(Box::new((0..count).map(move |index| self.project(&self.projections[index], &batch))));
        }
        let copies = self.projections.iter().map(|projection| self.project(projection, &batch));
        let copies = copies.collect::<Result<Vec<_>>>()?;
        Ok(Box::new(batch_ranges(0..batch.rows * count).map(move |rows| {
            let sources: Vec<_> = rows.map(|row| (row % count, row / count)).collect();
            let column = |index: usize| {
                interleave(&copies.iter().map(|copy| &*copy.columns[index]).collect::<Vec<_>>(), &sources)
            };
            Ok(Batch::new((0..self.output.len()).map(column).collect::<Result<_, _>>()?, sources.len()))
        })))
    }
}
