//! Building columns of strings from text that is known to be valid, which then needs no second check.

use std::marker::PhantomData;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::builder::{ArrayBuilder, StringViewBuilder};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use catalyst_expressions::kernel::{Arguments, Selection};
use catalyst_expressions::{Binding, Kernel};
use catalyst_types::columnar::list_array;
use catalyst_types::limits::{MOST_BYTES, check_elements, check_length};
use catalyst_types::{Result, Value};

use crate::describe::Bound;

/// A column of what `write` appends for each selected row. The other rows are NULL.
pub(crate) fn write_rows(rows: &Selection, mut write: impl FnMut(usize, &mut Written)) -> Result<ArrayRef> {
    let (mut builder, mut out) = (StringViewBuilder::with_capacity(rows.len), Written::default());
    rows.try_for_each(|row| {
        skip_to(row, &mut builder);
        out.row.clear();
        write(row, &mut out);
        check_length(out.bytes).map(|()| builder.append_value(&out.row))
    })?;
    skip_to(rows.len, &mut builder);
    Ok(Arc::new(builder.finish()))
}

/// Where a body writes a string. Past the limit it only counts, and the column then fails.
#[derive(Default)]
pub(crate) struct Written {
    row: String,
    /// In all rows so far.
    bytes: usize,
}

impl Written {
    #[inline]
    pub fn push_str(&mut self, piece: &str) {
        self.bytes += piece.len();
        if self.bytes <= MOST_BYTES {
            self.row.push_str(piece);
        }
    }
}

#[inline]
fn skip_to(row: usize, builder: &mut StringViewBuilder) {
    (builder.len()..row).for_each(|_| builder.append_null());
}

/// Where a body puts the pieces that it cuts out of its arguments.
pub(super) enum Pieces {
    Row(Vec<Value>),
    Column(StringViewBuilder),
}

impl Pieces {
    #[inline]
    pub fn push(&mut self, piece: &str) {
        match self {
            // One piece too many is enough to fail.
            _ if check_elements(self.len()).is_err() => {}
            Pieces::Row(values) => values.push(piece.into()),
            Pieces::Column(builder) => builder.append_value(piece),
        }
    }

    fn len(&self) -> usize {
        match self {
            Pieces::Row(values) => values.len(),
            Pieces::Column(builder) => builder.len(),
        }
    }

    #[inline]
    fn skip_to(&mut self, row: usize) {
        if let Pieces::Column(builder) = self {
            skip_to(row, builder);
        }
    }

    fn finish(self) -> ArrayRef {
        match self {
            Pieces::Row(_) => unreachable!("a batch is cut into a column"),
            Pieces::Column(mut builder) => Arc::new(builder.finish()),
        }
    }
}

/// A kernel from a body that cuts pieces out of strings: one for a `STRING` result, or any number for an array.
pub(super) fn cutting<A: Arguments>(
    call: &Binding,
    body: impl Fn(A::Values<'_>, &mut Pieces) -> Result<()> + Send + Sync + 'static,
) -> Bound {
    Ok(Arc::new(Cutting::<A, _> { body, gives_array: call.output.is_nested(), arguments: PhantomData }))
}

struct Cutting<A, F> {
    body: F,
    gives_array: bool,
    arguments: PhantomData<fn(A)>,
}

impl<A: Arguments, F: Fn(A::Values<'_>, &mut Pieces) -> Result<()> + Send + Sync> Kernel for Cutting<A, F> {
    fn call(&self, args: &[Value]) -> Result<Value> {
        let mut pieces = Pieces::Row(Vec::new());
        (self.body)(A::from_row(args), &mut pieces)?;
        check_elements(pieces.len())?;
        let Pieces::Row(mut values) = pieces else { unreachable!("a body only pushes") };
        Ok(if self.gives_array { Value::Array(values.into()) } else { values.pop().unwrap_or(Value::Null) })
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let (columns, rows) = (A::columns(args), rows.without_nulls(args));
        let mut pieces = Pieces::Column(StringViewBuilder::with_capacity(rows.len));
        if !self.gives_array {
            rows.try_for_each(|row| {
                pieces.skip_to(row);
                (self.body)(A::at(columns, row), &mut pieces)
            })?;
            pieces.skip_to(rows.len);
            return Ok(pieces.finish());
        }
        let (mut lengths, mut valid) = (vec![0; rows.len], NullBufferBuilder::new(rows.len));
        rows.try_for_each(|row| {
            let before = pieces.len();
            (self.body)(A::at(columns, row), &mut pieces)?;
            lengths[row] = pieces.len() - before;
            (valid.len()..row).for_each(|_| valid.append_null());
            valid.append_non_null();
            check_elements(pieces.len())
        })?;
        (valid.len()..rows.len).for_each(|_| valid.append_null());
        Ok(list_array(OffsetBuffer::from_lengths(lengths), pieces.finish(), valid.finish()))
    }

    fn can_fail(&self) -> bool {
        true
    }
}
