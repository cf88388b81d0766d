//! Making a map out of arrays, or out of other maps.

use arrow_array::cast::AsArray;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, widening};
use catalyst_types::{DataType, Result, bail};

use super::element::element_type;
use super::lists::Lists;
use super::map_builder::{MapBuilder, map_type};
use super::typing::{NULL_IF_ELEMENT_MAY_BE, holds_nulls, nulls_as_arrays};
use crate::coerce::{cast_all, no_casts};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&MAP_FROM_ARRAYS, &MAP_FROM_ENTRIES, &MAP_CONCAT];

static MAP_FROM_ARRAYS: Function = Function::new(
    "map_from_arrays",
    &[Input::Array, Input::Array],
    |args| {
        let (keys, values) = (args[0].data_type(), args[1].data_type());
        map_type(element_type(keys), element_type(values), holds_nulls(values))
    },
    Body::Scalar(|call| {
        let maps = MapBuilder::new(call.output, call.dialect);
        Columnar::STRICT.fallible().kernel(call, move |args, rows| {
            maps.build(&Lists::of(&args[0]), &Lists::of(&args[1]), &rows.without_nulls(args))
        })
    }),
)
.coerced_by(nulls_as_arrays)
.doc(
    "A map of an array's keys to another's values.",
    "map_from_arrays(array(1), array('one'))",
    r#"{1:"one"}"#,
);

static MAP_FROM_ENTRIES: Function =
    Function::new("map_from_entries", &[Input::Array], type_from_entries, Body::Scalar(bind_from_entries))
        .coerced_by(no_casts)
        .with_nulls(NULL_IF_ELEMENT_MAY_BE)
        .doc(
            "A map of an array of structs, each a key and a value. It is NULL if one of them is.",
            "map_from_entries(array(struct('tea', 2)))",
            r#"{"tea":2}"#,
        );

fn type_from_entries(args: &[Expr]) -> Result<DataType> {
    if let DataType::Struct(fields) = element_type(args[0].data_type())
        && let [key, value] = &fields[..]
    {
        return map_type(&key.data_type, &value.data_type, value.nullable);
    }
    let (name, found) = (args[0].column_name(), args[0].data_type().sql());
    bail!(
        "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
        "`map_from_entries` takes an array of structs with two fields, but \"{name}\" is \"{found}\"."
    )
}

fn bind_from_entries(call: &Binding) -> Bound {
    let maps = MapBuilder::new(call.output, call.dialect);
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let entries = Lists::of(&args[0]);
        let field = |index| Lists::new(&entries.offsets, entries.elements.as_struct().column(index));
        let rows = rows.without_nulls(args).narrowed(entries.rows_without_nulls().as_ref());
        maps.build(&field(0), &field(1), &rows)
    })
}

static MAP_CONCAT: Function = Function::new("map_concat", &[], concatenated_type, Body::Scalar(bind_concat))
    .repeating(&[Input::Any])
    .coerced_by(|args, dialect| {
        let types = args.iter().map(Expr::data_type);
        let are_maps = types.clone().all(|of| Input::Map.accepts(of));
        cast_all(widening::widest(types, dialect.ansi).filter(|_| are_maps), args, dialect)
    })
    .never_folded()
    .with_nulls(NULL_IF_ARGUMENT_IS)
    .doc(
        "A map of the entries of several.",
        "map_concat(map('cake', 3), map('tea', 2))",
        r#"{"cake":3,"tea":2}"#,
    );

fn concatenated_type(args: &[Expr]) -> Result<DataType> {
    if let Some(other) = args.iter().find(|arg| !Input::Map.accepts(arg.data_type())) {
        let (name, found) = (other.column_name(), other.data_type().sql());
        bail!(
            "DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES",
            "`map_concat` takes only maps, but \"{name}\" is \"{found}\"."
        );
    }
    match args {
        [] => Ok(DataType::map(DataType::String, DataType::String, true)),
        _ => Expr::common_type(args),
    }
}

fn bind_concat(call: &Binding) -> Bound {
    let maps = MapBuilder::new(call.output, call.dialect);
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let (keys, values): (Vec<_>, Vec<_>) = args.iter().map(Lists::of_map).unzip();
        let rows = rows.without_nulls(args);
        let keys = Lists::concatenated(&keys, &maps.key, &rows)?;
        maps.build(&keys, &Lists::concatenated(&values, &maps.value, &rows)?, &rows)
    })
}
