//! Runs any generator in the row interpreter.

use std::sync::Arc;

use arrow_array::UInt32Array;
use catalyst_expressions::{Attribute, Expr, GeneratedRows};
use catalyst_types::{Batch, Result, Value};

use crate::compile::Projection;
use crate::gather::take;
use crate::repeats::next_batch;
use crate::schedule::{Batches, Operator};

/// Puts each generated row beside the required columns of the row that it came from.
pub struct Generate {
    /// Bound to the input's columns.
    pub generator: Expr,
    pub required: Projection,
    pub generated: Vec<Attribute>,
    /// Whether a row that generates nothing is kept, with NULLs.
    pub outer: bool,
}

impl Generate {
    fn rows_for(&self, row: &[Value]) -> Result<GeneratedRows> {
        let mut rows = self.generator.generate(row)?;
        if !self.outer {
            return Ok(rows);
        }
        let first = rows.next().unwrap_or_else(|| vec![Value::Null; self.generated.len()]);
        Ok(Box::new(std::iter::once(first).chain(rows)))
    }
}

impl Operator for Generate {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        let required = self.required.evaluate(&batch)?;
        let outputs = batch.to_rows().map(|row| self.rows_for(&row)).collect::<Result<Vec<_>>>()?;
        let mut rows = (0u32..).zip(outputs).flat_map(|(origin, rows)| rows.map(move |row| (origin, row)));
        Ok(Box::new(std::iter::from_fn(move || {
            let (origins, rows) = next_batch(&required, &mut rows);
            (!rows.is_empty()).then(|| {
                let mut output = take(&required, &UInt32Array::from(origins))?;
                let types = self.generated.iter().map(|column| &column.data_type);
                output.columns.extend(Batch::from_rows(&rows, types).columns);
                Ok(output)
            })
        })))
    }
}
