//! Writes Parquet files that Spark reads with the same schema.

mod chunk;
mod stored;
mod values;

use std::sync::Arc;

use arrow_array::new_empty_array;
use arrow_schema::{Field as ArrowField, Schema as ArrowSchema};
use catalyst_storage::{OutputFile, Staging};
use catalyst_types::columnar::arrow_type;
use catalyst_types::{Batch, DataType, Error, Result, Schema};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnWriter, ArrowRowGroupWriterFactory, ArrowWriterOptions, compute_leaves,
};
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use self::chunk::FlatChunk;
use self::stored::{store_all, stored_fields};
use super::SPARK_SCHEMA;
use crate::FileWriter;
use crate::calendar::{SPARK_VERSION, VERSION_KEY};
use crate::compression::unknown_codec;
use crate::error::write_error;
use crate::format::create_part;

/// A row group is held in memory until it is full, and is the unit of work for a later reader.
const ROW_GROUP_BYTES: usize = 32 << 20;
const ROW_GROUP_ROWS: usize = 1 << 20;

/// A compression, and what it adds to a file's name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Codec(Compression, &'static str);

impl Codec {
    pub fn named(name: &str) -> Result<Codec> {
        Ok(match name.to_lowercase().as_str() {
            "none" | "uncompressed" => Codec(Compression::UNCOMPRESSED, ""),
            "snappy" => Codec(Compression::SNAPPY, ".snappy"),
            "gzip" => Codec(Compression::GZIP(Default::default()), ".gz"),
            "zstd" => Codec(Compression::ZSTD(Default::default()), ".zstd"),
            "brotli" => Codec(Compression::BROTLI(Default::default()), ".br"),
            "lz4" => Codec(Compression::LZ4, ".lz4hadoop"),
            "lz4_raw" => Codec(Compression::LZ4_RAW, ".lz4raw"),
            "lzo" => return Err(Error::not_implemented("Parquet compressed with LZO")),
            _ => return Err(unknown_codec(name, "none, snappy, gzip, zstd, brotli, lz4 or lz4_raw")),
        })
    }
}

struct ParquetWriter {
    file: SerializedFileWriter<OutputFile>,
    library: ArrowRowGroupWriterFactory,
    codec: Compression,
    /// The columns as they are stored.
    stored: Schema,
    arrow: Arc<ArrowSchema>,
    /// The open row group, if there is one, and how many rows it has.
    chunks: Vec<Chunk>,
    rows: usize,
}

/// One column of a row group.
enum Chunk {
    Flat(Box<FlatChunk>),
    /// A writer for each of its leaves.
    Library(Vec<ArrowColumnWriter>),
}

pub(super) fn create(
    staging: &Staging,
    part: usize,
    schema: &Schema,
    codec: Codec,
) -> Result<Box<dyn FileWriter>> {
    let for_spark = DataType::Struct(schema.clone()).as_nullable().to_json().to_string();
    // This tells readers that old dates are in today's calendar.
    let version = KeyValue::new(VERSION_KEY.into(), SPARK_VERSION.to_string());
    let properties = WriterProperties::builder()
        .set_compression(codec.0)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_key_value_metadata(Some(vec![KeyValue::new(SPARK_SCHEMA.into(), for_spark), version]));
    let options =
        ArrowWriterOptions::new().with_properties(properties.build()).with_skip_arrow_metadata(true);
    let stored = stored_fields(schema);
    let fields = stored.iter().map(|field| ArrowField::new(&*field.name, arrow_type(&field.data_type), true));
    let arrow = Arc::new(ArrowSchema::new(fields.collect::<Vec<_>>()));
    let file = create_part(staging, part, &format!("{}.parquet", codec.1))?;
    let writer = ArrowWriter::try_new_with_options(file, arrow.clone(), options);
    let (file, library) = writer.and_then(ArrowWriter::into_serialized_writer).map_err(write_error)?;
    Ok(Box::new(ParquetWriter { file, library, codec: codec.0, stored, arrow, chunks: Vec::new(), rows: 0 }))
}

impl ParquetWriter {
    fn start_row_group(&mut self) -> parquet::errors::Result<()> {
        let leaves = self.file.schema_descr();
        let writers = self.library.create_column_writers(self.file.flushed_row_groups().len())?;
        let mut writers = writers.into_iter().enumerate().peekable();
        for (root, field) in self.arrow.fields().iter().enumerate() {
            let next_own = || writers.next_if(|(leaf, _)| leaves.get_column_root_idx(*leaf) == root);
            let (own_leaves, own_writers): (Vec<_>, Vec<_>) = std::iter::from_fn(next_own).unzip();
            let flat =
                FlatChunk::new(leaves.column(own_leaves[0]), &new_empty_array(field.data_type()), self.codec);
            self.chunks.push(flat.map_or(Chunk::Library(own_writers), |flat| Chunk::Flat(Box::new(flat))));
        }
        Ok(())
    }

    fn add(&mut self, batch: &Batch) -> parquet::errors::Result<()> {
        if self.chunks.is_empty() {
            self.start_row_group()?;
        }
        let (columns, mut bytes) = (store_all(&batch.columns, &self.stored), 0);
        for ((chunk, field), column) in self.chunks.iter_mut().zip(self.arrow.fields()).zip(&columns) {
            match chunk {
                Chunk::Flat(flat) => bytes += flat.write(column).map(|()| flat.bytes())?,
                Chunk::Library(writers) => {
                    for (writer, leaf) in writers.iter_mut().zip(compute_leaves(field, column)?) {
                        bytes += writer.write(&leaf).map(|()| writer.get_estimated_total_bytes())?;
                    }
                }
            }
        }
        self.rows += batch.rows;
        if bytes >= ROW_GROUP_BYTES || self.rows >= ROW_GROUP_ROWS { self.end_row_group() } else { Ok(()) }
    }

    fn end_row_group(&mut self) -> parquet::errors::Result<()> {
        if std::mem::take(&mut self.rows) == 0 {
            return Ok(());
        }
        let mut group = self.file.next_row_group()?;
        for chunk in self.chunks.drain(..) {
            match chunk {
                Chunk::Flat(flat) => {
                    flat.finish().and_then(|(bytes, footer)| group.append_column(&bytes, footer))?
                }
                Chunk::Library(writers) => writers
                    .into_iter()
                    .try_for_each(|writer| writer.close()?.append_to_row_group(&mut group))?,
            }
        }
        group.close().map(drop)
    }
}

impl FileWriter for ParquetWriter {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        self.add(batch).map_err(write_error)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.end_row_group().and_then(|()| self.file.close()).map(drop).map_err(write_error)
    }
}
