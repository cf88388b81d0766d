//! Turns packed rows back into columns, a column at a time.

use std::sync::Arc;

use arrow_array::types::{BinaryViewType, ByteViewType, StringViewType};
use arrow_array::{ArrayRef, BooleanArray, GenericByteViewArray, NullArray};
use arrow_buffer::{ArrowNativeType, BooleanBuffer, Buffer, NullBuffer, ScalarBuffer};
use catalyst_types::columnar::{arrow_type, load, primitive_array};
use catalyst_types::{Batch, DataType, Result};

use super::layout::{Column, Encoding, LONG_STRING};
use super::pack::INLINE_BYTES;
use super::varint;
use super::{Layout, Rows};

impl Layout {
    /// All of `rows`, which this layout must have packed.
    pub fn unpack_all(&self, rows: &Rows) -> Result<Batch> {
        Ok(Batch::new(self.unpack(rows, 0..rows.len())?, rows.len()))
    }

    /// The columns of the rows at `indices`, which this layout must have packed. They share no memory with
    /// `rows`, which can then be freed.
    pub fn unpack(&self, rows: &Rows, indices: impl Iterator<Item = usize>) -> Result<Vec<ArrayRef>> {
        if self.columns.is_empty() {
            return Ok(Vec::new());
        }
        let starts: Vec<usize> = indices.map(|index| 8 * rows.span(index).start).collect();
        let cursors =
            starts.iter().filter(|_| rows.width.is_none()).map(|start| start + self.fixed_bytes).collect();
        let (bytes, width) = (rows.words.as_flattened(), rows.width);
        let mut reader = Reader { bytes, width, cursors, starts, any_flags: None };
        // The integers come before the strings in a row, so they are read first.
        let mut columns: Vec<_> = self.columns.iter().enumerate().collect();
        columns.sort_by_key(|(_, column)| !matches!(column.encoding, Encoding::Varint(_)));
        let arrays = columns.into_iter().map(|(position, column)| Ok((position, reader.column(column)?)));
        let mut arrays = arrays.collect::<Result<Vec<_>>>()?;
        arrays.sort_by_key(|(position, _)| *position);
        Ok(arrays.into_iter().map(|(_, array)| array).collect())
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    width: Option<usize>,
    /// Where each row starts.
    starts: Vec<usize>,
    /// Where each row's first unread integer or string starts.
    cursors: Vec<usize>,
    /// The byte of NULL bits that was last looked at, and which of those bits any row has.
    any_flags: Option<(usize, u8)>,
}

impl Reader<'_> {
    fn column(&mut self, column: &Column) -> Result<ArrayRef> {
        let flag = column.null_flag.filter(|(byte, _)| self.width.is_none_or(|width| *byte < 8 * width));
        let flag = flag.filter(|(byte, bit)| self.any_flags(*byte) & bit != 0);
        let nulls = flag.map(|(byte, bit)| NullBuffer::new(self.test(byte, |flags| flags & bit == 0)));
        let (offset, arrow) = (column.offset, arrow_type(&column.data_type));
        Ok(match &column.encoding {
            Encoding::Void => Arc::new(NullArray::new(self.starts.len())),
            Encoding::Boolean => Arc::new(BooleanArray::new(self.test(offset, |byte| byte != 0), nulls)),
            Encoding::ShortDecimal => primitive_array(
                self.values(offset, |bytes| i128::from(i64::from_ne_bytes(bytes))),
                nulls,
                arrow,
            ),
            Encoding::Plain(bytes) => {
                let values = match bytes {
                    1 => self.values(offset, i8::from_ne_bytes),
                    2 => self.values(offset, i16::from_ne_bytes),
                    4 => self.values(offset, i32::from_ne_bytes),
                    8 => self.values(offset, i64::from_ne_bytes),
                    _ => self.values(offset, i128::from_ne_bytes),
                };
                primitive_array(values, nulls, arrow)
            }
            Encoding::Varint(4) => primitive_array(self.varints(|value| value as i32), nulls, arrow),
            Encoding::Varint(8) => primitive_array(self.varints(|value| value), nulls, arrow),
            Encoding::Varint(_) => primitive_array(self.varints(i128::from), nulls, arrow),
            Encoding::String if column.data_type == DataType::String => {
                Arc::new(self.strings::<StringViewType>(nulls))
            }
            Encoding::String => Arc::new(self.strings::<BinaryViewType>(nulls)),
            Encoding::Nested(converter) => {
                let encoded = self.strings::<BinaryViewType>(None);
                let parser = converter.parser();
                converter.convert_rows(encoded.iter().flatten().map(|bytes| parser.parse(bytes)))?.remove(0)
            }
        })
    }

    /// One pass over the rows tells which of eight columns have any NULL.
    fn any_flags(&mut self, byte: usize) -> u8 {
        let look = || (byte, self.starts.iter().fold(0, |any, start| any | self.bytes[start + byte]));
        let found = self.any_flags.filter(|(last, _)| *last == byte).unwrap_or_else(look);
        self.any_flags.insert(found).1
    }

    fn test(&self, offset: usize, test: impl Fn(u8) -> bool) -> BooleanBuffer {
        BooleanBuffer::collect_bool(self.starts.len(), |row| test(self.bytes[self.starts[row] + offset]))
    }

    fn values<const BYTES: usize, T: ArrowNativeType>(
        &self,
        offset: usize,
        decode: impl Fn([u8; BYTES]) -> T,
    ) -> Buffer {
        Buffer::from_vec(self.starts.iter().map(|start| decode(load(self.bytes, start + offset))).collect())
    }

    fn varints<T: ArrowNativeType>(&mut self, convert: impl Fn(i64) -> T) -> Buffer {
        Buffer::from_vec(self.cursors.iter_mut().map(|at| convert(varint::read(self.bytes, at))).collect())
    }

    fn strings<T: ByteViewType>(&mut self, nulls: Option<NullBuffer>) -> GenericByteViewArray<T> {
        let (bytes, mut buffers, mut long) = (self.bytes, Vec::new(), Vec::new());
        let view = |at: &mut usize| {
            let (mut length, mut start) = (usize::from(bytes[*at]), *at + 1);
            if length == usize::from(LONG_STRING) {
                (length, start) = (u32::from_le_bytes(load(bytes, start)) as usize, start + 4);
            }
            *at = start + length;
            if length <= INLINE_BYTES {
                return inline_view(bytes, start, length);
            }
            if long.len() > i32::MAX as usize / 2 {
                buffers.push(Buffer::from_vec(std::mem::take(&mut long)));
            }
            let (prefix, offset) = (u32::from_le_bytes(load(bytes, start)), long.len());
            long.extend_from_slice(&bytes[start..*at]);
            length as u128 | u128::from(prefix) << 32 | (buffers.len() as u128) << 64 | (offset as u128) << 96
        };
        let views: ScalarBuffer<u128> = self.cursors.iter_mut().map(view).collect();
        buffers.extend((!long.is_empty()).then(|| Buffer::from_vec(long)));
        // Checking the text again would add a twelfth to a large `INTERSECT ALL`.
        // SAFETY: each view was made just above from the bytes that it describes. Those bytes are one whole value of
        // a column of this type, since rows are only ever unpacked by the layout that packed them.
        #[allow(unsafe_code)]
        unsafe {
            GenericByteViewArray::new_unchecked(views, buffers, nulls)
        }
    }
}

/// Loads a fixed number of bytes and masks off the excess, which beats a call of `memcpy`.
#[inline(always)]
fn inline_view(bytes: &[u8], start: usize, length: usize) -> u128 {
    (u128::from_le_bytes(load(bytes, start)) & ((1 << (8 * length)) - 1)) << 32 | length as u128
}
