//! The aggregate that turns rows into columns for `PIVOT`.
//!
//! Its input has one row for each group and pivot value. It puts each row's value in that pivot value's slot,
//! with one look-up. Writing an `if` for each pivot value would test every row against all of them.

use std::collections::HashMap;
use std::ops::Range;

use arrow_array::ArrayRef;
use arrow_buffer::OffsetBuffer;
use catalyst_expressions::{Accumulator, Binding, Body, CodegenFallback, Expr, Function, Input};
use catalyst_types::columnar::{array_of, list_array, value_at};
use catalyst_types::{DataType, Dialect, Field, Result, Value};

use crate::describe::*;
use crate::normalize::normalized;

/// An array with an element for each of `pivot_values`: the `value` of the row whose `pivot_column` equals it.
/// The pivot values are constants of the column's type.
pub fn pivot_first(pivot_column: Expr, value: Expr, pivot_values: Vec<Expr>, dialect: Dialect) -> Expr {
    PIVOT_FIRST.call([pivot_column, value].into_iter().chain(pivot_values).collect(), dialect)
}

static PIVOT_FIRST: Function = Function::new(
    "pivotfirst",
    &[Input::Any, Input::Any],
    |args| Ok(DataType::array(args[1].data_type().clone(), true)),
    Body::Aggregate(bind),
)
.repeating(&[Input::Any])
.with_nulls(NEVER_NULL)
.marked(CodegenFallback)
.shown_as(with_buffer_offsets);

fn bind(call: &Binding) -> Result<Box<dyn Accumulator>> {
    let (mut slots, mut fields) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (slot, pivot_value) in call.args[2..].iter().enumerate() {
        slots.entry(normalized(&pivot_value.eval(&[])?)).or_default().push(slot);
        fields.push(Field::new(pivot_value.to_string(), call.input(1).clone(), true));
    }
    Ok(Box::new(Pivot { slots, fields, element: call.input(1).clone(), cells: Vec::new() }))
}

struct Pivot {
    /// Where each pivot value goes. One that is listed twice has two slots.
    slots: HashMap<Value, Vec<usize>>,
    fields: Vec<Field>,
    element: DataType,
    /// The slots of the first group, then those of the second, and so on.
    cells: Vec<Value>,
}

impl Accumulator for Pivot {
    fn buffer_fields(&self) -> Vec<Field> {
        self.fields.clone()
    }

    fn resize(&mut self, groups: usize) {
        self.cells.resize(groups * self.fields.len(), Value::Null);
    }

    fn update(&mut self, groups: &[u32], args: &[ArrayRef]) -> Result<()> {
        for (row, group) in groups.iter().enumerate() {
            for slot in self.slots.get(&normalized(&value_at(&args[0], row))).into_iter().flatten() {
                fill(&mut self.cells[*group as usize * self.fields.len() + slot], value_at(&args[1], row));
            }
        }
        Ok(())
    }

    fn merge(&mut self, groups: &[u32], buffers: &[ArrayRef]) -> Result<()> {
        for (slot, buffer) in buffers.iter().enumerate() {
            for (row, group) in groups.iter().enumerate() {
                fill(&mut self.cells[*group as usize * self.fields.len() + slot], value_at(buffer, row));
            }
        }
        Ok(())
    }

    fn buffers(&self, groups: Range<usize>) -> Result<Vec<ArrayRef>> {
        let width = self.fields.len();
        let column = |slot| Vec::from_iter(groups.clone().map(|group| &self.cells[group * width + slot]));
        Ok((0..width).map(|slot| array_of(&column(slot), &self.element)).collect())
    }

    fn results(&self, groups: Range<usize>) -> Result<ArrayRef> {
        let width = self.fields.len();
        let cells = Vec::from_iter(&self.cells[groups.start * width..groups.end * width]);
        Ok(list_array(
            OffsetBuffer::from_lengths(groups.map(|_| width)),
            array_of(&cells, &self.element),
            None,
        ))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }
}

fn fill(cell: &mut Value, value: Value) {
    if !value.is_null() {
        *cell = value;
    }
}
