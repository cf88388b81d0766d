//! Turns the bytes of Avro rows into columns. A value that is not wanted is read too, since only that finds its end.

use std::io;

use catalyst_records::Builder;
use catalyst_types::DataType;

use super::container::{Blocks, read_count, read_length};
use super::shape::{Row, Shape};
use crate::damage::invalid;
use crate::format::BATCH_BYTES;
use crate::input::{read_array, take};
use crate::varint::read_signed;

/// A NULL can take no bytes at all. A block may have this many more rows and items than bytes.
const MOST_EMPTY_VALUES: u64 = 1 << 24;

/// A position in a block.
#[derive(Default)]
pub(super) struct Decoder {
    block: Vec<u8>,
    at: usize,
    rows_left: u64,
    allowance: Allowance,
}

/// How many more rows and items a block may claim to have.
#[derive(Default)]
struct Allowance(u64);

impl Allowance {
    fn spend(&mut self, count: u64) -> io::Result<u64> {
        self.0 = self
            .0
            .checked_sub(count)
            .ok_or_else(|| invalid("a block claims more values than it can hold"))?;
        Ok(count)
    }
}

impl Decoder {
    /// Adds at most `most` rows to `columns`, which have their positions in the row, in order. Gives how many.
    pub fn read_rows(
        &mut self,
        blocks: &mut Blocks,
        row: &Row,
        columns: &mut [(usize, Builder)],
        most: usize,
    ) -> io::Result<usize> {
        let mut bytes = 0;
        for count in 0..most {
            if bytes > BATCH_BYTES {
                return Ok(count);
            }
            while self.rows_left == 0 {
                if self.at < self.block.len() {
                    return Err(invalid("a block has more bytes than its rows"));
                }
                let Some((rows, block)) = blocks.next()? else { return Ok(count) };
                self.allowance = Allowance(block.len() as u64 + MOST_EMPTY_VALUES);
                (self.rows_left, self.block, self.at) = (self.allowance.spend(rows)?, block, 0);
            }
            let (start, allowed) = (self.at, self.allowance.0);
            let mut values = Values { bytes: &self.block[self.at..], allowance: &mut self.allowance };
            let mut wanted = columns.iter_mut().peekable();
            for (position, shape) in row.shapes.iter().enumerate() {
                values
                    .read(shape, wanted.next_if(|(root, _)| *root == position).map(|(_, column)| column))?;
            }
            (self.at, self.rows_left) = (self.block.len() - values.bytes.len(), self.rows_left - 1);
            bytes += self.at - start + (allowed - self.allowance.0) as usize;
        }
        Ok(most)
    }
}

struct Values<'a> {
    bytes: &'a [u8],
    allowance: &'a mut Allowance,
}

impl Values<'_> {
    /// Reads one value, and adds it to `column` if there is one.
    fn read(&mut self, shape: &Shape, mut column: Option<&mut Builder>) -> io::Result<()> {
        let bytes = &mut self.bytes;
        match shape {
            Shape::Null => column.into_iter().for_each(Builder::push_null),
            Shape::Boolean => {
                push(column, read_array(bytes)?, |column, [byte]| column.push_boolean(byte != 0))?
            }
            Shape::Integer(factor) => push(column, read_signed(bytes)?, |column, value| {
                column.push_integer(value.checked_mul(*factor)?)
            })?,
            Shape::Float => {
                push(column, f32::from_le_bytes(read_array(bytes)?).into(), Builder::push_double)?
            }
            Shape::Double => push(column, f64::from_le_bytes(read_array(bytes)?), Builder::push_double)?,
            Shape::Bytes(fixed) => {
                let length = fixed.map_or_else(|| read_length(bytes), Ok)?;
                push(column, take(bytes, length)?, push_bytes)?
            }
            Shape::Enum(symbols) => push(column, choose(bytes, symbols)?.as_bytes(), push_bytes)?,
            Shape::Array(element) => self.read_items(&[element], column)?,
            Shape::Map(value) => self.read_items(&[&Shape::Bytes(None), value], column)?,
            Shape::Record(fields) => {
                self.read_parts(fields.iter(), &mut column)?;
                column.into_iter().for_each(Builder::close);
            }
            Shape::Union(branches) => match (choose(bytes, branches)?, column) {
                ((shape, Some(member)), Some(column)) => {
                    for (position, field) in column.children.iter_mut().enumerate() {
                        self.read(if position == *member { shape } else { &Shape::Null }, Some(field))?;
                    }
                    column.close();
                }
                ((shape, _), column) => self.read(shape, column)?,
            },
        }
        Ok(())
    }

    fn read_items(&mut self, parts: &[&Shape], mut column: Option<&mut Builder>) -> io::Result<()> {
        while let count @ 1.. = self.allowance.spend(read_count(&mut self.bytes)?)? {
            (0..count).try_for_each(|_| self.read_parts(parts.iter().copied(), &mut column))?;
        }
        column.into_iter().for_each(Builder::close);
        Ok(())
    }

    fn read_parts<'s>(
        &mut self,
        parts: impl Iterator<Item = &'s Shape>,
        column: &mut Option<&mut Builder>,
    ) -> io::Result<()> {
        parts.enumerate().try_for_each(|(position, shape)| {
            self.read(shape, column.as_mut().map(|column| &mut column.children[position]))
        })
    }
}

#[inline]
fn push<T>(
    column: Option<&mut Builder>,
    value: T,
    push: impl FnOnce(&mut Builder, T) -> Option<()>,
) -> io::Result<()> {
    column
        .map_or(Some(()), |column| push(column, value))
        .ok_or_else(|| invalid("a value does not fit its type"))
}

#[inline]
fn push_bytes(column: &mut Builder, bytes: &[u8]) -> Option<()> {
    match column.data_type {
        DataType::Decimal(_) => {
            let sign = if bytes.first().is_some_and(|first| *first >= 0x80) { -1 } else { 0 };
            let unscaled = bytes
                .iter()
                .try_fold(sign, |high: i128, byte| Some(high.checked_mul(256)? | i128::from(*byte)));
            return column.push_decimal(unscaled?);
        }
        DataType::String => column.push_string(str::from_utf8(bytes).ok()?),
        _ => column.push_bytes(bytes),
    }
    Some(())
}

/// The one of `choices` whose number comes next.
#[inline]
fn choose<'a, T>(bytes: &mut &[u8], choices: &'a [T]) -> io::Result<&'a T> {
    choices.get(read_length(bytes)? as usize).ok_or_else(|| invalid("a union or an enum has no such choice"))
}
