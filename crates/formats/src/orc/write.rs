//! Writes ORC files that Spark reads with the same schema. They have no indexes and no bounds.

use std::io::{self, Write};

use catalyst_records::Column;
use catalyst_storage::{OutputFile, Staging};
use catalyst_types::{Batch, Result, Schema, TimeZone, text};
use orc_rust::proto::column_encoding::Kind as Encoding;
use orc_rust::proto::r#type::Kind;
use orc_rust::proto::*;
use prost::Message;

use super::chunks::Chunks;
use super::streams::{Streams, StripeBuilder};
use super::tail::{MAGIC, write_tail};
use super::timestamps::Clock;
use super::types::Types;
use crate::FileWriter;
use crate::error::write_error;
use crate::format::create_part;

/// A stripe is held in memory until it is full, and is the unit of work for a later reader.
const STRIPE_BYTES: usize = 16 << 20;
/// The specification gives a number to each library that writes ORC, and this is none of them.
const OTHER_WRITER: u32 = u32::MAX;

struct OrcWriter {
    file: OutputFile,
    schema: Schema,
    chunks: Chunks,
    stripe: StripeBuilder,
    stripe_rows: u64,
    footer: Footer,
}

pub(super) fn create(
    staging: &Staging,
    part: usize,
    schema: &Schema,
    chunks: Chunks,
) -> Result<Box<dyn FileWriter>> {
    let mut file = create_part(staging, part, &chunks.extension())?;
    file.write_all(MAGIC.as_bytes()).map_err(write_error)?;
    let types = Types::of_table(schema);
    let no_values =
        ColumnStatistics { number_of_values: Some(0), has_null: Some(false), ..Default::default() };
    let footer = Footer {
        header_length: Some(MAGIC.len() as u64),
        content_length: Some(MAGIC.len() as u64),
        types: types.0.clone(),
        number_of_rows: Some(0),
        statistics: vec![no_values; types.0.len()],
        row_index_stride: Some(0),
        writer: Some(OTHER_WRITER),
        calendar: Some(CalendarKind::ProlepticGregorian.into()),
        ..Footer::default()
    };
    let streams = vec![Streams::default(); types.0.len()];
    let stripe = StripeBuilder { types, clock: Clock::new(TimeZone::system(), false), streams };
    Ok(Box::new(OrcWriter { file, schema: schema.clone(), chunks, stripe, stripe_rows: 0, footer }))
}

impl FileWriter for OrcWriter {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let rows = Vec::from_iter(0..batch.rows);
        for (position, column) in Column::of_batch(batch, &self.schema).iter().enumerate() {
            self.stripe.add(self.stripe.types.part(0, position), column, &rows).map_err(|_| {
                let name = text::quote(&self.schema[position].name);
                write_error(format!(
                    "a timestamp of {name} would read back as another. ORC has no way to store one just before \
                     1970 or 1900. Cast it to TIMESTAMP_NTZ, or write Parquet."
                ))
            })?;
        }
        self.stripe.streams[0].present.extend(rows.iter().map(|_| true));
        self.stripe_rows += batch.rows as u64;
        if self.stripe.bytes() >= STRIPE_BYTES { self.end_stripe().map_err(write_error) } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.stripe_rows > 0 {
            self.end_stripe().map_err(write_error)?;
        }
        let mut tail = Vec::new();
        write_tail(&self.footer, self.chunks, &mut tail)
            .and_then(|()| self.file.write_all(&tail))
            .map_err(write_error)
    }
}

impl OrcWriter {
    fn end_stripe(&mut self) -> io::Result<()> {
        let (mut bytes, mut footer) = (Vec::new(), StripeFooter::default());
        footer.writer_timezone = Some(match self.stripe.clock.writer {
            zone @ TimeZone::Fixed(seconds) if seconds != 0 => format!("GMT{zone}"),
            zone => zone.to_string(),
        });
        for (id, streams) in self.stripe.streams.iter_mut().map(std::mem::take).enumerate() {
            let kind = self.footer.types[id].kind();
            let statistics = &mut self.footer.statistics[id];
            let values = streams.present.iter().filter(|is_present| **is_present).count();
            statistics.number_of_values = Some(statistics.number_of_values() + values as u64);
            statistics.has_null = Some(statistics.has_null() || values < streams.present.len());
            let encoding = match kind {
                Kind::Boolean | Kind::Byte | Kind::Float | Kind::Double | Kind::Struct => Encoding::Direct,
                _ => Encoding::DirectV2,
            };
            footer.columns.push(ColumnEncoding { kind: Some(encoding.into()), ..Default::default() });
            for (kind, plain) in streams.finish(kind) {
                let start = bytes.len();
                self.chunks.compress(&plain, &mut bytes)?;
                let length = Some((bytes.len() - start) as u64);
                footer.streams.push(Stream { kind: Some(kind.into()), column: Some(id as u32), length });
            }
        }
        let data_length = bytes.len() as u64;
        let rows = std::mem::take(&mut self.stripe_rows);
        self.chunks.compress(&footer.encode_to_vec(), &mut bytes)?;
        self.footer.stripes.push(StripeInformation {
            offset: self.footer.content_length,
            index_length: Some(0),
            data_length: Some(data_length),
            footer_length: Some(bytes.len() as u64 - data_length),
            number_of_rows: Some(rows),
            ..StripeInformation::default()
        });
        self.footer.content_length = Some(self.footer.content_length() + bytes.len() as u64);
        self.footer.number_of_rows = Some(self.footer.number_of_rows() + rows);
        self.file.write_all(&bytes)
    }
}
