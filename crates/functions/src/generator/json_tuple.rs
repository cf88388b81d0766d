//! `json_tuple(json, key...)`: one row with the values of some keys of a JSON object.
//!
//! A string is given as what it says, and any other value as compact JSON. Text that is no object gives NULLs.

use catalyst_expressions::{Body, Expr, Function, GeneratedRows, Generator, Input};
use catalyst_records::json::{Document, Grammar, Kind};
use catalyst_types::{DataType, Field, Result, Row, Schema, Value, bail, text};

use super::rows_of;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&JSON_TUPLE];

static JSON_TUPLE: Function = Function::new(
    "json_tuple",
    &[Input::Any, Input::Any],
    |args| rows_of(&JsonTuple, args),
    Body::Generator { generator: &JsonTuple, outer: false },
)
.repeating(&[Input::Any])
.doc(
    "A row with the values of some keys of a JSON object, as strings.",
    r#"json_tuple('{"item": "tea", "sizes": [1, 2]}', 'sizes', 'item', 'price')"#,
    "[1,2]\ttea\tNULL",
);

struct JsonTuple;

impl Generator for JsonTuple {
    fn name(&self) -> &'static str {
        "json_tuple"
    }

    fn element_schema(&self, args: &[Expr]) -> Result<Schema> {
        if args.iter().any(|arg| *arg.data_type() != DataType::String) {
            bail!("DATATYPE_MISMATCH.NON_STRING_TYPE", "Every argument of `json_tuple` must be a string.");
        }
        Ok((0..args.len() - 1).map(|key| Field::new(format!("c{key}"), DataType::String, true)).collect())
    }

    fn eval(&self, args: Row) -> Result<GeneratedRows> {
        let row = args[0].as_str().map_or(Ok(None), |json| pick(json, &args[1..]))?;
        Ok(Box::new(std::iter::once(row.unwrap_or_default())))
    }
}

/// Of a key that occurs twice, the last value that is not `null` counts. What follows the object is ignored.
fn pick(json: &str, keys: &[Value]) -> Result<Option<Row>> {
    Document::with_root(json, Grammar::HIVE, |root| {
        let object = root.filter(|root| root.kind() == Kind::Object)?;
        let mut row = vec![Value::Null; keys.len()];
        for (key, value) in object.entries().filter(|(_, value)| value.kind() != Kind::Null) {
            for (_, cell) in keys.iter().zip(&mut row).filter(|(wanted, _)| wanted.as_str() == Some(&key)) {
                *cell = text::render(|out| value.write_unquoted(out)).as_str().into();
            }
        }
        Some(row)
    })
}
