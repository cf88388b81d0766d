//! Turns one column of a grid into an array.

use std::sync::Arc;

use arrow_array::builder::make_view;
use arrow_array::types::*;
use arrow_array::{ArrayRef, PrimitiveArray, StringViewArray};
use arrow_buffer::{Buffer, NullBuffer};
use arrow_data::MAX_INLINE_VIEW_LEN;
use catalyst_types::DataType;
use catalyst_types::columnar::arrow_type;

use super::{Grid, Plain};
use crate::{Builder, Scalars};

/// The rows at which a column is NULL.
#[derive(Default)]
struct Nulls(Vec<usize>);

impl Nulls {
    /// Gives a value for its slot.
    #[cold]
    fn add<T: Default>(&mut self, row: usize) -> T {
        self.0.push(row);
        T::default()
    }

    fn finish(self, rows: usize) -> Option<NullBuffer> {
        (!self.0.is_empty()).then(|| {
            let mut is_valid = arrow_buffer::BooleanBufferBuilder::new(rows);
            is_valid.append_n(rows, true);
            self.0.into_iter().for_each(|row| is_valid.set_bit(row, false));
            is_valid.finish().into()
        })
    }
}

impl Grid<'_> {
    /// The fields of `column` as scalars. One that does not fit is NULL, and is shown to `misfit`.
    pub fn column(
        &self,
        column: usize,
        data_type: &DataType,
        scalars: &impl Scalars,
        misfit: &mut dyn FnMut(&str),
    ) -> ArrayRef {
        macro_rules! primitives {
            ($arrow:ty, $plain:expr, $general:expr) => {
                Arc::new(
                    self.primitives::<$arrow>(column, $plain, $general, misfit)
                        .with_data_type(arrow_type(data_type)),
                )
            };
        }
        let narrow = |value: Option<i64>| value?.try_into().ok();
        match *data_type {
            DataType::String => Arc::new(self.strings(column)),
            _ if !scalars.has_plain(data_type) => self.built(column, data_type, scalars, misfit),
            DataType::Int => {
                primitives!(Int32Type, |field| narrow(field.integer()), |text| narrow(scalars.integer(text)))
            }
            DataType::Long => primitives!(Int64Type, |field| field.integer(), |text| scalars.integer(text)),
            DataType::Double => primitives!(Float64Type, |field| field.double(), |text| scalars.double(text)),
            DataType::Decimal(of) => {
                primitives!(Decimal128Type, |field| field.decimal(of), |text| scalars.decimal(text, of))
            }
            DataType::Date => primitives!(Date32Type, |field| field.date(), |text| scalars.date(text)),
            _ => self.built(column, data_type, scalars, misfit),
        }
    }

    /// The first field of `column`, from the row `from` on, that is neither NULL nor plain and `usual`, with its row.
    #[inline(always)]
    pub(crate) fn unusual_field(
        &self,
        column: usize,
        from: usize,
        usual: impl Fn(Plain) -> bool,
    ) -> Option<(usize, &str)> {
        let is_unusual = |span| !self.plain(span).is_some_and(&usual) && !self.is_null(span);
        let row = (from..self.extent.rows).find(|row| is_unusual(self.spans[row * self.width + column]))?;
        Some((row, self.text_of(self.spans[row * self.width + column])))
    }

    #[inline(never)]
    fn primitives<T: ArrowPrimitiveType>(
        &self,
        column: usize,
        plain: impl Fn(Plain) -> Option<T::Native>,
        general: impl Fn(&str) -> Option<T::Native>,
        misfit: &mut dyn FnMut(&str),
    ) -> PrimitiveArray<T> {
        let mut values = vec![T::Native::default(); self.extent.rows];
        let mut nulls = Nulls::default();
        for (row, (value, span)) in values.iter_mut().zip(self.spans_of(column)).enumerate() {
            *value = if self.is_null(span) {
                nulls.add(row)
            } else if let Some(value) = self.plain(span).and_then(&plain) {
                value
            } else {
                general(self.text_of(span)).unwrap_or_else(|| {
                    misfit(self.text_of(span));
                    nulls.add(row)
                })
            };
        }
        PrimitiveArray::new(values.into(), nulls.finish(self.extent.rows))
    }

    /// A short string lies inside its view, after four bytes of length.
    /// Long ones are copied, since a view of the text would keep all other columns in memory too.
    #[allow(unsafe_code)]
    fn strings(&self, column: usize) -> StringViewArray {
        let long = self
            .spans_of(column)
            .map(|span| if span.length > MAX_INLINE_VIEW_LEN { span.length as usize } else { 0 });
        let mut buffer = Vec::with_capacity(long.sum());
        let (mut views, mut nulls) = (vec![0; self.extent.rows], Nulls::default());
        for (row, (view, span)) in views.iter_mut().zip(self.spans_of(column)).enumerate() {
            if self.is_null(span) {
                nulls.add::<()>(row);
                continue;
            }
            let bytes = self.text_of(span).as_bytes();
            *view =
                match (bytes.first_chunk().filter(|_| span.length > MAX_INLINE_VIEW_LEN), self.plain(span)) {
                    (Some(prefix), _) => {
                        let offset = buffer.len() as u128;
                        buffer.extend_from_slice(bytes);
                        offset << 96 | u128::from(u32::from_le_bytes(*prefix)) << 32 | u128::from(span.length)
                    }
                    (None, Some(field)) => field.bytes() << 32 | u128::from(span.length),
                    (None, None) => make_view(bytes, 0, 0),
                };
        }
        let buffers = Vec::from_iter((!buffer.is_empty()).then(|| Buffer::from_vec(buffer)));
        // SAFETY: there is a view and a NULL flag for each row. Each view is empty, or has the bytes of a `str` that
        // `text_of` gave: inline and padded with zeros, or at its offset in the one buffer. Checking that again
        // makes reading a table of mixed columns a quarter slower.
        unsafe { StringViewArray::new_unchecked(views.into(), buffers, nulls.finish(self.extent.rows)) }
    }

    fn built(
        &self,
        column: usize,
        data_type: &DataType,
        scalars: &impl Scalars,
        misfit: &mut dyn FnMut(&str),
    ) -> ArrayRef {
        let mut values = Builder::new(data_type, self.extent.rows);
        for span in self.spans_of(column) {
            let text = (!self.is_null(span)).then(|| self.text_of(span));
            if text.and_then(|text| values.try_push(text, scalars)).is_none() {
                values.push_null();
                text.into_iter().for_each(&mut *misfit);
            }
        }
        values.finish()
    }
}
