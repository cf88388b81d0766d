//! Functions that look into JSON text without a schema. Malformed text gives NULL.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Form, Function, Nulls, Shown};
use catalyst_records::json::{Document, Grammar, Kind};
use catalyst_types::DataType;

use super::kernels::parsing;
use super::path::JsonPath;
use crate::coerce::nulls_as_strings;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&GET_JSON_OBJECT, &JSON_ARRAY_LENGTH, &JSON_OBJECT_KEYS];

static GET_JSON_OBJECT: Function =
    Function::new("get_json_object", &[STRING, STRING], |_| Ok(DataType::String), Body::Scalar(bind_path))
        .coerced_by(nulls_as_strings)
        .with_nulls(Nulls::Handle(|_, _| true))
        .doc(
            "The part of JSON text that a path of `.key`, `['key']`, `[index]` and `[*]` steps leads to.",
            r#"get_json_object('{"cups": [{"size": 1}, {"size": 2}]}', '$.cups[*].size')"#,
            "[1,2]",
        );

fn bind_path(call: &Binding) -> Bound {
    let paths = Pattern::new(call, |text| Ok(JsonPath::parse(text)));
    call.text_kernel::<(Text, Text), _>(move |(text, path), out| {
        paths.with(path, |path| {
            let Some(path) = path else { return Ok(None) };
            Document::with_root(text, Grammar::HIVE, |root| path.select(root?, out))
        })
    })
}

static JSON_ARRAY_LENGTH: Function = Function::new(
    "json_array_length",
    &[STRING],
    decided_later,
    Body::Replaced(|args, dialect| COUNT_ITEMS.call(args.to_vec(), dialect)),
)
.coerced_by(nulls_as_strings)
.doc("How many items a JSON array has.", "json_array_length('[1, [2, 3], null]')", "3");

static COUNT_ITEMS: Function = Function::new(
    "json_array_length",
    &[STRING],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| {
        call.kernel::<Text, _>(|text| {
            Document::with_root(text, Grammar::HIVE, |root| {
                root.filter(|root| root.kind() == Kind::Array).map(|array| array.children().count() as i32)
            })
        })
    }),
)
.coerced_by(nulls_as_strings)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| invoking("lengthOfJsonArray", call));

static JSON_OBJECT_KEYS: Function = Function::new(
    "json_object_keys",
    &[STRING],
    decided_later,
    Body::Replaced(|args, dialect| LIST_KEYS.call(args.to_vec(), dialect)),
)
.coerced_by(nulls_as_strings)
.doc(
    "The keys of a JSON object, in the order that they are written.",
    r#"json_object_keys('{"item": "tea", "cup": {"size": 1}}')"#,
    r#"["item","cup"]"#,
);

static LIST_KEYS: Function = Function::new(
    "json_object_keys",
    &[STRING],
    |_| Ok(DataType::array(DataType::String, true)),
    Body::Scalar(bind_keys),
)
.coerced_by(nulls_as_strings)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| invoking("jsonObjectKeys", call));

fn bind_keys(call: &Binding) -> Bound {
    parsing(call, |lists, text| {
        Document::with_root(text, Grammar::HIVE, |root| {
            match root.filter(|root| root.kind() == Kind::Object) {
                Some(object) => {
                    object.entries().for_each(|(key, _)| lists.children[0].push_string(&key));
                    lists.close();
                }
                None => lists.push_null(),
            }
        })
    })
}

/// An optimized plan shows the Java method that Spark calls.
fn invoking(method: &str, call: &Shown) -> String {
    match call.form {
        Form::Plan => format!("static_invoke(JsonExpressionUtils.{method}({}))", call.args[0]),
        Form::ColumnName => call.plain(),
    }
}
