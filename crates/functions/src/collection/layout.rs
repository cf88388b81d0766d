//! What can be read straight from the layout of a column of arrays or maps, without visiting their elements.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, Int32Array, MapArray};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls};
use catalyst_types::columnar::{list_array, struct_array};
use catalyst_types::{DataType, Dialect, Field, Schema, Switch};

use super::typing::{as_array, entry_types, nulls_as_arrays};
use crate::coerce::with_typed_nulls;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&SIZE, &SIZE.synonym("cardinality"), &ARRAY_SIZE, &MAP_KEYS, &MAP_VALUES, &MAP_ENTRIES];

static SIZE: Function = Function::new(
    "size",
    &[Input::OneOf(&[Input::Array, Input::Map])],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| {
        let of_null = null_has_size(call.dialect).then_some(-1);
        Columnar::LENIENT.kernel(call, move |args, _| {
            let column = &args[0];
            let offsets =
                column.as_map_opt().map_or_else(|| column.as_list::<i32>().offsets(), MapArray::offsets);
            let size = |(row, length)| if column.is_null(row) { of_null } else { Some(length as i32) };
            Ok(Arc::new(offsets.lengths().enumerate().map(size).collect::<Int32Array>()))
        })
    }),
)
.coerced_by(nulls_as_arrays)
.with_nulls(Nulls::Handle(|args, dialect| !null_has_size(dialect) && args[0].is_nullable()))
.shown_as(|call| with_settings(null_has_size(call.dialect), call))
.doc(
    "How many elements or entries there are. Outside ANSI mode, a NULL has -1.",
    "size(array(4, NULL))",
    "2",
);

fn null_has_size(dialect: Dialect) -> bool {
    !dialect.ansi && !dialect.has(Switch::SizeOfNullIsNull)
}

static ARRAY_SIZE: Function = Function::new(
    "array_size",
    &[Input::Array],
    decided_later,
    Body::Replaced(|args, dialect| match ARRAY_SIZE.signature.check(args) {
        Ok(_) => SIZE.call(args.to_vec(), dialect.with(Switch::SizeOfNullIsNull)),
        Err(_) => refused(&ARRAY_SIZE, args, dialect),
    }),
)
.coerced_by(|args, dialect| vec![as_array(&args[0], dialect)])
.doc(
    "How many elements an array has. It is NULL for a NULL in either mode.",
    "array_size(array(4, NULL))",
    "2",
);

pub(super) static MAP_KEYS: Function = Function::new(
    "map_keys",
    &[Input::Map],
    |args| Ok(DataType::array(entry_types(args[0].data_type()).0.clone(), true)),
    Body::Scalar(|call| as_arrays(call, |maps| maps.keys().clone())),
)
.coerced_by(null_as_map)
.doc("A map's keys.", "map_keys(map('tea', 2, 'cake', 3))", r#"["tea","cake"]"#);

static MAP_VALUES: Function = Function::new(
    "map_values",
    &[Input::Map],
    |args| Ok(DataType::array(entry_types(args[0].data_type()).1.clone(), true)),
    Body::Scalar(|call| as_arrays(call, |maps| maps.values().clone())),
)
.coerced_by(null_as_map)
.doc("A map's values.", "map_values(map('tea', 2, 'cake', 3))", "[2,3]");

static MAP_ENTRIES: Function = Function::new(
    "map_entries",
    &[Input::Map],
    |args| Ok(DataType::array(DataType::Struct(entry_fields(args[0].data_type())), false)),
    Body::Scalar(|call| {
        let fields = entry_fields(call.input(0));
        as_arrays(call, move |maps| {
            struct_array(&fields, maps.entries().columns().to_vec(), None, maps.keys().len())
        })
    }),
)
.coerced_by(null_as_map)
.doc("A map's entries, as structs.", "map_entries(map('tea', 2))", r#"[{"key":"tea","value":2}]"#);

fn entry_fields(map: &DataType) -> Schema {
    let (key, value) = entry_types(map);
    let nullable = matches!(map, DataType::Map(map) if map.value_contains_null);
    [Field::new("key", key.clone(), false), Field::new("value", value.clone(), nullable)].into()
}

fn null_as_map(args: &[Expr], _: Dialect) -> Vec<Expr> {
    with_typed_nulls(&[DataType::map(DataType::Null, DataType::Null, true)], args)
}

fn as_arrays(call: &Binding, elements: impl Fn(&MapArray) -> ArrayRef + Send + Sync + 'static) -> Bound {
    Columnar::STRICT.kernel(call, move |args, _| {
        let maps = args[0].as_map();
        Ok(list_array(maps.offsets().clone(), elements(maps), maps.nulls().cloned()))
    })
}
