//! What a Parquet file says about itself.

use std::fmt::Display;
use std::sync::Arc;

use arrow_schema::{DataType as Arrow, FieldRef, Fields, Schema as ArrowSchema, TimeUnit};
use catalyst_storage::DataFile;
use catalyst_types::{DataType, DecimalType, Error, Field, Result, Schema, text};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Type as Physical;
use parquet::errors::ParquetError;
use parquet::file::FOOTER_SIZE;
use parquet::file::metadata::{FooterTail, ParquetMetaData, ParquetMetaDataReader};

use super::{Parquet, SPARK_SCHEMA, outline};
use crate::calendar::{Calendar, spark_mode};
use crate::damage::decoding;
use crate::input::Input;

/// A parsed footer, which all splits of its file share.
#[derive(Debug)]
pub(crate) struct Footer {
    pub(super) metadata: ArrowReaderMetadata,
    pub(super) calendar: Calendar,
}

impl Footer {
    pub(super) fn read(file: &DataFile, options: &Parquet) -> Result<Footer> {
        let input = Input::open(file)?;
        let metadata = decode(file, || {
            // Like Spark, go by Parquet's own types, and not by the Arrow schema that a writer may have
            // added.
            let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
            let plain = ArrowReaderMetadata::try_new(Arc::new(read_metadata(&input, file.size)?), options)?;
            let mut leaves = plain.parquet_schema().columns().iter().map(|column| column.physical_type());
            let fields: Fields =
                plain.schema().fields().iter().map(|field| preferred(field, &mut leaves)).collect();
            let options = ArrowReaderOptions::new().with_schema(Arc::new(ArrowSchema::new(fields)));
            ArrowReaderMetadata::try_new(plain.metadata().clone(), options)
        })?;
        let footer = Footer { metadata, calendar: Calendar::GREGORIAN };
        let mut calendar = Calendar::of_file(|key| footer.property(key), options.assumed_mode);
        let leaves = footer.metadata.parquet_schema().columns();
        if leaves.iter().any(|leaf| leaf.physical_type() == Physical::INT96) {
            let mode = spark_mode(|key| footer.property(key), "3.1", "org.apache.spark.legacyINT96");
            calendar.timestamps = mode.unwrap_or(options.assumed_int96_mode);
        }
        Ok(Footer { calendar, ..footer })
    }

    fn property(&self, key: &str) -> Option<&str> {
        let pairs = self.metadata.metadata().file_metadata().key_value_metadata()?;
        pairs.iter().find(|pair| pair.key == key).map(|pair| pair.value.as_deref().unwrap_or(""))
    }

    pub(super) fn row_groups(&self) -> usize {
        self.metadata.metadata().num_row_groups()
    }

    pub(crate) fn rows_in(&self, row_group: usize) -> u64 {
        self.metadata.metadata().row_group(row_group).num_rows().max(0) as u64
    }

    /// The file's columns. Spark's own record of them comes first, since only that tells intervals from
    /// integers.
    pub(super) fn schema(&self) -> Result<Schema> {
        let recorded = self.property(SPARK_SCHEMA).and_then(|json| serde_json::from_str(json).ok());
        match recorded.map(|json| DataType::from_json(&json)) {
            Some(Some(DataType::Struct(fields))) => Ok(fields.iter().map(Field::as_nullable).collect()),
            _ => sql_fields(self.metadata.schema().fields()),
        }
    }
}

/// Asks for text as views, and for Spark's 96-bit timestamps as microseconds, since nanoseconds end in 2262.
fn preferred(field: &FieldRef, leaves: &mut dyn Iterator<Item = Physical>) -> FieldRef {
    let data_type = match field.data_type() {
        Arrow::List(element) => Arrow::List(preferred(element, leaves)),
        Arrow::Map(entries, sorted) => Arrow::Map(preferred(entries, leaves), *sorted),
        Arrow::Struct(fields) => Arrow::Struct(fields.iter().map(|field| preferred(field, leaves)).collect()),
        leaf => match (leaf, leaves.next()) {
            (Arrow::Utf8, _) => Arrow::Utf8View,
            (Arrow::Binary, _) => Arrow::BinaryView,
            (Arrow::Timestamp(..), Some(Physical::INT96)) => {
                Arrow::Timestamp(TimeUnit::Microsecond, Some("UTC".into()))
            }
            _ => leaf.clone(),
        },
    };
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}

fn sql_fields(fields: &Fields) -> Result<Schema> {
    fields.iter().map(|field| Ok(Field::new(field.name().as_str(), sql_type(field)?, true))).collect()
}

fn sql_type(field: &FieldRef) -> Result<DataType> {
    Ok(match field.data_type() {
        Arrow::Null => DataType::Null,
        Arrow::Boolean => DataType::Boolean,
        Arrow::Int8 => DataType::Byte,
        Arrow::Int16 | Arrow::UInt8 => DataType::Short,
        Arrow::Int32 | Arrow::UInt16 => DataType::Int,
        Arrow::Int64 | Arrow::UInt32 => DataType::Long,
        Arrow::UInt64 => DataType::Decimal(DecimalType::bounded(20, 0)),
        Arrow::Float32 => DataType::Float,
        Arrow::Float64 => DataType::Double,
        Arrow::Decimal128(precision, scale) => {
            DataType::Decimal(DecimalType::new((*precision).into(), *scale as u32)?)
        }
        Arrow::Utf8View => DataType::String,
        Arrow::BinaryView | Arrow::FixedSizeBinary(_) => DataType::Binary,
        Arrow::Date32 => DataType::Date,
        Arrow::Timestamp(_, Some(_)) => DataType::Timestamp,
        Arrow::Timestamp(_, None) => DataType::TimestampNtz,
        Arrow::List(element) => DataType::array(sql_type(element)?, true),
        Arrow::Map(entries, _) if let DataType::Struct(entry) = sql_type(entries)? => {
            DataType::map(entry[0].data_type.clone(), entry[1].data_type.clone(), true)
        }
        Arrow::Struct(fields) => DataType::Struct(sql_fields(fields)?),
        other => {
            let name = text::quote(field.name());
            return Err(Error::not_implemented(format!(
                "the Parquet type {other} of {name} (declare the other columns)"
            )));
        }
    })
}

/// Runs the decoder.
pub(super) fn decode<T, E: Display>(file: &DataFile, run: impl FnOnce() -> Result<T, E>) -> Result<T> {
    decoding("Parquet", file, run)
}

/// A file ends with its footer, the length of that, and four letters.
fn read_metadata(input: &Input, size: u64) -> Result<ParquetMetaData, ParquetError> {
    let end = size.saturating_sub(FOOTER_SIZE as u64);
    let tail = FooterTail::try_from(&*input.bytes_at(end, FOOTER_SIZE as u64)?)?;
    if tail.is_encrypted_footer() {
        return Err(ParquetError::NYI("it is encrypted".into()));
    }
    let length = tail.metadata_length() as u64;
    let footer = input.bytes_at(end.wrapping_sub(length), length)?;
    outline::check(&footer)?;
    ParquetMetaDataReader::decode_metadata(&footer)
}
