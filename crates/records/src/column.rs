//! A column that is about to be written as text.
//!
//! Text goes out a row at a time. Each array is downcast once for the batch, so a field costs one `match`.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, BinaryViewArray, BooleanArray, StringViewArray};
use arrow_buffer::NullBuffer;
use base64::prelude::{BASE64_STANDARD, Engine};
use catalyst_types::text::{
    write_date, write_decimal, write_double, write_float, write_integer, write_timestamp,
};
use catalyst_types::time::CalendarInterval;
use catalyst_types::{Batch, DataType, Decimal, IntervalRange, Schema, TimeZone};

/// An array, downcast to its type.
pub struct Column<'a> {
    nulls: Option<NullBuffer>,
    /// The slot of a NULL holds anything.
    pub cells: Cells<'a>,
}

/// The values of a [`Column`], by their type.
pub enum Cells<'a> {
    /// A `VOID` column, which stores nothing.
    Null,
    /// One bit for each value.
    Boolean(&'a BooleanArray),
    /// `TINYINT`s.
    Byte(&'a [i8]),
    /// `SMALLINT`s.
    Short(&'a [i16]),
    /// `INT`s.
    Int(&'a [i32]),
    /// `BIGINT`s.
    Long(&'a [i64]),
    /// `FLOAT`s.
    Float(&'a [f32]),
    /// `DOUBLE`s.
    Double(&'a [f64]),
    /// Unscaled values, and their scale.
    Decimal(&'a [i128], u8),
    /// UTF-8 text.
    String(&'a StringViewArray),
    /// Any bytes.
    Binary(&'a BinaryViewArray),
    /// Days since 1970-01-01.
    Date(&'a [i32]),
    /// Microseconds since 1970-01-01 00:00:00 UTC.
    Timestamp(&'a [i64]),
    /// Microseconds since 1970-01-01 00:00:00 on the same wall clock.
    TimestampNtz(&'a [i64]),
    /// Year-month intervals, and the units that they are written in.
    Months(&'a [i32], IntervalRange),
    /// Day-time intervals, and the units that they are written in.
    Micros(&'a [i64], IntervalRange),
    /// Intervals with no units.
    Calendar(&'a [IntervalMonthDayNano]),
    /// Where each row's elements are, and the elements of all rows.
    Array(Offsets<'a>, Box<Column<'a>>),
    /// Where each row's entries are, and the keys and the values of all rows.
    Map(Offsets<'a>, Box<[Column<'a>; 2]>),
    /// The fields, and a column for each.
    Struct(&'a Schema, Vec<Column<'a>>),
}

/// Which items belong to each array or map.
pub struct Offsets<'a>(&'a [i32]);

impl Offsets<'_> {
    /// Where the items of `row` are in the column of all items.
    #[inline]
    pub fn items(&self, row: usize) -> Range<usize> {
        self.0[row] as usize..self.0[row + 1] as usize
    }
}

impl<'a> Column<'a> {
    /// Each column of a batch.
    pub fn of_batch(batch: &'a Batch, schema: &'a Schema) -> Vec<Column<'a>> {
        Column::of_fields(&batch.columns, schema)
    }

    fn of_fields(arrays: &'a [ArrayRef], schema: &'a Schema) -> Vec<Column<'a>> {
        arrays.iter().zip(schema.iter()).map(|(array, field)| Column::new(array, &field.data_type)).collect()
    }

    /// `array` must hold `data_type`.
    pub fn new(array: &'a ArrayRef, data_type: &'a DataType) -> Column<'a> {
        fn values<T: ArrowPrimitiveType>(array: &ArrayRef) -> &[T::Native] {
            array.as_primitive::<T>().values()
        }
        let cells = match data_type {
            DataType::Null => Cells::Null,
            DataType::Boolean => Cells::Boolean(array.as_boolean()),
            DataType::Byte => Cells::Byte(values::<Int8Type>(array)),
            DataType::Short => Cells::Short(values::<Int16Type>(array)),
            DataType::Int => Cells::Int(values::<Int32Type>(array)),
            DataType::Long => Cells::Long(values::<Int64Type>(array)),
            DataType::Float => Cells::Float(values::<Float32Type>(array)),
            DataType::Double => Cells::Double(values::<Float64Type>(array)),
            DataType::Decimal(decimal) => Cells::Decimal(values::<Decimal128Type>(array), decimal.scale),
            DataType::String => Cells::String(array.as_string_view()),
            DataType::Binary => Cells::Binary(array.as_binary_view()),
            DataType::Date => Cells::Date(values::<Date32Type>(array)),
            DataType::Timestamp => Cells::Timestamp(values::<TimestampMicrosecondType>(array)),
            DataType::TimestampNtz => Cells::TimestampNtz(values::<TimestampMicrosecondType>(array)),
            DataType::YearMonthInterval(range) => {
                Cells::Months(values::<IntervalYearMonthType>(array), *range)
            }
            DataType::DayTimeInterval(range) => {
                Cells::Micros(values::<DurationMicrosecondType>(array), *range)
            }
            DataType::CalendarInterval => Cells::Calendar(values::<IntervalMonthDayNanoType>(array)),
            DataType::Array(of) => {
                let list = array.as_list::<i32>();
                Cells::Array(Offsets(list.offsets()), Box::new(Column::new(list.values(), &of.element)))
            }
            DataType::Map(of) => {
                let map = array.as_map();
                let entries = [Column::new(map.keys(), &of.key), Column::new(map.values(), &of.value)];
                Cells::Map(Offsets(map.offsets()), Box::new(entries))
            }
            DataType::Struct(fields) => {
                Cells::Struct(fields, Column::of_fields(array.as_struct().columns(), fields))
            }
        };
        Column { nulls: array.logical_nulls().filter(|nulls| nulls.null_count() > 0), cells }
    }

    /// Whether the value is NULL.
    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }

    /// The value, if it is a string and not NULL.
    #[inline]
    pub fn string(&self, row: usize) -> Option<&'a str> {
        match self.cells {
            Cells::String(strings) if !self.is_null(row) => Some(strings.value(row)),
            _ => None,
        }
    }

    /// Appends a value that is neither NULL nor nested, as a cast to a string would, but binary in base 64.
    #[inline(always)]
    pub fn write_scalar(&self, out: &mut Vec<u8>, row: usize, zone: TimeZone) {
        match self.cells {
            Cells::Boolean(values) => {
                out.extend_from_slice(if values.value(row) { b"true" } else { b"false" })
            }
            Cells::Byte(values) => write_integer(out, values[row]),
            Cells::Short(values) => write_integer(out, values[row]),
            Cells::Int(values) => write_integer(out, values[row]),
            Cells::Long(values) => write_integer(out, values[row]),
            Cells::Float(values) => write_float(out, values[row]),
            Cells::Double(values) => write_double(out, values[row]),
            Cells::Decimal(values, scale) => write_decimal(out, Decimal { unscaled: values[row], scale }),
            Cells::String(values) => out.extend_from_slice(values.value(row).as_bytes()),
            Cells::Binary(values) => {
                out.extend_from_slice(BASE64_STANDARD.encode(values.value(row)).as_bytes())
            }
            Cells::Date(values) => write_date(out, values[row]),
            Cells::Timestamp(values) => write_timestamp(out, zone.to_local(values[row])),
            Cells::TimestampNtz(values) => write_timestamp(out, values[row]),
            Cells::Months(values, range) => {
                out.extend_from_slice(range.literal(values[row].into()).as_bytes())
            }
            Cells::Micros(values, range) => out.extend_from_slice(range.literal(values[row]).as_bytes()),
            Cells::Calendar(values) => {
                let (months, days, micros) = IntervalMonthDayNanoType::to_parts(values[row]);
                out.extend(CalendarInterval { months, days, micros }.to_string().bytes())
            }
            Cells::Null | Cells::Array(..) | Cells::Map(..) | Cells::Struct(..) => {
                unreachable!("each format writes NULLs and nested values in its own way")
            }
        }
    }
}
