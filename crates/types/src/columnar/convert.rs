//! Moving single values into and out of arrays.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, BinaryViewArray, BooleanArray, NullArray, PrimitiveArray, StringViewArray,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType as Arrow, IntervalUnit};

use super::{arrow_type, list_array, map_array, struct_array};
use crate::time::CalendarInterval;
use crate::{DataType, Decimal, Value};

/// The value in one row of a column.
pub fn value_at(array: &dyn Array, row: usize) -> Value {
    fn at<T: ArrowPrimitiveType>(array: &dyn Array, row: usize) -> T::Native {
        array.as_primitive::<T>().value(row)
    }
    let range = |offsets: &[i32]| offsets[row] as usize..offsets[row + 1] as usize;
    if array.is_null(row) {
        return Value::Null;
    }
    match array.data_type() {
        Arrow::Null => Value::Null,
        Arrow::Boolean => array.as_boolean().value(row).into(),
        Arrow::Int8 => at::<Int8Type>(array, row).into(),
        Arrow::Int16 => at::<Int16Type>(array, row).into(),
        Arrow::Int32 => at::<Int32Type>(array, row).into(),
        Arrow::Int64 => at::<Int64Type>(array, row).into(),
        Arrow::Float32 => at::<Float32Type>(array, row).into(),
        Arrow::Float64 => at::<Float64Type>(array, row).into(),
        Arrow::Decimal128(_, scale) => {
            Decimal { unscaled: at::<Decimal128Type>(array, row), scale: *scale as u8 }.into()
        }
        Arrow::Utf8View => array.as_string_view().value(row).into(),
        Arrow::BinaryView => array.as_binary_view().value(row).into(),
        Arrow::Date32 => Value::Date(at::<Date32Type>(array, row)),
        Arrow::Timestamp(_, Some(_)) => Value::Timestamp(at::<TimestampMicrosecondType>(array, row)),
        Arrow::Timestamp(_, None) => Value::TimestampNtz(at::<TimestampMicrosecondType>(array, row)),
        Arrow::Interval(IntervalUnit::MonthDayNano) => {
            let (months, days, micros) =
                IntervalMonthDayNanoType::to_parts(at::<IntervalMonthDayNanoType>(array, row));
            Value::CalendarInterval(CalendarInterval { months, days, micros })
        }
        Arrow::Interval(_) => Value::YearMonthInterval(at::<IntervalYearMonthType>(array, row)),
        Arrow::Duration(_) => Value::DayTimeInterval(at::<DurationMicrosecondType>(array, row)),
        Arrow::List(_) => {
            let list = array.as_list::<i32>();
            Value::Array(range(list.offsets()).map(|index| value_at(list.values(), index)).collect())
        }
        Arrow::Map(..) => {
            let map = array.as_map();
            Value::Map(
                range(map.offsets())
                    .map(|index| (value_at(map.keys(), index), value_at(map.values(), index)))
                    .collect(),
            )
        }
        Arrow::Struct(_) => {
            Value::Struct(array.as_struct().columns().iter().map(|field| value_at(field, row)).collect())
        }
        other => unreachable!("no SQL type is held as {other}"),
    }
}

/// A column of `values`, each of which is NULL or has the type `data_type`.
pub fn array_of(values: &[&Value], data_type: &DataType) -> ArrayRef {
    // The contents of each value that matches the pattern, and `None` for each NULL.
    macro_rules! each {
        ($pattern:pat => $contents:expr) => {
            values.iter().map(|value| match value {
                $pattern => Some($contents),
                Value::Null => None,
                other => unreachable!("{other:?} is not of type {data_type}"),
            })
        };
    }
    macro_rules! primitive {
        ($arrow:ty, $pattern:pat => $contents:expr) => {
            Arc::new(PrimitiveArray::<$arrow>::from_iter(each!($pattern => $contents)).with_data_type(arrow_type(data_type)))
        };
    }
    let nulls = || Some(values.iter().map(|value| !value.is_null()).collect::<NullBuffer>());
    match data_type {
        DataType::Null => Arc::new(NullArray::new(values.len())),
        DataType::Boolean => Arc::new(BooleanArray::from_iter(each!(Value::Boolean(v) => *v))),
        DataType::Byte => primitive!(Int8Type, Value::Byte(v) => *v),
        DataType::Short => primitive!(Int16Type, Value::Short(v) => *v),
        DataType::Int => primitive!(Int32Type, Value::Int(v) => *v),
        DataType::Long => primitive!(Int64Type, Value::Long(v) => *v),
        DataType::Float => primitive!(Float32Type, Value::Float(v) => *v),
        DataType::Double => primitive!(Float64Type, Value::Double(v) => *v),
        DataType::Decimal(_) => primitive!(Decimal128Type, Value::Decimal(v) => v.unscaled),
        DataType::Date => primitive!(Date32Type, Value::Date(v) => *v),
        DataType::Timestamp => primitive!(TimestampMicrosecondType, Value::Timestamp(v) => *v),
        DataType::TimestampNtz => primitive!(TimestampMicrosecondType, Value::TimestampNtz(v) => *v),
        DataType::YearMonthInterval(_) => {
            primitive!(IntervalYearMonthType, Value::YearMonthInterval(v) => *v)
        }
        DataType::DayTimeInterval(_) => primitive!(DurationMicrosecondType, Value::DayTimeInterval(v) => *v),
        DataType::CalendarInterval => {
            primitive!(IntervalMonthDayNanoType, Value::CalendarInterval(v) => IntervalMonthDayNano::new(v.months, v.days, v.micros))
        }
        DataType::String => Arc::new(StringViewArray::from_iter(each!(Value::String(v) => &**v))),
        DataType::Binary => Arc::new(BinaryViewArray::from_iter(each!(Value::Binary(v) => &**v))),
        DataType::Array(array) => {
            let (offsets, elements) = flatten(each!(Value::Array(v) => &**v));
            list_array(offsets, array_of(&elements, &array.element), nulls())
        }
        DataType::Map(map) => {
            let (offsets, entries) = flatten(each!(Value::Map(v) => &**v));
            let (keys, items): (Vec<_>, Vec<_>) =
                entries.into_iter().map(|(key, value)| (key, value)).unzip();
            map_array(offsets, array_of(&keys, &map.key), array_of(&items, &map.value), nulls())
        }
        DataType::Struct(fields) => {
            let column = |index: usize| {
                let field: Vec<_> =
                    each!(Value::Struct(v) => &v[index]).map(|value| value.unwrap_or(&Value::Null)).collect();
                array_of(&field, &fields[index].data_type)
            };
            struct_array(fields, (0..fields.len()).map(column).collect(), nulls(), values.len())
        }
    }
}

fn flatten<'a, T>(lists: impl Iterator<Item = Option<&'a [T]>> + Clone) -> (OffsetBuffer<i32>, Vec<&'a T>) {
    let offsets = OffsetBuffer::from_lengths(lists.clone().map(|list| list.map_or(0, <[T]>::len)));
    (offsets, lists.flatten().flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Field;

    #[test]
    fn nested_values_survive_a_round_trip() {
        let record = DataType::Struct(
            [Field::new("at", DataType::Timestamp, true), Field::new("none", DataType::Null, true)].into(),
        );
        let data_type = DataType::map(DataType::String, DataType::array(record, true), true);
        let records =
            Value::Array([Value::Struct([Value::Timestamp(7), Value::Null].into()), Value::Null].into());
        let values = [&Value::Null, &Value::Map([("a".into(), records), ("b".into(), Value::Null)].into())];
        let array = array_of(&values, &data_type);
        assert_eq!(array.data_type(), &arrow_type(&data_type));
        assert_eq!([&value_at(&array, 0), &value_at(&array.slice(1, 1), 0)], values);
    }
}
