//! Values that are stored one after another, as those of a dictionary and of a page that uses none are.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::make_view;
use arrow_array::{ArrayRef, BinaryViewArray, StringViewArray};
use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer, ScalarBuffer};
use arrow_data::MAX_INLINE_VIEW_LEN;
use arrow_schema::DataType as Arrow;
use bytes::Bytes;
use catalyst_types::columnar::primitive_array;
use parquet::basic::Type as Physical;

use crate::damage::invalid;

/// Which of some values are wanted.
pub enum Positions {
    Range(Range<usize>),
    List(Vec<u32>),
}

pub struct Plain {
    pub count: usize,
    bytes: Buffer,
    physical: Physical,
    arrow: Arrow,
    /// Of each string, in `bytes`.
    views: ScalarBuffer<u128>,
}

impl Plain {
    /// Whether it can make an array of `arrow` from such values.
    pub fn can_decode(physical: Physical, arrow: &Arrow) -> bool {
        matches!(
            (physical, arrow),
            (
                Physical::INT32,
                Arrow::Int8 | Arrow::Int16 | Arrow::Int32 | Arrow::Date32 | Arrow::Decimal128(..)
            ) | (Physical::INT64, Arrow::Int64 | Arrow::Timestamp(..) | Arrow::Decimal128(..))
                | (Physical::FLOAT, Arrow::Float32)
                | (Physical::DOUBLE, Arrow::Float64)
                | (Physical::BYTE_ARRAY, Arrow::Utf8View | Arrow::BinaryView)
        )
    }

    pub fn new(bytes: Bytes, count: usize, physical: Physical, arrow: &Arrow) -> io::Result<Plain> {
        let least_bytes = if matches!(physical, Physical::INT64 | Physical::DOUBLE) { 8 } else { 4 };
        if count > bytes.len() / least_bytes {
            return Err(invalid("a page has fewer values than it says"));
        }
        let views = match physical {
            Physical::BYTE_ARRAY => views_of(&bytes, count, *arrow == Arrow::Utf8View)?,
            _ => Vec::new(),
        };
        Ok(Plain { count, bytes: bytes.into(), physical, arrow: arrow.clone(), views: views.into() })
    }

    /// The values at `positions`. Those that `nulls` hides may be any.
    pub fn gather(&self, positions: &Positions, nulls: Option<NullBuffer>) -> ArrayRef {
        let values = match (self.physical, &self.arrow) {
            (Physical::BYTE_ARRAY, _) => return self.strings(positions, nulls),
            (Physical::INT32, Arrow::Int8) => {
                self.numbers(positions, |bytes| i32::from_le_bytes(bytes) as i8)
            }
            (Physical::INT32, Arrow::Int16) => {
                self.numbers(positions, |bytes| i32::from_le_bytes(bytes) as i16)
            }
            (Physical::INT32, Arrow::Decimal128(..)) => {
                self.numbers(positions, |bytes| i128::from(i32::from_le_bytes(bytes)))
            }
            (Physical::INT64, Arrow::Decimal128(..)) => {
                self.numbers(positions, |bytes| i128::from(i64::from_le_bytes(bytes)))
            }
            (Physical::INT32 | Physical::FLOAT, _) => self.numbers(positions, i32::from_le_bytes),
            _ => self.numbers(positions, i64::from_le_bytes),
        };
        primitive_array(values, nulls, self.arrow.clone())
    }

    fn numbers<const BYTES: usize, T: ArrowNativeType>(
        &self,
        positions: &Positions,
        decode: impl Fn([u8; BYTES]) -> T,
    ) -> Buffer {
        let stored = &self.bytes.as_chunks().0[..self.count];
        Buffer::from_vec(match positions {
            Positions::Range(range) => stored[range.clone()].iter().map(|bytes| decode(*bytes)).collect(),
            Positions::List(list) => {
                list.iter().map(|position| decode(stored[*position as usize])).collect::<Vec<T>>()
            }
        })
    }

    fn strings(&self, positions: &Positions, nulls: Option<NullBuffer>) -> ArrayRef {
        let views = match positions {
            Positions::Range(range) => self.views.slice(range.start, range.len()),
            Positions::List(list) => list.iter().map(|position| self.views[*position as usize]).collect(),
        };
        assert!(nulls.as_ref().is_none_or(|nulls| nulls.len() == views.len()));
        let buffers = [self.bytes.clone()];
        // Checking each row's text would cost more than the rest of reading a column that has a dictionary.
        // SAFETY: `views_of` made each view from a string within `bytes`, and checked it if the type is text.
        #[allow(unsafe_code)]
        unsafe {
            match self.arrow {
                Arrow::Utf8View => Arc::new(StringViewArray::new_unchecked(views, buffers, nulls)),
                _ => Arc::new(BinaryViewArray::new_unchecked(views, buffers, nulls)),
            }
        }
    }
}

/// Each string follows four bytes of length.
fn views_of(bytes: &[u8], count: usize, is_text: bool) -> io::Result<Vec<u128>> {
    let (mut views, mut at, mut unchecked) = (Vec::with_capacity(count), 0, 0);
    let check = |range: Range<usize>| match is_text {
        true => {
            simdutf8::basic::from_utf8(&bytes[range]).map(drop).map_err(|_| invalid("a string is not UTF-8"))
        }
        false => Ok(()),
    };
    for _ in 0..count {
        let cut_short = || invalid("a string is cut short");
        let (length, rest) = bytes[at..].split_first_chunk().ok_or_else(cut_short)?;
        let (length, start) = (u32::from_le_bytes(*length), at + 4);
        let string = rest.get(..length as usize).ok_or_else(cut_short)?;
        // A short length is ASCII itself, so a whole stretch of short strings is checked at once.
        if length >= 128 {
            check(std::mem::replace(&mut unchecked, start)..at)?;
        }
        views.push(match string.first_chunk() {
            Some(prefix) if length > MAX_INLINE_VIEW_LEN => {
                u128::from(length) | u128::from(u32::from_le_bytes(*prefix)) << 32 | (start as u128) << 96
            }
            _ => make_view(string, 0, start as u32),
        });
        at = start + string.len();
    }
    check(unchecked..at).map(|()| views)
}
