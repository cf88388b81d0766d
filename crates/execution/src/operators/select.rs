//! The operators that look at one row at a time and give at most one.

use std::sync::Arc;

use catalyst_expressions::{Attribute, Evaluator};
use catalyst_types::columnar::rename_fields;
use catalyst_types::{Batch, Result};

use crate::compile::Projection;
use crate::gather::filter;
use crate::schedule::{Batches, Operator, one_batch};

/// Keeps the rows for which a condition is true.
pub struct Filter(pub Evaluator);

impl Operator for Filter {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        filter(&batch, self.0.matches(&batch)?).map(one_batch)
    }
}

impl Operator for Projection {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        self.evaluate(&batch).map(one_batch)
    }
}

/// Gives nested fields the names that they have in these columns, as the inputs of a union need.
pub struct RenameFields(pub Vec<Attribute>);

impl Operator for RenameFields {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        let columns =
            batch.columns.iter().zip(&self.0).map(|(array, column)| rename_fields(array, &column.data_type));
        Ok(one_batch(Batch::new(columns.collect(), batch.rows)))
    }
}
