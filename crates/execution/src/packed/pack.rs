//! Turns columns into packed rows.
//!
//! Fixed-width values are written a column at a time, so the type is looked at once per batch and each loop is a
//! load and a store. The parts whose width varies go first, a row at a time, since they decide where each row starts.

use std::borrow::Cow;

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use arrow_array::{Array, ArrayRef, BinaryViewArray};
use arrow_buffer::{Buffer, ScalarBuffer};
use catalyst_types::columnar::{as_integers, rename_fields, with_wide_instructions};
use catalyst_types::{Batch, Error, Result};

use super::layout::{Column, Encoding, LONG_STRING};
use super::rows::Word;
use super::{Layout, Rows, varint};

/// The longest string that an Arrow view holds in itself, after its four bytes of length.
pub(super) const INLINE_BYTES: usize = arrow_data::MAX_INLINE_VIEW_LEN as usize;
/// Room is zeroed for this many rows at a time, so that it is still in the cache when they are written.
const ROWS_AT_ONCE: usize = 64;

impl Layout {
    /// Replaces the contents of `rows` with the rows of `batch`.
    pub fn pack(&self, batch: &Batch, rows: &mut Rows) -> Result<()> {
        // Rows that have needed their NULL bits keep them, so that the width does not change back and forth.
        let needs_flags =
            rows.width == self.width || batch.columns.iter().any(|column| column.null_count() > 0);
        (rows.width, rows.len) =
            (if needs_flags { self.width } else { self.width_without_nulls }, batch.rows);
        rows.words.clear();
        let columns = || self.columns.iter().zip(&batch.columns);
        match rows.width {
            Some(width) => rows.words.resize(width * batch.rows, Word::default()),
            None => {
                let integers: Vec<_> =
                    columns().filter_map(|(column, array)| column.as_varints(array)).collect();
                let strings = columns().filter_map(|(column, array)| column.as_strings(array).transpose());
                self.write_varying(&integers, &strings.collect::<Result<Vec<_>>>()?, rows);
            }
        }
        for (column, array) in columns() {
            column.write_values(array, rows);
            column.write_nulls(array, rows)?;
        }
        Ok(())
    }

    fn write_varying(&self, integers: &[ScalarBuffer<i64>], strings: &[BinaryViewArray], rows: &mut Rows) {
        let views: Vec<_> = strings.iter().map(views_with_nulls_empty).collect();
        let strings: Vec<(&[u128], &[Buffer])> =
            views.iter().zip(strings).map(|(views, array)| (&views[..], array.data_buffers())).collect();
        rows.bounds.clear();
        rows.bounds.resize(rows.len + 1, 0);
        let integers: Vec<&[i64]> = integers.iter().map(|values| &values[..]).collect();
        // A length takes one byte, or five before a long string. Padding takes up to seven.
        let per_row = self.fixed_bytes + varint::MOST_BYTES * integers.len() + strings.len() + 7;
        for (first, ends) in (0..).step_by(ROWS_AT_ONCE).zip(rows.bounds[1..].chunks_mut(ROWS_AT_ONCE)) {
            let lengths = strings.iter().flat_map(|(views, _)| &views[first..first + ends.len()]);
            let text: usize = lengths.map(|view| *view as u32 as usize).sum();
            let start = 8 * rows.words.len();
            let most = ends.len() * per_row + text + text / 63 + size_of::<u128>();
            rows.words.resize((start + most).div_ceil(8), Word::default());
            let bytes = rows.words.as_flattened_mut();
            let end = with_wide_instructions(
                #[inline(always)]
                || {
                    let (mut next, fixed_bytes) = (start, self.fixed_bytes);
                    for (row, end) in (first..).zip(ends) {
                        next += fixed_bytes;
                        for values in &integers {
                            next = varint::write(values[row], bytes, next);
                        }
                        for (views, buffers) in &strings {
                            next = write_string(views[row], buffers, bytes, next);
                        }
                        next = next.next_multiple_of(8);
                        *end = (next / 8) as u32;
                    }
                    next
                },
            );
            rows.words.truncate(end / 8);
        }
    }
}

/// Writes the string of an Arrow view at `at`, and returns where it ends.
#[inline(always)]
fn write_string(view: u128, buffers: &[Buffer], bytes: &mut [u8], mut at: usize) -> usize {
    let length = view as u32 as usize;
    if length <= INLINE_BYTES {
        // One store of a fixed size beats a call of `memcpy`. It writes only zeros past the string's end.
        bytes[at..at + 16].copy_from_slice(&(view >> 24 | length as u128).to_le_bytes());
        return at + 1 + length;
    }
    bytes[at] = length.min(LONG_STRING.into()) as u8;
    at += 1;
    if length >= LONG_STRING.into() {
        bytes[at..at + 4].copy_from_slice(&(length as u32).to_le_bytes());
        at += 4;
    }
    let (buffer, offset) = ((view >> 64) as u32 as usize, (view >> 96) as usize);
    bytes[at..at + length].copy_from_slice(&buffers[buffer][offset..offset + length]);
    at + length
}

/// Arrow allows anything under a NULL.
fn views_with_nulls_empty(array: &BinaryViewArray) -> Cow<'_, [u128]> {
    let mut views = Cow::Borrowed(&array.views()[..]);
    for_each_null(array, |row| views.to_mut()[row] = 0);
    views
}

fn for_each_null(array: &dyn Array, visit: impl FnMut(usize)) {
    if let Some(nulls) = array.nulls().filter(|nulls| nulls.null_count() > 0) {
        (!nulls.inner()).set_indices().for_each(visit);
    }
}

impl Column {
    /// Each value, with zero for NULL, if the column is stored in as few bytes as it needs.
    fn as_varints(&self, array: &ArrayRef) -> Option<ScalarBuffer<i64>> {
        let Encoding::Varint(_) = self.encoding else { return None };
        let values = as_integers(array)?;
        if array.null_count() == 0 {
            return Some(values);
        }
        let mut values = Vec::from(values);
        for_each_null(array, |row| values[row] = 0);
        Some(values.into())
    }

    /// The bytes of each value, if the column is stored as strings.
    fn as_strings(&self, array: &ArrayRef) -> Result<Option<BinaryViewArray>> {
        Ok(match &self.encoding {
            Encoding::String => Some(match array.as_string_view_opt() {
                Some(text) => text.clone().to_binary_view(),
                None => array.as_binary_view().clone(),
            }),
            Encoding::Nested(converter) => {
                let encoded = converter.convert_columns(&[rename_fields(array, &self.data_type)])?;
                Some(BinaryViewArray::from_iter_values(encoded.iter()))
            }
            _ => None,
        })
    }

    fn write_values(&self, array: &ArrayRef, rows: &mut Rows) {
        match self.encoding {
            Encoding::Boolean => {
                self.write(array.as_boolean().values().iter().map(|value| [value.into()]), rows)
            }
            Encoding::ShortDecimal => {
                let values = array.as_primitive::<Decimal128Type>().values();
                self.write(values.iter().map(|value| (*value as i64).to_ne_bytes()), rows);
            }
            Encoding::Plain(1) => self.write_plain::<1>(array, rows),
            Encoding::Plain(2) => self.write_plain::<2>(array, rows),
            Encoding::Plain(4) => self.write_plain::<4>(array, rows),
            Encoding::Plain(8) => self.write_plain::<8>(array, rows),
            Encoding::Plain(_) => self.write_plain::<16>(array, rows),
            Encoding::Void | Encoding::Varint(_) | Encoding::String | Encoding::Nested(_) => {}
        }
    }

    fn write_plain<const BYTES: usize>(&self, array: &ArrayRef, rows: &mut Rows) {
        let data = array.to_data();
        let values = &data.buffers()[0].as_chunks::<BYTES>().0[data.offset()..][..data.len()];
        self.write(values.iter().copied(), rows);
    }

    fn write<const BYTES: usize>(&self, values: impl Iterator<Item = [u8; BYTES]>, rows: &mut Rows) {
        let (bytes, offset) = (rows.words.as_flattened_mut(), self.offset);
        match rows.width {
            Some(width) => bytes
                .chunks_exact_mut(8 * width)
                .zip(values)
                .for_each(|(row, value)| row[offset..offset + BYTES].copy_from_slice(&value)),
            None => rows.bounds.iter().zip(values).for_each(|(start, value)| {
                bytes[8 * *start as usize + offset..][..BYTES].copy_from_slice(&value);
            }),
        }
    }

    fn write_nulls(&self, array: &ArrayRef, rows: &mut Rows) -> Result<()> {
        let Some((byte, bit)) = self.null_flag else {
            let is_sound = array.null_count() == 0 || matches!(self.encoding, Encoding::Nested(_));
            return is_sound
                .then_some(())
                .ok_or_else(|| Error::internal("A column that cannot be NULL holds one."));
        };
        let value = self.offset..self.offset + self.encoding.fixed_bytes();
        for_each_null(array, |row| {
            let span = rows.span(row);
            let row = rows.words[span].as_flattened_mut();
            row[value.clone()].fill(0);
            row[byte] |= bit;
        });
        Ok(())
    }
}
