//! Turns a column as the file has it into the column that the table declares.
//!
//! Fields are matched by name, and those that the file lacks are NULL. A type may change only if no value
//! does.

use std::fmt::{self, Display};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, BinaryViewArray, PrimitiveArray, new_null_array};
use arrow_schema::{DataType as Arrow, Fields, TimeUnit};
use catalyst_storage::Location;
use catalyst_types::columnar::{arrow_type, list_array, map_array, struct_array};
use catalyst_types::time::MICROS_PER_DAY;
use catalyst_types::{DataType, Decimal, DecimalType, Error};

use crate::calendar::Calendar;

/// Why a column cannot be read.
pub(super) enum Mismatch {
    Type(Arrow, DataType),
    Value(DataType),
    Ambiguous(String),
    Julian,
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Mismatch::Type(found, wanted) => write!(f, "holds {found}, which cannot be read as {}", wanted.sql()),
            Mismatch::Value(wanted) => write!(f, "holds a value that does not fit {}", wanted.sql()),
            Mismatch::Ambiguous(name) => write!(f, "is ambiguous: several names differ from {name} only in letter case"),
            Mismatch::Julian => f.write_str(
                "holds a date before 1582 or a timestamp before 1900, and its calendar is unknown. Set the option \
                 datetimeRebaseMode, or int96RebaseMode, to 'LEGACY' (Hive's) or 'CORRECTED' (today's)",
            ),
        }
    }
}

impl Mismatch {
    /// The error for a column of a Parquet file.
    pub fn error(self, column: &str, file: &Location) -> Error {
        let message = format!("Could not read {file}: the column {column} {self}.");
        Error::new("FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", message)
    }
}

/// The position of the field called `name`, in any letter case.
pub(super) fn find_field(fields: &Fields, name: &str) -> Result<Option<usize>, Mismatch> {
    find_name(fields.iter().map(|field| field.name().as_str()), name)
}

/// The position of `name`, in any letter case.
pub(super) fn find_name<'a>(
    names: impl Iterator<Item = &'a str>,
    name: &str,
) -> Result<Option<usize>, Mismatch> {
    let is_same = |other: &str| {
        other.eq_ignore_ascii_case(name) || (!name.is_ascii() && other.to_lowercase() == name.to_lowercase())
    };
    let mut found = names.enumerate().filter(|(_, other)| is_same(other)).map(|(position, _)| position);
    match (found.next(), found.next()) {
        (first, None) => Ok(first),
        _ => Err(Mismatch::Ambiguous(name.into())),
    }
}

pub(super) fn conform(array: &ArrayRef, to: &DataType, calendar: Calendar) -> Result<ArrayRef, Mismatch> {
    let (nulls, inner) = (array.nulls().cloned(), |array, to| conform(array, to, calendar));
    let all_null = |to| new_null_array(&arrow_type(to), array.len());
    Ok(match (array.data_type(), to) {
        (Arrow::Null, _) => all_null(to),
        (Arrow::List(_), DataType::Array(of)) => {
            let list = array.as_list::<i32>();
            list_array(list.offsets().clone(), inner(list.values(), &of.element)?, nulls)
        }
        (Arrow::Map(..), DataType::Map(of)) if array.as_map().keys().logical_null_count() == 0 => {
            let map = array.as_map();
            map_array(
                map.offsets().clone(),
                inner(map.keys(), &of.key)?,
                inner(map.values(), &of.value)?,
                nulls,
            )
        }
        (Arrow::Struct(found), DataType::Struct(fields)) => {
            let columns = fields.iter().map(|field| match find_field(found, &field.name)? {
                Some(index) => inner(array.as_struct().column(index), &field.data_type),
                None => Ok(all_null(&field.data_type)),
            });
            struct_array(fields, columns.collect::<Result<_, _>>()?, nulls, array.len())
        }
        // A date is rebased before it can become a timestamp.
        (Arrow::Date32, _) => conform_scalar(&calendar.rebase(array.clone()).ok_or(Mismatch::Julian)?, to)?,
        _ => calendar.rebase(conform_scalar(array, to)?).ok_or(Mismatch::Julian)?,
    })
}

fn conform_scalar(array: &ArrayRef, to: &DataType) -> Result<ArrayRef, Mismatch> {
    use DataType::*;
    let (from, target) = (array.data_type(), arrow_type(to));
    // Applies a function that may fail to each value, taking the array as `$from` and giving one of `$to`.
    macro_rules! map {
        ($array:expr, $from:ty => $to:ty, $convert:expr) => {{
            let converted: PrimitiveArray<$to> = $array
                .as_primitive::<$from>()
                .try_unary(|value| $convert(value).ok_or(()))
                .map_err(|()| Mismatch::Value(to.clone()))?;
            Arc::new(converted.with_data_type(target))
        }};
    }
    Ok(match (from, to) {
        _ if *from == target => array.clone(),
        (Arrow::Utf8View, Binary) => Arc::new(array.as_string_view().clone().to_binary_view()),
        (Arrow::BinaryView, String) => {
            Arc::new(array.as_binary_view().clone().to_string_view().map_err(|_| Mismatch::Value(String))?)
        }
        (Arrow::FixedSizeBinary(_), Binary) => {
            Arc::new(BinaryViewArray::from_iter(array.as_fixed_size_binary()))
        }
        (Arrow::Float32, Double) => map!(array, Float32Type => Float64Type, |value| Some(f64::from(value))),
        (Arrow::Int32, YearMonthInterval(_)) => map!(array, Int32Type => IntervalYearMonthType, Some),
        (Arrow::Int64, DayTimeInterval(_)) => map!(array, Int64Type => DurationMicrosecondType, Some),
        (Arrow::Date32, TimestampNtz) => {
            map!(array, Date32Type => TimestampMicrosecondType, |days| {
                i64::from(days).checked_mul(MICROS_PER_DAY)
            })
        }
        (Arrow::Timestamp(TimeUnit::Millisecond, _), Timestamp | TimestampNtz) => {
            map!(array, TimestampMillisecondType => TimestampMicrosecondType, |millis: i64| {
                millis.checked_mul(1000)
            })
        }
        (Arrow::Timestamp(TimeUnit::Microsecond, _), Timestamp | TimestampNtz) => {
            map!(array, TimestampMicrosecondType => TimestampMicrosecondType, Some)
        }
        // Dropping the last digits would make different values equal.
        (Arrow::Timestamp(TimeUnit::Nanosecond, _), Timestamp | TimestampNtz) => {
            map!(array, TimestampNanosecondType => TimestampMicrosecondType, |nanos: i64| {
                (nanos % 1000 == 0).then_some(nanos / 1000)
            })
        }
        (Arrow::Decimal128(_, scale), Decimal(decimal)) if decimal.scale as i8 >= *scale => {
            map!(array, Decimal128Type => Decimal128Type, |unscaled| {
                rescale(unscaled, *scale as u8, *decimal)
            })
        }
        (_, Byte | Short | Int | Long | Double | Decimal(_)) if let Some(wide) = whole_numbers(array) => {
            match to {
                Byte => map!(wide, Decimal128Type => Int8Type, |value| i8::try_from(value).ok()),
                Short => map!(wide, Decimal128Type => Int16Type, |value| i16::try_from(value).ok()),
                Int => map!(wide, Decimal128Type => Int32Type, |value| i32::try_from(value).ok()),
                Long => map!(wide, Decimal128Type => Int64Type, |value| i64::try_from(value).ok()),
                Decimal(decimal) => {
                    map!(wide, Decimal128Type => Decimal128Type, |value| rescale(value, 0, *decimal))
                }
                _ => {
                    map!(wide, Decimal128Type => Float64Type, |value| {
                        Some(value as f64).filter(|it| *it as i128 == value)
                    })
                }
            }
        }
        _ => return Err(Mismatch::Type(from.clone(), to.clone())),
    })
}

fn rescale(unscaled: i128, scale: u8, to: DecimalType) -> Option<i128> {
    to.fit(Decimal { unscaled, scale })
}

/// Integers of any width and sign, in 128 bits.
fn whole_numbers(array: &ArrayRef) -> Option<ArrayRef> {
    fn widen<T: ArrowPrimitiveType<Native: Into<i128>>>(array: &ArrayRef) -> Option<ArrayRef> {
        Some(Arc::new(array.as_primitive_opt::<T>()?.unary::<_, Decimal128Type>(Into::into)))
    }
    let signed = [widen::<Int8Type>, widen::<Int16Type>, widen::<Int32Type>, widen::<Int64Type>];
    let unsigned = [widen::<UInt8Type>, widen::<UInt16Type>, widen::<UInt32Type>, widen::<UInt64Type>];
    signed.iter().chain(&unsigned).find_map(|widen| widen(array))
}
