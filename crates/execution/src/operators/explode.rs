//! `explode`, `posexplode` and `inline`, a batch at a time.
//!
//! A column of arrays or maps already holds all its elements end to end. So the generated columns are gathered
//! from those, and the required ones from the row that each element belongs to.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, Int32Array, UInt32Array};
use catalyst_expressions::{Evaluator, Expr, ExprKind};
use catalyst_types::{Batch, Result};

use crate::compile::Projection;
use crate::gather::{take, take_column};
use crate::repeats::next_batch;
use crate::schedule::{Batches, Operator};

/// What columns an element becomes.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Itself, or a key and a value.
    Plain,
    /// The same, after its position.
    Numbered,
    /// The fields of a struct.
    Fields,
}

/// The shape and the argument, if `expr` is a call of one of these generators.
pub fn exploded(expr: &Expr) -> Option<(Shape, &Expr)> {
    let ExprKind::Generator { generator, args } = expr.kind() else { return None };
    match (generator.name(), &args[..]) {
        ("explode", [collection]) => Some((Shape::Plain, collection)),
        ("posexplode", [collection]) => Some((Shape::Numbered, collection)),
        ("inline", [collection]) => Some((Shape::Fields, collection)),
        _ => None,
    }
}

/// Gives the `required` columns beside each element of `collection`.
pub struct Explode {
    pub shape: Shape,
    pub collection: Evaluator,
    pub required: Projection,
    /// Whether a row with no elements is kept, with NULLs.
    pub outer: bool,
}

impl Explode {
    /// The generated columns. `elements` says where in `collections` each row's element is, if it has one.
    fn generated(&self, collections: &ArrayRef, elements: &UInt32Array) -> Result<Vec<ArrayRef>> {
        if let Some(maps) = collections.as_map_opt() {
            return maps.entries().columns().iter().map(|half| take_column(half, elements)).collect();
        }
        let values = collections.as_list::<i32>().values();
        if self.shape != Shape::Fields {
            return Ok(vec![take_column(values, elements)?]);
        }
        // The fields under a NULL struct may hold anything.
        let present = elements.iter().map(|at| at.filter(|at| values.is_valid(*at as usize))).collect();
        values.as_struct().columns().iter().map(|field| take_column(field, &present)).collect()
    }
}

impl Operator for Explode {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        let collections = self.collection.evaluate(&batch)?;
        let required = self.required.evaluate(&batch)?;
        let offsets = match collections.as_map_opt() {
            Some(maps) => maps.offsets().clone(),
            None => collections.as_list::<i32>().offsets().clone(),
        };
        let nulls = collections.nulls().cloned();
        let outer = self.outer;
        let starts = offsets.clone();
        let mut pairs = (0..batch.rows).flat_map(move |row| {
            let is_null = nulls.as_ref().is_some_and(|nulls| nulls.is_null(row));
            let elements = if is_null { 0..0 } else { offsets[row] as u32..offsets[row + 1] as u32 };
            let padding = (outer && elements.is_empty()).then_some(None);
            elements.map(Some).chain(padding).map(move |element| (row as u32, element))
        });
        Ok(Box::new(std::iter::from_fn(move || {
            let (rows, elements) = next_batch(&required, &mut pairs);
            (!rows.is_empty()).then(|| {
                let positions = (self.shape == Shape::Numbered).then(|| {
                    let position =
                        |(row, at): (&u32, &Option<u32>)| Some((*at)? as i32 - starts[*row as usize]);
                    Arc::new(rows.iter().zip(&elements).map(position).collect::<Int32Array>()) as ArrayRef
                });
                let mut output = take(&required, &rows.into())?;
                output.columns.extend(positions);
                output.columns.extend(self.generated(&collections, &elements.into())?);
                Ok(output)
            })
        })))
    }
}
