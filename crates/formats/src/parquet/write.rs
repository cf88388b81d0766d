//! Writes Parquet files that Spark reads with the same schema.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, IntervalYearMonthType};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field as ArrowField, Schema as ArrowSchema};
use catalyst_storage::{OutputFile, Staging};
use catalyst_types::columnar::{arrow_type, list_array, map_array, struct_array};
use catalyst_types::{Batch, DataType, Error, Field, Result, Schema, bail};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::SPARK_SCHEMA;
use crate::FileWriter;
use crate::error::write_error;
use crate::format::create_part;

/// A row group is held in memory until it is full, and is the unit of work for a later reader.
const ROW_GROUP_BYTES: usize = 32 << 20;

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
            _ => bail!(
                "CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION",
                "There is no Parquet codec called {name}. Use none, snappy, gzip, zstd, brotli, lz4 or \
                 lz4_raw."
            ),
        })
    }
}

struct ParquetWriter {
    writer: ArrowWriter<OutputFile>,
    /// The columns as they are stored.
    stored: Schema,
    arrow: Arc<ArrowSchema>,
}

pub(super) fn create(
    staging: &Staging,
    part: usize,
    schema: &Schema,
    codec: Codec,
) -> Result<Box<dyn FileWriter>> {
    let for_spark = DataType::Struct(schema.clone()).as_nullable().to_json().to_string();
    let properties = WriterProperties::builder()
        .set_compression(codec.0)
        .set_max_row_group_bytes(Some(ROW_GROUP_BYTES))
        .set_key_value_metadata(Some(vec![KeyValue::new(SPARK_SCHEMA.into(), for_spark)]));
    let options =
        ArrowWriterOptions::new().with_properties(properties.build()).with_skip_arrow_metadata(true);
    let stored = stored_fields(schema);
    let fields = stored.iter().map(|field| ArrowField::new(&*field.name, arrow_type(&field.data_type), true));
    let arrow = Arc::new(ArrowSchema::new(fields.collect::<Vec<_>>()));
    let file = create_part(staging, part, &format!("{}.parquet", codec.1))?;
    let writer = ArrowWriter::try_new_with_options(file, arrow.clone(), options).map_err(write_error)?;
    Ok(Box::new(ParquetWriter { writer, stored, arrow }))
}

impl FileWriter for ParquetWriter {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let batch = RecordBatch::try_new(self.arrow.clone(), store_all(&batch.columns, &self.stored))?;
        self.writer.write(&batch).map_err(write_error)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.writer.close().map(drop).map_err(write_error)
    }
}

fn stored_fields(fields: &Schema) -> Schema {
    fields.iter().map(|field| Field::new(field.name.clone(), stored_type(&field.data_type), true)).collect()
}

/// Spark stores a count of months as a plain integer, where Arrow would use Parquet's own interval type.
fn stored_type(data_type: &DataType) -> DataType {
    match data_type {
        DataType::YearMonthInterval(_) => DataType::Int,
        DataType::Array(array) => DataType::array(stored_type(&array.element), true),
        DataType::Map(map) => DataType::map(stored_type(&map.key), stored_type(&map.value), true),
        DataType::Struct(fields) => DataType::Struct(stored_fields(fields)),
        other => other.clone(),
    }
}

fn store_all(arrays: &[ArrayRef], stored: &Schema) -> Vec<ArrayRef> {
    arrays.iter().zip(stored.iter()).map(|(array, field)| store(array, &field.data_type)).collect()
}

fn store(array: &ArrayRef, stored: &DataType) -> ArrayRef {
    let nulls = array.nulls().cloned();
    match stored {
        DataType::Int if let Some(months) = array.as_primitive_opt::<IntervalYearMonthType>() => {
            Arc::new(months.reinterpret_cast::<Int32Type>())
        }
        DataType::Array(of) if let Some(list) = array.as_list_opt::<i32>() => {
            list_array(list.offsets().clone(), store(list.values(), &of.element), nulls)
        }
        DataType::Map(of) if let Some(map) = array.as_map_opt() => map_array(
            map.offsets().clone(),
            store(map.keys(), &of.key),
            store(map.values(), &of.value),
            nulls,
        ),
        DataType::Struct(fields) => {
            struct_array(fields, store_all(array.as_struct().columns(), fields), nulls, array.len())
        }
        _ => array.clone(),
    }
}
