//! Writes rows in the types that `describe.rs` gives them.

use std::io::Write;
use std::ops::Range;

use catalyst_records::{Cells, Column};
use catalyst_storage::{OutputFile, Staging};
use catalyst_types::{Batch, Result, Schema, TimeZone, bail, text};

use super::Avro;
use super::container::{Codec, Header, write_bytes};
use super::shape::Row;
use crate::FileWriter;
use crate::calendar::{LEGACY_KEY, SPARK_VERSION, VERSION_KEY, ZONE_KEY, to_julian_day, to_legacy_instant};
use crate::error::write_error;
use crate::format::create_part;
use crate::varint::write_signed;

const BLOCK_BYTES: usize = 128 << 10;
/// Rows of nothing but `VOID` never fill a block.
const BLOCK_ROWS: usize = 1 << 20;

struct AvroWriter {
    file: OutputFile,
    schema: Schema,
    header: Header,
    codec: Codec,
    /// The zone to rebase timestamps in, if they and dates are written as Hive writes them.
    hive_zone: Option<TimeZone>,
    block: Vec<u8>,
    rows: usize,
}

impl Avro {
    pub(super) fn create(
        &self,
        staging: &Staging,
        part: usize,
        schema: &Schema,
    ) -> Result<Box<dyn FileWriter>> {
        let hive_zone = self.is_hive.then(TimeZone::system);
        let described = self.describe(schema).to_string();
        // Each level of a type takes several of JSON, of which a reader takes only so many.
        if Row::parse(&described).is_err() {
            bail!("TYPE_TOO_COMPLEX", "Avro files cannot hold types that are nested as deeply as these.");
        }
        // Spark looks at the calendar only of files that name its version.
        let mut properties = vec![("avro.schema", described), (VERSION_KEY, SPARK_VERSION.into())];
        if let Some(zone) = hive_zone {
            properties.push((LEGACY_KEY, String::new()));
            properties.push((ZONE_KEY, zone.to_string()));
        }
        let header = Header::new(self.codec, properties);
        let codec = self.codec;
        let schema = schema.clone();
        let mut file = create_part(staging, part, &codec.extension())?;
        file.write_all(&header.to_bytes()).map_err(write_error)?;
        Ok(Box::new(AvroWriter { file, schema, header, codec, hive_zone, block: Vec::new(), rows: 0 }))
    }
}

impl FileWriter for AvroWriter {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let schema = self.schema.clone();
        let columns = Column::of_batch(batch, &schema);
        for row in 0..batch.rows {
            if let Some(position) = columns.iter().position(|column| self.value(column, row).is_none()) {
                let name = text::quote(&schema[position].name);
                return Err(write_error(format!(
                    "a value of {name} is not in Hive's calendar. Write USING avro."
                )));
            }
            self.rows += 1;
            if self.block.len() >= BLOCK_BYTES || self.rows == BLOCK_ROWS {
                self.end_block()?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.rows > 0 { self.end_block() } else { Ok(()) }
    }
}

impl AvroWriter {
    fn end_block(&mut self) -> Result<()> {
        let block = self.header.block(self.codec, std::mem::take(&mut self.rows), &self.block);
        self.block.clear();
        block.and_then(|block| self.file.write_all(&block)).map_err(write_error)
    }

    /// Gives `None` for a date or a time that Hive lacks.
    fn value(&mut self, column: &Column, row: usize) -> Option<()> {
        let out = &mut self.block;
        if !matches!(column.cells, Cells::Null) {
            write_signed(out, !column.is_null(row));
        }
        match &column.cells {
            _ if column.is_null(row) => {}
            Cells::Boolean(values) => out.push(values.value(row).into()),
            Cells::Byte(values) => write_signed(out, values[row]),
            Cells::Short(values) => write_signed(out, values[row]),
            Cells::Date(values) if self.hive_zone.is_some() => write_signed(out, to_julian_day(values[row])?),
            Cells::Timestamp(values) if let Some(zone) = self.hive_zone => {
                write_signed(out, to_legacy_instant(values[row], true, zone)?.div_euclid(1000))
            }
            Cells::Int(values) | Cells::Date(values) | Cells::Months(values, _) => {
                write_signed(out, values[row])
            }
            Cells::Long(values)
            | Cells::Timestamp(values)
            | Cells::TimestampNtz(values)
            | Cells::Micros(values, _) => write_signed(out, values[row]),
            Cells::Float(values) => out.extend(values[row].to_le_bytes()),
            Cells::Double(values) => out.extend(values[row].to_le_bytes()),
            Cells::Decimal(values, _) => {
                let sign_bits = values[row].leading_zeros().max(values[row].leading_ones()) as usize;
                write_bytes(out, &values[row].to_be_bytes()[(sign_bits - 1) / 8..])
            }
            Cells::String(values) => write_bytes(out, values.value(row).as_bytes()),
            Cells::Binary(values) => write_bytes(out, values.value(row)),
            Cells::Array(offsets, elements) => self.items(offsets.items(row), None, elements)?,
            Cells::Map(offsets, entries) => self.items(offsets.items(row), Some(&entries[0]), &entries[1])?,
            Cells::Struct(_, fields) => fields.iter().try_for_each(|field| self.value(field, row))?,
            Cells::Null | Cells::Calendar(_) => {}
        }
        Some(())
    }

    fn items(&mut self, items: Range<usize>, keys: Option<&Column>, values: &Column) -> Option<()> {
        if !items.is_empty() {
            write_signed(&mut self.block, items.len() as i64);
        }
        for item in items {
            if let Some(key) = keys.and_then(|keys| keys.string(item)) {
                write_bytes(&mut self.block, key.as_bytes());
            }
            self.value(values, item)?;
        }
        self.block.push(0);
        Some(())
    }
}
