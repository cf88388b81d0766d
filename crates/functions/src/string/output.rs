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

use crate::columnar::Columnar;
use crate::describe::Bound;

/// A column of what `write` appends for each selected row. The other rows are NULL.
pub(crate) fn write_rows(rows: &Selection, mut write: impl FnMut(usize, &mut Written)) -> Result<ArrayRef> {
    let mut builder = StringViewBuilder::with_capacity(rows.len);
    let mut out = Written::default();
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

/// Where a body puts the one piece that it cuts out of its arguments.
pub(super) enum Piece {
    Row(Value),
    Column(StringViewBuilder),
}

impl Piece {
    #[inline]
    pub fn push(&mut self, piece: &str) {
        match self {
            Piece::Row(value) => *value = piece.into(),
            Piece::Column(builder) => builder.append_value(piece),
        }
    }
}

/// A kernel from a body that cuts one piece out of a string.
pub(super) fn cutting<A: Arguments>(
    body: impl Fn(A::Values<'_>, &mut Piece) -> Result<()> + Send + Sync + 'static,
) -> Bound {
    Ok(Arc::new(Cutting::<A, _>(body, PhantomData)))
}

struct Cutting<A, F>(F, PhantomData<fn(A)>);

impl<A: Arguments, F: Fn(A::Values<'_>, &mut Piece) -> Result<()> + Send + Sync> Kernel for Cutting<A, F> {
    fn call(&self, args: &[Value]) -> Result<Value> {
        let mut out = Piece::Row(Value::Null);
        (self.0)(A::from_row(args), &mut out)?;
        let Piece::Row(value) = out else { unreachable!("a body only pushes") };
        Ok(value)
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let columns = A::columns(args);
        let mut out = Piece::Column(StringViewBuilder::with_capacity(rows.len));
        rows.without_nulls(args).try_for_each(|row| {
            if let Piece::Column(builder) = &mut out {
                skip_to(row, builder);
            }
            (self.0)(A::at(columns, row), &mut out)
        })?;
        let Piece::Column(mut builder) = out else { unreachable!("a body only pushes") };
        skip_to(rows.len, &mut builder);
        Ok(Arc::new(builder.finish()))
    }

    fn can_fail(&self) -> bool {
        true
    }
}

/// Where a body puts the elements of an array of strings.
pub(super) struct Pieces {
    builder: StringViewBuilder,
    /// In all rows so far. Pieces can overlap, and so outgrow their text.
    bytes: usize,
}

impl Pieces {
    #[inline]
    pub fn push(&mut self, piece: &str) -> Result<()> {
        self.bytes += piece.len();
        check_length(self.bytes)?;
        check_elements(self.builder.len() + 1)?;
        self.builder.append_value(piece);
        Ok(())
    }
}

/// A kernel from a body that cuts a string into an array of pieces.
pub(super) fn splitting<A: Arguments>(
    call: &Binding,
    body: impl Fn(A::Values<'_>, &mut Pieces) -> Result<()> + Send + Sync + 'static,
) -> Bound {
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let (columns, rows) = (A::columns(args), rows.without_nulls(args));
        let mut pieces = Pieces { builder: StringViewBuilder::with_capacity(rows.len), bytes: 0 };
        let mut lengths = vec![0; rows.len];
        let mut valid = NullBufferBuilder::new(rows.len);
        rows.try_for_each(|row| {
            let before = pieces.builder.len();
            body(A::at(columns, row), &mut pieces)?;
            lengths[row] = pieces.builder.len() - before;
            (valid.len()..row).for_each(|_| valid.append_null());
            valid.append_non_null();
            Ok(())
        })?;
        (valid.len()..rows.len).for_each(|_| valid.append_null());
        Ok(list_array(OffsetBuffer::from_lengths(lengths), Arc::new(pieces.builder.finish()), valid.finish()))
    })
}
