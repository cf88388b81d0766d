//! The operators that give one row for each.

use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr};
use catalyst_types::columnar::rename_fields;
use catalyst_types::{Batch, Result};

use crate::compile::Projection;
use crate::schedule::{Batches, Operator, one_batch};

/// Those of `columns` that `expr` reads, and their positions.
pub fn columns_read(expr: &Expr, columns: &[Attribute]) -> (Vec<Attribute>, Vec<usize>) {
    let references = expr.references();
    columns.iter().cloned().zip(0..).filter(|(column, _)| references.contains(column)).unzip()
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
