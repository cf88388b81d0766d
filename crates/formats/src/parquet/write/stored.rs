//! The types that columns are stored as.
//!
//! Spark stores a count of months as a plain integer, where Arrow would use Parquet's own interval type.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, IntervalYearMonthType};
use catalyst_types::columnar::{list_array, map_array, struct_array};
use catalyst_types::{DataType, Field, Schema};

pub fn stored_fields(fields: &Schema) -> Schema {
    fields.iter().map(|field| Field::new(field.name.clone(), stored_type(&field.data_type), true)).collect()
}

fn stored_type(data_type: &DataType) -> DataType {
    match data_type {
        DataType::YearMonthInterval(_) => DataType::Int,
        DataType::Array(array) => DataType::array(stored_type(&array.element), true),
        DataType::Map(map) => DataType::map(stored_type(&map.key), stored_type(&map.value), true),
        DataType::Struct(fields) => DataType::Struct(stored_fields(fields)),
        other => other.clone(),
    }
}

pub fn store_all(arrays: &[ArrayRef], stored: &Schema) -> Vec<ArrayRef> {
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
