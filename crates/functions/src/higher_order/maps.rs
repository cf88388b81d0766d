//! A lambda for each entry of a map.

use catalyst_expressions::widening::{wider, wider_without_strings};
use catalyst_expressions::{Apply, Binding, CodegenFallback, Expr, Function, Input, RowLambda};
use catalyst_types::{DataType, Dialect, Field, Result, Value, bail};
use indexmap::IndexMap;

use super::{higher_order, null_as_condition};
use crate::collection::map_builder::{MapBuilder, map_type};
use crate::describe::*;
use crate::normalize::normalized;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&MAP_FILTER, &TRANSFORM_KEYS, &TRANSFORM_VALUES, &MAP_ZIP_WITH];

pub(super) static MAP_FILTER: Function = higher_order(
    "map_filter",
    &[Input::Map, BOOLEAN],
    &[key_and_value],
    same_as_first,
    Apply::Rows(|_, args, lambda| {
        let entries = map_entries(args, lambda, |key, value, verdict| {
            (verdict == Value::Boolean(true)).then(|| (key.clone(), value.clone()))
        })?;
        Ok(Value::Map(entries.into()))
    }),
)
.coerced_by(null_as_condition)
.marked(CodegenFallback)
.doc(
    "The entries that a lambda is true of.",
    "map_filter(map('tea', 2, 'cake', 5), (item, price) -> price < 3)",
    r#"{"tea":2}"#,
);

static TRANSFORM_KEYS: Function = higher_order(
    "transform_keys",
    &[Input::Map, Input::Any],
    &[key_and_value],
    |args| {
        let [_, value] = entry_of(&args[0]);
        map_type(args[1].data_type(), &value.data_type, value.nullable)
    },
    Apply::Rows(|call, args, lambda| {
        let entries = map_entries(args, lambda, |_, value, key| Some((key, value.clone())))?;
        MapBuilder::new(call.output, call.dialect).of_values(&entries)
    }),
)
.marked(CodegenFallback)
.doc(
    "Replaces each key by what a lambda makes of its entry.",
    "transform_keys(map('tea', 2), (item, price) -> upper(item))",
    r#"{"TEA":2}"#,
);

static TRANSFORM_VALUES: Function = higher_order(
    "transform_values",
    &[Input::Map, Input::Any],
    &[key_and_value],
    |args| Ok(map_of_results(key_type(&args[0]), &args[1])),
    Apply::Rows(|_, args, lambda| {
        Ok(Value::Map(map_entries(args, lambda, |key, _, value| Some((key.clone(), value)))?.into()))
    }),
)
.marked(CodegenFallback)
.doc(
    "Replaces each value by what a lambda makes of its entry.",
    "transform_values(map('tea', 2), (item, price) -> price * 100)",
    r#"{"tea":200}"#,
);

static MAP_ZIP_WITH: Function = higher_order(
    "map_zip_with",
    &[Input::Map, Input::Map, Input::Any],
    &[|args| {
        let key = shared_key_type(args).unwrap_or_else(|_| key_type(&args[0]));
        let values = args[..2].iter().map(|map| Field { nullable: true, ..entry_of(map)[1].clone() });
        [Field::new("key", key, false)].into_iter().chain(values).collect()
    }],
    |args| Ok(map_of_results(shared_key_type(args)?, &args[2])),
    Apply::Rows(zip_by_key),
)
.coerced_by(widen_keys)
.marked(CodegenFallback)
.doc(
    "Applies a lambda to each key of either map, and its two values. A missing value is NULL.",
    "map_zip_with(map('tea', 2), map('tea', 1, 'cake', 5), (item, a, b) -> nvl(a, 0) + b)",
    r#"{"cake":5,"tea":3}"#,
);

/// The parameters that take the keys and the values of `map`.
fn entry_of(map: &Expr) -> [Field; 2] {
    let (key, value, nullable) = match map.data_type() {
        DataType::Map(map) => (map.key.clone(), map.value.clone(), map.value_contains_null),
        _ => (DataType::Null, DataType::Null, true),
    };
    [Field::new("key", key, false), Field::new("value", value, nullable)]
}

fn key_and_value(args: &[Expr]) -> Vec<Field> {
    entry_of(&args[0]).into()
}

fn key_type(map: &Expr) -> DataType {
    let [key, _] = entry_of(map);
    key.data_type
}

fn map_of_results(key: DataType, lambda: &Expr) -> DataType {
    DataType::map(key, lambda.data_type().clone(), lambda.is_nullable())
}

/// The entries that `rebuild` makes from each key, its value, and the lambda's result for the two.
fn map_entries(
    args: &[Value],
    lambda: RowLambda,
    rebuild: fn(&Value, &Value, Value) -> Option<(Value, Value)>,
) -> Result<Vec<(Value, Value)>> {
    let [Value::Map(entries)] = args else { return Ok(Vec::new()) };
    let apply =
        |(key, value): &(Value, Value)| Ok(rebuild(key, value, lambda(&[key.clone(), value.clone()])?));
    entries.iter().map(apply).filter_map(Result::transpose).collect()
}

fn shared_key_type(args: &[Expr]) -> Result<DataType> {
    let (left, right) = (key_type(&args[0]), key_type(&args[1]));
    if !left.same_type(&right) {
        bail!(
            "DATATYPE_MISMATCH.MAP_ZIP_WITH_DIFF_TYPES",
            "The keys of the two maps must share a type, but they are \"{}\" and \"{}\".",
            left.sql(),
            right.sql()
        );
    }
    Ok(left.merge_nullability(&right))
}

/// Casts both maps to the wider of their key types. Only outside ANSI mode may that be a string.
fn widen_keys(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let widened = || {
        let meet = if dialect.ansi { wider_without_strings } else { wider };
        let key = meet(&key_type(&args[0]), &key_type(&args[1]), dialect.ansi)?;
        let widen = |map: &Expr| {
            let [_, value] = entry_of(map);
            let cast =
                map.cast_if_needed(&DataType::map(key.clone(), value.data_type, value.nullable), dialect);
            (Input::Map.accepts(map.data_type()) && cast.is_resolved()).then_some(cast)
        };
        Some(vec![widen(&args[0])?, widen(&args[1])?, args[2].clone()])
    };
    widened().unwrap_or_else(|| args.to_vec())
}

fn zip_by_key(_: &Binding, args: &[Value], lambda: RowLambda) -> Result<Value> {
    let [Value::Map(left), Value::Map(right)] = args else { return Ok(Value::Null) };
    let mut pairs: IndexMap<Value, (&Value, [Option<&Value>; 2])> = IndexMap::new();
    for (side, entries) in [left, right].into_iter().enumerate() {
        for (key, value) in entries.iter() {
            // A cast can make two keys of one map equal. Then the first one counts, as it does in a lookup.
            pairs.entry(normalized(key)).or_insert((key, [None; 2])).1[side].get_or_insert(value);
        }
    }
    let apply = |(key, values): (&Value, [Option<&Value>; 2])| {
        let [left, right] = values.map(|value| value.cloned().unwrap_or(Value::Null));
        Ok((key.clone(), lambda(&[key.clone(), left, right])?))
    };
    pairs.into_values().map(apply).collect::<Result<_>>().map(Value::Map)
}
