//! `replicaterows`, a batch at a time.
//!
//! The counts `2, 0, 1` become the indices `0, 0, 2`, and each column is gathered once. Only one batch of indices
//! exists at a time, so a huge count needs no memory.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, UInt32Array};
use catalyst_expressions::{Evaluator, Expr, ExprKind, Generator, ReplicateRows};
use catalyst_types::{Batch, Result};
use hashbrown::HashMap;

use crate::compile::Projection;
use crate::gather::take_column;
use crate::repeats::next_batch;
use crate::schedule::{Batches, Operator, one_batch};

/// The arguments, if `expr` is a well-typed call of `replicaterows`.
pub fn replicated(expr: &Expr) -> Option<&[Expr]> {
    match expr.kind() {
        ExprKind::Generator { generator, args }
            if generator.name() == ReplicateRows.name() && expr.is_resolved() =>
        {
            Some(args)
        }
        _ => None,
    }
}

/// Gives `count` copies of `columns` for each row.
pub struct Replicate {
    pub count: Evaluator,
    pub columns: Projection,
}

impl Operator for Replicate {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        let counts = self.count.evaluate(&batch)?;
        let counts = counts.as_primitive::<Int64Type>().iter().map(ReplicateRows::copies);
        let counts = counts.collect::<Result<Vec<u64>>>()?;
        let rows = self.columns.evaluate(&batch)?;
        // Set operations on unique rows, the usual case, copy nothing.
        if counts.iter().all(|count| *count == 1) {
            return Ok(one_batch(rows));
        }
        let mut indices = (0u32..).zip(counts).flat_map(|(row, count)| (0..count).map(move |_| (row, ())));
        Ok(Box::new(std::iter::from_fn(move || {
            let indices = UInt32Array::from(next_batch(&rows, &mut indices).0);
            (!indices.is_empty()).then(|| take_each_once(&rows, &indices))
        })))
    }
}

/// The set operations both require and generate every column, so the same array is usually there twice.
fn take_each_once(rows: &Batch, indices: &UInt32Array) -> Result<Batch> {
    let mut taken = HashMap::new();
    let column = |column: &ArrayRef| {
        taken.entry(Arc::as_ptr(column).cast::<()>()).or_insert_with(|| take_column(column, indices)).clone()
    };
    Ok(Batch::new(rows.columns.iter().map(column).collect::<Result<_>>()?, indices.len()))
}
