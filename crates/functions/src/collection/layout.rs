//! What can be read straight from the layout of a column of arrays or maps, without visiting their elements.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, Int32Array, MapArray};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls};
use catalyst_types::columnar::list_array;
use catalyst_types::{DataType, Dialect};

use crate::coerce::{type_nulls, void_array};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SIZE, &SIZE.synonym("cardinality"), &MAP_KEYS, &MAP_VALUES];

static SIZE: Function = Function::new(
    "size",
    &[Input::OneOf(&[Input::Array, Input::Map])],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| {
        let of_null = (!call.dialect.ansi).then_some(-1);
        Columnar::LENIENT.kernel(call, move |args, _| {
            let column = &args[0];
            let offsets =
                column.as_map_opt().map_or_else(|| column.as_list::<i32>().offsets(), MapArray::offsets);
            let size = |(row, length)| if column.is_null(row) { of_null } else { Some(length as i32) };
            Ok(Arc::new(offsets.lengths().enumerate().map(size).collect::<Int32Array>()))
        })
    }),
)
.coerced_by(|args, dialect| type_nulls(&[void_array()], args, dialect))
.with_nulls(Nulls::Handle(|args, dialect| dialect.ansi && args[0].is_nullable()))
.shown_as(|call| with_settings(!call.dialect.ansi, call))
.doc(
    "How many elements or entries there are. Outside ANSI mode, a NULL has -1.",
    "size(array(4, NULL))",
    "2",
);

static MAP_KEYS: Function = Function::new(
    "map_keys",
    &[Input::Map],
    |args| Ok(DataType::array(entry_types(args[0].data_type()).0.clone(), true)),
    Body::Scalar(|call| as_arrays(call, MapArray::keys)),
)
.coerced_by(null_as_map)
.doc("A map's keys.", "map_keys(map('tea', 2, 'cake', 3))", r#"["tea","cake"]"#);

static MAP_VALUES: Function = Function::new(
    "map_values",
    &[Input::Map],
    |args| Ok(DataType::array(entry_types(args[0].data_type()).1.clone(), true)),
    Body::Scalar(|call| as_arrays(call, MapArray::values)),
)
.coerced_by(null_as_map)
.doc("A map's values.", "map_values(map('tea', 2, 'cake', 3))", "[2,3]");

fn null_as_map(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    type_nulls(&[DataType::map(DataType::Null, DataType::Null, true)], args, dialect)
}

/// The types of a map type's keys and values.
pub(super) fn entry_types(map: &DataType) -> (&DataType, &DataType) {
    if let DataType::Map(map) = map { (&map.key, &map.value) } else { (&DataType::Null, &DataType::Null) }
}

fn as_arrays(call: &Binding, half: fn(&MapArray) -> &ArrayRef) -> Bound {
    Columnar::STRICT.kernel(call, move |args, _| {
        let maps = args[0].as_map();
        Ok(list_array(maps.offsets().clone(), half(maps).clone(), maps.nulls().cloned()))
    })
}
