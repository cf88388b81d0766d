//! Turns the bytes of Avro rows into columns. A value that is not wanted is read too, since only that finds its end.

use std::io;

use catalyst_records::Builder;
use catalyst_types::{BATCH_ROWS, DataType};

use super::container::{Blocks, read_count, read_length};
use super::shape::{Row, Shape};
use crate::damage::invalid;
use crate::input::{read_array, take};
use crate::limits::{Allowance, BATCH_BYTES};
use crate::varint::read_signed;

/// A NULL can take no bytes at all. A block may have this many more rows and items than bytes.
const MOST_EMPTY_VALUES: u64 = 1 << 24;

/// A position in a block.
pub(super) struct Decoder {
    blocks: Blocks,
    block: Vec<u8>,
    at: usize,
    rows_left: u64,
    room: Room,
    /// The most memory that a batch may take.
    most_bytes: u64,
}

/// How many more rows and items a block may claim to have.
struct Room(u64);

impl Room {
    fn claim(&mut self, count: u64) -> io::Result<u64> {
        self.0 = self
            .0
            .checked_sub(count)
            .ok_or_else(|| invalid("a block claims more values than it can hold"))?;
        Ok(count)
    }
}

impl Decoder {
    pub fn new(blocks: Blocks, most_bytes: u64) -> Decoder {
        Decoder { blocks, block: Vec::new(), at: 0, rows_left: 0, room: Room(0), most_bytes }
    }

    /// Adds a batch of rows to `columns`, which have their positions in the row, in order. Gives how many.
    pub fn read_rows(&mut self, row: &Row, columns: &mut [(usize, Builder)]) -> io::Result<usize> {
        let footprint: u64 = columns.iter().map(|(root, _)| row.shapes[*root].footprint()).sum();
        let (mut memory, mut count) = (Allowance::of(self.most_bytes), 0);
        while count < BATCH_ROWS && memory.spent() <= BATCH_BYTES && self.find_row()? {
            let bytes = &self.block[self.at..];
            let mut values = Values { bytes, room: &mut self.room, memory: &mut memory };
            let mut wanted = columns.iter_mut().peekable();
            for (position, shape) in row.shapes.iter().enumerate() {
                let column = wanted.next_if(|(root, _)| *root == position).map(|(_, column)| column);
                values.read(shape, column)?;
            }
            let length = bytes.len() - values.bytes.len();
            memory.spend(footprint + length as u64)?;
            self.at += length;
            self.rows_left -= 1;
            count += 1;
        }
        Ok(count)
    }

    /// Moves on to a block that has a row left, if there is one.
    #[inline]
    fn find_row(&mut self) -> io::Result<bool> {
        while self.rows_left == 0 {
            if self.at < self.block.len() {
                return Err(invalid("a block has more bytes than its rows"));
            }
            let Some((rows, block)) = self.blocks.next()? else { return Ok(false) };
            self.room = Room(block.len() as u64 + MOST_EMPTY_VALUES);
            (self.rows_left, self.block, self.at) = (self.room.claim(rows)?, block, 0);
        }
        Ok(true)
    }
}

struct Values<'a> {
    bytes: &'a [u8],
    room: &'a mut Room,
    memory: &'a mut Allowance,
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
            Shape::Items(parts, footprint) => self.read_items(parts, *footprint, column)?,
            Shape::Record(fields) => {
                self.read_parts(fields, &mut column)?;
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

    fn read_items(
        &mut self,
        parts: &[Shape],
        footprint: u64,
        mut column: Option<&mut Builder>,
    ) -> io::Result<()> {
        while let count @ 1.. = self.room.claim(read_count(&mut self.bytes)?)? {
            if column.is_some() {
                self.memory.spend(count.saturating_mul(footprint))?;
            }
            (0..count).try_for_each(|_| self.read_parts(parts, &mut column))?;
        }
        column.into_iter().for_each(Builder::close);
        Ok(())
    }

    fn read_parts(&mut self, parts: &[Shape], column: &mut Option<&mut Builder>) -> io::Result<()> {
        parts.iter().enumerate().try_for_each(|(position, shape)| {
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
