//! One page of a column that is not nested.

use std::io;
use std::ops::Range;

use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder, NullBuffer};
use arrow_schema::DataType as Arrow;
use bytes::{Buf, Bytes};
use catalyst_types::BATCH_ROWS;
use parquet::basic::Encoding;
use parquet::column::page::Page as Stored;
use parquet::schema::types::ColumnDescriptor;

use super::Rows;
use super::plain::{Plain, Positions};
use crate::damage::invalid;
use crate::parquet::hybrid::Hybrid;

pub struct Page {
    /// Which rows of the row group it has.
    pub rows: Range<usize>,
    /// Which of them are not NULL, unless all are. Only those have values.
    present: Option<BooleanBuffer>,
    /// A row, and how many values come before it. Reading goes on from here.
    counted: (usize, usize),
    pub count: usize,
    pub values: Values,
}

pub enum Values {
    Plain(Plain),
    /// Positions in the column's dictionary.
    Codes(Hybrid),
}

impl Page {
    pub fn new(
        stored: Stored,
        first_row: usize,
        column: &ColumnDescriptor,
        arrow: &Arrow,
    ) -> io::Result<Page> {
        let (rows, mut bytes) = (stored.num_values() as usize, stored.buffer().clone());
        let levels = match stored {
            Stored::DataPageV2 { rep_levels_byte_len, def_levels_byte_len, .. } => {
                take(&mut bytes, rep_levels_byte_len as usize)?;
                take(&mut bytes, def_levels_byte_len as usize)?
            }
            _ if column.max_def_level() == 0 => Bytes::new(),
            _ => {
                let length = take(&mut bytes, 4)?.get_u32_le();
                take(&mut bytes, length as usize)?
            }
        };
        let levels = (column.max_def_level() > 0).then(|| Hybrid::new(levels, 1, rows)).transpose()?;
        let present = levels.filter(|levels| !levels.repeats(1)).map(|levels| bits_of(&levels, rows));
        let count = present.as_ref().map_or(rows, BooleanBuffer::count_set_bits);
        let values = match stored.encoding() {
            encoding if encoding == Encoding::PLAIN || count == 0 => {
                Values::Plain(Plain::new(bytes, count, column.physical_type(), arrow)?)
            }
            Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY => {
                let bits = take(&mut bytes, 1)?[0];
                Values::Codes(Hybrid::new(bytes, bits.into(), count)?)
            }
            other => {
                return Err(invalid(format!("a page is {other}, though the footer lists no such encoding")));
            }
        };
        Ok(Page {
            rows: first_row..first_row + rows,
            present: present.filter(|_| count < rows),
            counted: (0, 0),
            count,
            values,
        })
    }

    pub fn has_nulls(&self) -> bool {
        self.present.is_some()
    }

    /// For those of `rows` that it has: where their values are, and which are NULL. A NULL has the position of some
    /// value nearby. No row may be asked for once a later step's have been.
    pub fn locate(&mut self, rows: &Rows) -> (Positions, Option<NullBuffer>) {
        let first = self.rows.start;
        let span = rows.span.start.max(first) - first..rows.span.end.min(self.rows.end) - first;
        let picked = rows.picked.as_deref().map(|picked| {
            let [from, to] =
                [first, self.rows.end].map(|bound| picked.partition_point(|row| (*row as usize) < bound));
            Vec::from_iter(picked[from..to].iter().map(|row| row - first as u32))
        });
        let Some(present) = &self.present else {
            return (picked.map_or(Positions::Range(span), Positions::List), None);
        };
        let (counted_rows, before) = self.counted;
        self.counted =
            (span.start, before + present.slice(counted_rows, span.start - counted_rows).count_set_bits());
        let present = present.slice(span.start, span.len());
        let last = self.count.saturating_sub(1) as u32;
        let mut next = self.counted.1 as u32;
        let positions = Vec::from_iter(present.iter().map(|is_present| {
            let position = next.min(last);
            next += u32::from(is_present);
            position
        }));
        let Some(picked) = picked else { return (Positions::List(positions), Some(present.into())) };
        let within = |at: usize| picked[at] as usize - span.start;
        let present = BooleanBuffer::collect_bool(picked.len(), |at| present.value(within(at)));
        (Positions::List((0..picked.len()).map(|at| positions[within(at)]).collect()), Some(present.into()))
    }
}

fn take(bytes: &mut Bytes, count: usize) -> io::Result<Bytes> {
    (count <= bytes.len()).then(|| bytes.split_to(count)).ok_or_else(|| invalid("a page is cut short"))
}

fn bits_of(levels: &Hybrid, rows: usize) -> BooleanBuffer {
    let mut bits = BooleanBufferBuilder::new(0);
    for start in (0..rows).step_by(BATCH_ROWS) {
        let some = levels.range(start..rows.min(start + BATCH_ROWS));
        bits.append_buffer(&BooleanBuffer::collect_bool(some.len(), |row| some[row] != 0));
    }
    bits.finish()
}
