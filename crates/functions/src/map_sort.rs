//! Making maps safe to compare by their bytes. SQL cannot call this; the optimizer puts it around grouping keys.

use catalyst_expressions::{Body, Function, Input};
use catalyst_types::Value;

use crate::describe::*;

/// Puts the entries of every map in its argument, at any depth, in the order of their keys.
pub static MAP_SORT: Function = Function::new(
    "mapsort",
    &[Input::Any],
    same_as_first,
    Body::Scalar(|call| call.kernel::<Value, _>(|value| sorted(&value))),
);

/// The floats inside a map are normalized here too, because no other rule can reach them.
fn sorted(value: &Value) -> Value {
    match value {
        Value::Float(number) => Value::Float(if number.is_nan() { f32::NAN } else { number + 0.0 }),
        Value::Double(number) => Value::Double(if number.is_nan() { f64::NAN } else { number + 0.0 }),
        Value::Array(items) => Value::Array(items.iter().map(sorted).collect()),
        Value::Struct(fields) => Value::Struct(fields.iter().map(sorted).collect()),
        Value::Map(entries) => {
            let mut entries: Vec<_> =
                entries.iter().map(|(key, value)| (sorted(key), sorted(value))).collect();
            entries.sort_by(|(a, _), (b, _)| a.compare(b));
            Value::Map(entries.into())
        }
        other => other.clone(),
    }
}
