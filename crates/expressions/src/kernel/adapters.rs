//! The loops that turn a body into a [`Kernel`].

use std::marker::PhantomData;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryViewArray, LargeBinaryArray, LargeStringArray, StringViewArray};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};
use catalyst_types::columnar::value_at;
use catalyst_types::limits::{Growth, check_length};
use catalyst_types::{DataType, Error, Result, Value};

use super::{Arguments, Kernel, Native, Outcome, Selection};

/// The rows that a strict body runs on. One that cannot fail may as well run on unselected rows too, which
/// keeps its loop free of branches, unless those are nearly all of the rows.
fn rows_to_compute(can_fail: bool, args: &[ArrayRef], rows: &Selection) -> Selection {
    let is_sparse = rows.mask.as_ref().is_some_and(|mask| 4 * mask.null_count() > 3 * rows.len);
    if can_fail || is_sparse {
        rows.without_nulls(args)
    } else {
        Selection::all(rows.len).without_nulls(args)
    }
}

/// A body that returns its result.
pub(super) struct Typed<A, R, F> {
    body: F,
    output: DataType,
    types: PhantomData<fn(A) -> R>,
}

impl<A, R, F> Typed<A, R, F> {
    pub fn new(body: F, output: &DataType) -> Self {
        Typed { body, output: output.clone(), types: PhantomData }
    }
}

impl<A: Arguments, R: Outcome<Value: Native>, F: Fn(A::Values<'_>) -> R + Send + Sync> Kernel
    for Typed<A, R, F>
{
    fn call(&self, args: &[Value]) -> Result<Value> {
        Ok((self.body)(A::from_row(args))
            .into_result()?
            .map_or(Value::Null, |value| value.into_value(&self.output)))
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let rows = rows_to_compute(R::CAN_FAIL, args, rows);
        let columns = A::of_length(A::columns(args), rows.len);
        let mut values = vec![R::Value::BLANK; rows.len];
        let mut null_results = Vec::new();
        let slots = &mut values[..rows.len];
        rows.try_for_each(
            #[inline(always)]
            |row| {
                match (self.body)(A::at(columns, row)).into_result()? {
                    Some(value) => slots[row] = value,
                    None => null_results.push(row),
                }
                Ok(())
            },
        )?;
        Ok(Native::into_array(values, validity(rows, &null_results), &self.output))
    }

    fn can_fail(&self) -> bool {
        R::CAN_FAIL
    }
}

fn validity(computed: Selection, null_results: &[usize]) -> Option<NullBuffer> {
    if null_results.is_empty() {
        return computed.mask;
    }
    let mut valid = BooleanBufferBuilder::new(computed.len);
    valid.append_n(computed.len, true);
    null_results.iter().for_each(|row| valid.set_bit(*row, false));
    computed.narrowed(Some(&valid.finish().into())).mask
}

/// A body that writes a string or binary result to a buffer, which is reused from row to row.
pub(super) struct Writing<A, R, F> {
    body: F,
    is_string: bool,
    types: PhantomData<fn(A) -> R>,
}

impl<A, R, F> Writing<A, R, F> {
    pub fn new(body: F, output: &DataType) -> Self {
        Writing { body, is_string: *output == DataType::String, types: PhantomData }
    }
}

impl<A: Arguments, R: Outcome<Value = ()>, F: Fn(A::Values<'_>, &mut Vec<u8>) -> R + Send + Sync> Kernel
    for Writing<A, R, F>
{
    fn call(&self, args: &[Value]) -> Result<Value> {
        let mut out = Vec::new();
        let written = (self.body)(A::from_row(args), &mut out).into_result()?;
        check_length(out.len())?;
        Ok(match written {
            None => Value::Null,
            Some(()) if self.is_string => str::from_utf8(&out).map_err(not_text)?.into(),
            Some(()) => out.as_slice().into(),
        })
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let columns = A::columns(args);
        let rows = rows.without_nulls(args);
        let mut bytes = Vec::with_capacity(16 * rows.len);
        let mut out = Vec::new();
        let mut null_results = Vec::new();
        let mut lengths = vec![0; rows.len];
        rows.try_for_each(|row| {
            out.clear();
            if (self.body)(A::at(columns, row), &mut out).into_result()?.is_some() {
                check_length(bytes.len() + out.len())?;
                bytes.extend_from_slice(&out);
                lengths[row] = out.len();
            } else {
                null_results.push(row);
            }
            Ok(())
        })?;
        let offsets = OffsetBuffer::from_lengths(lengths);
        let nulls = validity(rows, &null_results);
        views_of(LargeBinaryArray::new(offsets, bytes.into(), nulls), self.is_string)
    }

    /// Even a body that cannot fail may write bytes that are not text.
    fn can_fail(&self) -> bool {
        true
    }
}

/// Values that lie end to end can be checked for UTF-8 in one pass, and are then viewed where they are.
fn views_of(values: LargeBinaryArray, is_string: bool) -> Result<ArrayRef> {
    if !is_string {
        return Ok(Arc::new(BinaryViewArray::from(&values)));
    }
    Ok(Arc::new(StringViewArray::from(&LargeStringArray::try_from_binary(values).map_err(not_text)?)))
}

fn not_text<E>(_: E) -> Error {
    Error::not_implemented("strings that are not valid UTF-8")
}

type UntypedBody = dyn Fn(&[Value]) -> Result<Value> + Send + Sync;

/// A body that takes a row of values.
pub(super) struct Untyped {
    pub body: Box<UntypedBody>,
    pub output: DataType,
}

impl Kernel for Untyped {
    fn call(&self, args: &[Value]) -> Result<Value> {
        (self.body)(args)
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        rows.map_values(&self.output, |row| {
            (self.body)(&args.iter().map(|arg| value_at(arg, row)).collect::<Vec<_>>())
        })
    }

    fn is_strict(&self) -> bool {
        false
    }

    fn can_fail(&self) -> bool {
        true
    }
}

impl Selection {
    /// A column that holds `compute(row)` in each selected row.
    pub(crate) fn map_values(
        &self,
        data_type: &DataType,
        mut compute: impl FnMut(usize) -> Result<Value>,
    ) -> Result<ArrayRef> {
        let (mut values, mut growth) = (vec![Value::Null; self.len], Growth::default());
        self.try_for_each(|row| {
            values[row] = compute(row)?;
            growth.add(&values[row])
        })?;
        Ok(Value::into_array(values, None, data_type))
    }
}
