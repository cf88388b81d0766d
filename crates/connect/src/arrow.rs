//! Rows on the wire: Arrow's stream format, in Spark's layout of each type, which differs a little from the engine's.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{IntervalMonthDayNano, IntervalMonthDayNanoType, TimestampMicrosecondType};
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_buffer::OffsetBuffer;
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, DataType as Arrow, Field as ArrowField, Schema as ArrowSchema, TimeUnit};
use bytes::Bytes;
use catalyst_session::types::columnar::{arrow_type, list_array, map_array};
use catalyst_session::types::{
    Batch, DataType, DecimalType, Error, Field, IntervalRange, Result, Row, Schema, bail,
};

use crate::proto::invalid;

pub fn batch_of(rows: &[Row], schema: &[Field]) -> Batch {
    Batch::from_rows(rows, schema.iter().map(|field| &field.data_type))
}

/// A whole stream, with this one batch in it.
pub fn encode(batch: &Batch, schema: &[Field]) -> Result<Bytes> {
    let columns =
        batch.columns.iter().zip(schema).map(|(column, field)| convert(column, &field.data_type, &outgoing));
    let columns: Vec<_> = columns.collect::<Result<_>>()?;
    let field = |(field, column): (&Field, &ArrayRef)| {
        ArrowField::new(&*field.name, column.data_type().clone(), true)
    };
    let schema = Arc::new(ArrowSchema::new(Vec::from_iter(schema.iter().zip(&columns).map(field))));
    let mut writer = StreamWriter::try_new(Vec::new(), &schema)?;
    let rows = RecordBatchOptions::new().with_row_count(Some(batch.rows));
    writer.write(&RecordBatch::try_new_with_options(schema, columns, &rows)?)?;
    Ok(writer.into_inner()?.into())
}

/// The columns that a stream declares.
pub fn schema(stream: &[u8]) -> Result<Schema> {
    StreamReader::try_new(stream, None)
        .map_err(invalid)?
        .schema()
        .fields()
        .iter()
        .map(|own| field(own))
        .collect()
}

/// The batches of a stream, with the types of `schema`.
pub fn decode(stream: &[u8], schema: &[Field]) -> Result<Vec<Batch>> {
    let batch = |batch: Result<RecordBatch, ArrowError>| {
        let batch = batch.map_err(invalid)?;
        Ok(Batch::new(convert_fields(batch.columns(), schema, &incoming)?, batch.num_rows()))
    };
    StreamReader::try_new(stream, None).map_err(invalid)?.map(batch).collect()
}

/// Converts a column of a type that is not nested.
type Convert<'a> = &'a dyn Fn(&ArrayRef, &DataType) -> Result<ArrayRef>;

fn outgoing(column: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
    match data_type {
        DataType::String => Ok(cast(column, &Arrow::Utf8)?),
        DataType::Binary => Ok(cast(column, &Arrow::Binary)?),
        DataType::CalendarInterval => scale_time(column, |micros| micros.checked_mul(1000)),
        _ => Ok(column.clone()),
    }
}

fn incoming(column: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
    let as_type = |wanted| {
        cast_with_options(column, &wanted, &CastOptions { safe: false, ..Default::default() })
            .map_err(invalid)
    };
    match (data_type, column.data_type()) {
        (DataType::CalendarInterval, _) => {
            scale_time(&as_type(arrow_type(data_type))?, |nanos| Some(nanos / 1000))
        }
        // Only the unit may change. The zone is a label.
        (DataType::Timestamp | DataType::TimestampNtz, Arrow::Timestamp(_, zone)) => {
            let micros = as_type(Arrow::Timestamp(TimeUnit::Microsecond, zone.clone()))?;
            let zone = (*data_type == DataType::Timestamp).then_some("UTC");
            Ok(Arc::new(micros.as_primitive::<TimestampMicrosecondType>().clone().with_timezone_opt(zone)))
        }
        _ => as_type(arrow_type(data_type)),
    }
}

fn scale_time(intervals: &ArrayRef, scale: fn(i64) -> Option<i64>) -> Result<ArrayRef> {
    let scaled = |interval: IntervalMonthDayNano| match scale(interval.nanoseconds) {
        Some(nanoseconds) => Ok(IntervalMonthDayNano { nanoseconds, ..interval }),
        None => bail!(
            "CALENDAR_INTERVAL_ARROW_NANOS_OVERFLOW",
            "An interval has too many hours to be sent in nanoseconds."
        ),
    };
    Ok(Arc::new(
        intervals
            .as_primitive::<IntervalMonthDayNanoType>()
            .try_unary::<_, IntervalMonthDayNanoType, _>(scaled)?,
    ))
}

fn convert(column: &ArrayRef, data_type: &DataType, leaf: Convert) -> Result<ArrayRef> {
    let nulls = column.nulls().cloned();
    match data_type {
        DataType::Array(of) if let Some(list) = column.as_list_opt::<i32>() => {
            let (offsets, used) = used_by(list.offsets());
            Ok(list_array(offsets, convert(&used(list.values()), &of.element, leaf)?, nulls))
        }
        DataType::Map(of) if let Some(map) = column.as_map_opt() => {
            let (offsets, used) = used_by(map.offsets());
            let keys = convert(&used(map.keys()), &of.key, leaf)?;
            let values = convert(&used(map.values()), &of.value, leaf)?;
            Ok(map_array(offsets, keys, values, nulls))
        }
        DataType::Struct(fields) if let Some(records) = column.as_struct_opt() => {
            let columns = convert_fields(records.columns(), fields, leaf)?;
            let field =
                |(name, column): (String, &ArrayRef)| ArrowField::new(name, column.data_type().clone(), true);
            let fields = distinct_names(fields).zip(&columns).map(field).collect();
            Ok(Arc::new(arrow_array::StructArray::try_new_with_length(
                fields,
                columns,
                nulls,
                records.len(),
            )?))
        }
        _ => leaf(column, data_type),
    }
}

fn convert_fields(columns: &[ArrayRef], fields: &[Field], leaf: Convert) -> Result<Vec<ArrayRef>> {
    if columns.len() != fields.len() {
        return Err(invalid(format!(
            "The rows have {} fields, and their schema {}.",
            columns.len(),
            fields.len()
        )));
    }
    columns.iter().zip(fields).map(|(column, field)| convert(column, &field.data_type, leaf)).collect()
}

/// A slice of a column of lists still holds all the elements. This gives offsets from zero, and cuts those to match.
fn used_by(offsets: &OffsetBuffer<i32>) -> (OffsetBuffer<i32>, impl Fn(&ArrayRef) -> ArrayRef) {
    let (start, end) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
    (OffsetBuffer::from_lengths(offsets.lengths()), move |elements: &ArrayRef| {
        elements.slice(start, end - start)
    })
}

/// PySpark looks for two fields called `a` under `a_0` and `a_1`.
fn distinct_names(fields: &[Field]) -> impl Iterator<Item = String> {
    fields.iter().enumerate().map(|(at, Field { name, .. })| {
        let count = |among: &[Field]| among.iter().filter(|other| other.name == *name).count();
        if count(fields) == 1 { name.to_string() } else { format!("{name}_{}", count(&fields[..at])) }
    })
}

fn field(own: &ArrowField) -> Result<Field> {
    use DataType::*;
    let data_type = match own.data_type() {
        Arrow::Utf8 | Arrow::LargeUtf8 => String,
        Arrow::Binary | Arrow::LargeBinary => Binary,
        Arrow::Decimal128(precision, scale) => Decimal(DecimalType::new((*precision).into(), *scale as u32)?),
        Arrow::Timestamp(_, Some(_)) => Timestamp,
        Arrow::Timestamp(_, None) => TimestampNtz,
        Arrow::Duration(_) => IntervalRange::DAY_TO_SECOND.data_type(),
        Arrow::List(element) => DataType::array(field(element)?.data_type, element.is_nullable()),
        Arrow::Struct(fields) => Struct(fields.iter().map(|own| field(own)).collect::<Result<_>>()?),
        Arrow::Map(entries, _)
            if let Struct(entry) = field(entries)?.data_type
                && let [key, value] = &entry[..] =>
        {
            DataType::map(key.data_type.clone(), value.data_type.clone(), value.nullable)
        }
        other => {
            [Null, Boolean, Byte, Short, Int, Long, Float, Double, String, Binary, Date, CalendarInterval]
                .into_iter()
                .find(|plain| arrow_type(plain) == *other)
                .ok_or_else(|| Error::not_implemented(format!("the Arrow type {other}")))?
        }
    };
    Ok(Field::new(&**own.name(), data_type, own.is_nullable()))
}
