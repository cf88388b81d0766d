//! The loops around a record codec, which fills a [`Builder`] rather than returning its values.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use catalyst_expressions::kernel::Selection;
use catalyst_expressions::{Binding, Kernel};
use catalyst_records::{Builder, Mode, Policy};
use catalyst_types::columnar::{elements_in, value_at};
use catalyst_types::limits::check_elements;
use catalyst_types::{DataType, Result, Value};

use super::options::malformed;
use crate::describe::Bound;

/// A column to which `push` has added one value for each of `rows`. The other rows are NULL.
pub(super) fn fill(
    data_type: &DataType,
    rows: &Selection,
    mut push: impl FnMut(&mut Builder, usize) -> Result<()>,
) -> Result<ArrayRef> {
    let (mut column, mut next_row) = (Builder::new(data_type, rows.len), 0);
    rows.try_for_each(|row| {
        (std::mem::replace(&mut next_row, row + 1)..row).for_each(|_| column.push_null());
        push(&mut column, row)
    })?;
    (next_row..rows.len).for_each(|_| column.push_null());
    let column = column.finish();
    check_elements(elements_in(&column)).map(|()| column)
}

/// A kernel whose body adds one value for the text of the first argument. Any other arguments are constants.
pub(super) fn parsing(
    call: &Binding,
    push: impl Fn(&mut Builder, &str) -> Result<()> + Send + Sync + 'static,
) -> Bound {
    Ok(Arc::new(Parsing { output: call.output.clone(), push }))
}

struct Parsing<F> {
    output: DataType,
    push: F,
}

impl<F: Fn(&mut Builder, &str) -> Result<()> + Send + Sync> Kernel for Parsing<F> {
    fn call(&self, args: &[Value]) -> Result<Value> {
        let text = args[0].as_str().unwrap_or_default();
        Ok(value_at(&fill(&self.output, &Selection::all(1), |column, _| (self.push)(column, text))?, 0))
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let texts = args[0].as_string_view();
        fill(&self.output, &rows.without_nulls(args), |column, row| (self.push)(column, texts.value(row)))
    }

    fn can_fail(&self) -> bool {
        true
    }
}

/// The fields of a struct that are read from the text, each with its position. That is all but the one for
/// malformed records.
pub(super) fn fields_to_read<'a>(
    record: &'a mut Builder,
    policy: &'a Policy,
) -> impl Iterator<Item = (usize, &'a mut Builder)> {
    record.children.iter_mut().enumerate().filter(|(index, _)| Some(*index) != policy.corrupt_column)
}

/// Ends a struct whose [`fields_to_read`] have been filled. `bad_text` is its text, if that was malformed.
pub(super) fn close_record(record: &mut Builder, policy: &Policy, bad_text: Option<&str>) -> Result<()> {
    if let Some(corrupt) = policy.corrupt_column.map(|index| &mut record.children[index]) {
        match bad_text {
            Some(text) => corrupt.push_string(text),
            None => corrupt.push_null(),
        }
    }
    record.close();
    tolerate(policy, bad_text)
}

/// Fails if there is malformed text, and the mode does not allow it.
pub(super) fn tolerate(policy: &Policy, bad_text: Option<&str>) -> Result<()> {
    match bad_text.filter(|_| policy.mode == Mode::FailFast) {
        Some(text) => Err(malformed(text, "With the mode PERMISSIVE, what cannot be read is NULL.")),
        None => Ok(()),
    }
}
