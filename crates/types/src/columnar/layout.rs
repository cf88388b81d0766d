//! Which Arrow type holds each SQL type, and how nested arrays are put together.
//!
//! Everything inside a nested type is declared nullable, so that arrays whose SQL types differ only in
//! nullability can be mixed freely.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ListArray, MapArray, StructArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType as Arrow, Field as ArrowField, FieldRef, Fields, IntervalUnit, TimeUnit};

use crate::{DataType, Field};

/// The Arrow type of a column of `data_type`. Text and binary use views, which filter and gather without
/// copying their bytes.
pub fn arrow_type(data_type: &DataType) -> Arrow {
    match data_type {
        DataType::Null => Arrow::Null,
        DataType::Boolean => Arrow::Boolean,
        DataType::Byte => Arrow::Int8,
        DataType::Short => Arrow::Int16,
        DataType::Int => Arrow::Int32,
        DataType::Long => Arrow::Int64,
        DataType::Float => Arrow::Float32,
        DataType::Double => Arrow::Float64,
        DataType::Decimal(decimal) => Arrow::Decimal128(decimal.precision, decimal.scale as i8),
        DataType::String => Arrow::Utf8View,
        DataType::Binary => Arrow::BinaryView,
        DataType::Date => Arrow::Date32,
        DataType::Timestamp => Arrow::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
        DataType::TimestampNtz => Arrow::Timestamp(TimeUnit::Microsecond, None),
        DataType::YearMonthInterval(_) => Arrow::Interval(IntervalUnit::YearMonth),
        DataType::DayTimeInterval(_) => Arrow::Duration(TimeUnit::Microsecond),
        // Its third part counts microseconds here, since nanoseconds would cut its range short.
        DataType::CalendarInterval => Arrow::Interval(IntervalUnit::MonthDayNano),
        DataType::Array(array) => Arrow::List(element_field(arrow_type(&array.element))),
        DataType::Map(map) => {
            Arrow::Map(entries_field(entry_fields(arrow_type(&map.key), arrow_type(&map.value))), false)
        }
        DataType::Struct(fields) => Arrow::Struct(struct_fields(fields)),
    }
}

fn element_field(element: Arrow) -> FieldRef {
    Arc::new(ArrowField::new("element", element, true))
}

fn entry_fields(key: Arrow, value: Arrow) -> Fields {
    vec![ArrowField::new("key", key, false), ArrowField::new("value", value, true)].into()
}

fn entries_field(entry: Fields) -> FieldRef {
    Arc::new(ArrowField::new("key_value", Arrow::Struct(entry), false))
}

fn struct_fields(fields: &[Field]) -> Fields {
    fields.iter().map(|field| ArrowField::new(&*field.name, arrow_type(&field.data_type), true)).collect()
}

/// A column of arrays: row `i` holds `elements[offsets[i]..offsets[i + 1]]`.
pub fn list_array(offsets: OffsetBuffer<i32>, elements: ArrayRef, nulls: Option<NullBuffer>) -> ArrayRef {
    Arc::new(ListArray::new(element_field(elements.data_type().clone()), offsets, elements, nulls))
}

/// A column of maps, laid out like [`list_array`]. No key may be NULL.
pub fn map_array(
    offsets: OffsetBuffer<i32>,
    keys: ArrayRef,
    values: ArrayRef,
    nulls: Option<NullBuffer>,
) -> ArrayRef {
    let fields = entry_fields(keys.data_type().clone(), values.data_type().clone());
    let entries = StructArray::new(fields.clone(), vec![keys, values], None);
    Arc::new(MapArray::new(entries_field(fields), offsets, entries, nulls, false))
}

/// A column of `rows` structs, from one column for each field.
pub fn struct_array(
    fields: &[Field],
    columns: Vec<ArrayRef>,
    nulls: Option<NullBuffer>,
    rows: usize,
) -> ArrayRef {
    let array = StructArray::try_new_with_length(struct_fields(fields), columns, nulls, rows);
    Arc::new(array.expect("the columns have their fields' types"))
}

/// Gives the structs inside `array` the field names of `data_type`, which has the same structure. The inputs of
/// a `UNION` need this, since their fields are matched by position.
pub fn rename_fields(array: &ArrayRef, data_type: &DataType) -> ArrayRef {
    let nulls = || array.nulls().cloned();
    match data_type {
        DataType::Array(of) => {
            let list = array.as_list::<i32>();
            list_array(list.offsets().clone(), rename_fields(list.values(), &of.element), nulls())
        }
        DataType::Map(of) => {
            let map = array.as_map();
            map_array(
                map.offsets().clone(),
                rename_fields(map.keys(), &of.key),
                rename_fields(map.values(), &of.value),
                nulls(),
            )
        }
        DataType::Struct(fields) => {
            let columns = array.as_struct().columns().iter().zip(fields.iter());
            let columns = columns.map(|(column, field)| rename_fields(column, &field.data_type));
            struct_array(fields, columns.collect(), nulls(), array.len())
        }
        _ => array.clone(),
    }
}
