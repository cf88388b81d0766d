//! Gathers the streams of one stripe.

use catalyst_records::{Cells, Column, Offsets};
use orc_rust::proto::stream::Kind;

use super::runs::{write_bytes, write_flags, write_integers};
use super::timestamps::Clock;
use super::types::Types;
use crate::varint::write_signed;

/// The streams of one node of the type tree. Only `present` has an entry for a NULL, and nothing has one for what
/// would be inside it.
#[derive(Clone, Default)]
pub(super) struct Streams {
    pub present: Vec<bool>,
    booleans: Vec<bool>,
    data: Vec<u8>,
    lengths: Vec<u8>,
    secondary: Vec<u8>,
}

/// A timestamp that ORC has no way to store.
pub(super) struct Unwritable;

pub(super) struct StripeBuilder {
    pub types: Types,
    pub clock: Clock,
    /// By the number of the type.
    pub streams: Vec<Streams>,
}

impl StripeBuilder {
    /// Adds some `rows` of a column to the streams of the type `id`.
    pub fn add(&mut self, id: usize, column: &Column, rows: &[usize]) -> Result<(), Unwritable> {
        let Streams { present, booleans, data, lengths, secondary } = &mut self.streams[id];
        present.extend(rows.iter().map(|row| !column.is_null(*row)));
        let rows: Vec<_> = rows.iter().copied().filter(|row| !column.is_null(*row)).collect();
        let each = || rows.iter().copied();
        match &column.cells {
            Cells::Boolean(values) => booleans.extend(each().map(|row| values.value(row))),
            Cells::Byte(values) => write_bytes(data, &Vec::from_iter(each().map(|row| values[row] as u8))),
            Cells::Short(values) => signed(data, each().map(|row| values[row].into())),
            Cells::Int(values) | Cells::Date(values) | Cells::Months(values, _) => {
                signed(data, each().map(|row| values[row].into()))
            }
            Cells::Long(values) | Cells::TimestampNtz(values) | Cells::Micros(values, _) => {
                signed(data, each().map(|row| values[row]))
            }
            Cells::Float(values) => data.extend(each().flat_map(|row| values[row].to_le_bytes())),
            Cells::Double(values) => data.extend(each().flat_map(|row| values[row].to_le_bytes())),
            Cells::Decimal(values, scale) => {
                each().for_each(|row| write_signed(data, values[row]));
                signed(secondary, each().map(|_| (*scale).into()));
            }
            Cells::String(values) => {
                unsigned(lengths, each().map(|row| append(data, values.value(row).as_bytes())))
            }
            Cells::Binary(values) => unsigned(lengths, each().map(|row| append(data, values.value(row)))),
            Cells::Timestamp(values) => {
                let stored = each().map(|row| self.clock.stored(values[row]).ok_or(Unwritable));
                let (seconds, nanos): (Vec<_>, Vec<_>) = stored.collect::<Result<_, _>>()?;
                write_integers(data, &seconds, true);
                write_integers(secondary, &nanos, false);
            }
            Cells::Array(offsets, items) => {
                self.add_items(id, offsets, std::slice::from_ref(items), &rows)?
            }
            Cells::Map(offsets, entries) => self.add_items(id, offsets, &entries[..], &rows)?,
            Cells::Struct(_, fields) => self.add_parts(id, fields, &rows)?,
            Cells::Null | Cells::Calendar(_) => unreachable!("the schema has been checked"),
        }
        Ok(())
    }

    fn add_items(
        &mut self,
        id: usize,
        offsets: &Offsets,
        parts: &[Column],
        rows: &[usize],
    ) -> Result<(), Unwritable> {
        let ranges = || rows.iter().map(|row| offsets.items(*row));
        unsigned(&mut self.streams[id].lengths, ranges().map(|items| items.len()));
        self.add_parts(id, parts, &Vec::from_iter(ranges().flatten()))
    }

    fn add_parts(&mut self, id: usize, parts: &[Column], rows: &[usize]) -> Result<(), Unwritable> {
        parts
            .iter()
            .enumerate()
            .try_for_each(|(position, part)| self.add(self.types.part(id, position), part, rows))
    }

    /// How much memory the streams take.
    pub fn bytes(&self) -> usize {
        let bytes = |Streams { present, booleans, data, lengths, secondary }: &Streams| {
            present.len() + booleans.len() + data.len() + lengths.len() + secondary.len()
        };
        self.streams.iter().map(bytes).sum()
    }
}

impl Streams {
    /// Those that a column of `kind` has. Some readers insist on them even if they are empty.
    pub fn finish(mut self, kind: orc_rust::proto::r#type::Kind) -> Vec<(Kind, Vec<u8>)> {
        use orc_rust::proto::r#type::Kind::*;
        write_flags(&mut self.data, &self.booleans);
        let mut streams = match kind {
            Struct => Vec::new(),
            List | Map => vec![(Kind::Length, self.lengths)],
            String | Binary => vec![(Kind::Data, self.data), (Kind::Length, self.lengths)],
            Decimal | Timestamp => vec![(Kind::Data, self.data), (Kind::Secondary, self.secondary)],
            _ => vec![(Kind::Data, self.data)],
        };
        if self.present.contains(&false) {
            streams.insert(0, (Kind::Present, Vec::new()));
            write_flags(&mut streams[0].1, &self.present);
        }
        streams
    }
}

fn signed(out: &mut Vec<u8>, values: impl Iterator<Item = i64>) {
    write_integers(out, &Vec::from_iter(values), true);
}

fn unsigned(out: &mut Vec<u8>, lengths: impl Iterator<Item = usize>) {
    write_integers(out, &Vec::from_iter(lengths.map(|length| length as i64)), false);
}

fn append(out: &mut Vec<u8>, bytes: &[u8]) -> usize {
    out.extend_from_slice(bytes);
    bytes.len()
}
