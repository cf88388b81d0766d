//! `from_json`, `to_json` and `schema_of_json`: between JSON text and typed values.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, CodegenFallback, Expr, Form, Function, Input, Nulls, Shown};
use catalyst_records::json::{Document, JsonCodec, JsonReader, Kind, Medium, Node};
use catalyst_records::{Builder, Column, Policy};
use catalyst_tree::join;
use catalyst_types::limits::check_length;
use catalyst_types::{DataType, Result, bail};

use super::kernels::{close_record, fields_to_read, fill, parsing, tolerate};
use super::options::{malformed, options, pairs, policy};
use super::printed;
use super::schema::{declared_schema, inferred_type};
use crate::coerce::nulls_as_strings;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&FROM_JSON, &TO_JSON, &SCHEMA_OF_JSON];

/// `from_json(text, schema[, options])`.
pub static FROM_JSON: Function = Function::new(
    "from_json",
    &[STRING, Input::Any, Input::Any],
    parsed_type,
    Body::Scalar(bind_parser),
)
.optional_after(2, &[])
.coerced_by(nulls_as_strings)
.with_nulls(Nulls::PropagateOrProduce)
.marked(CodegenFallback)
.shown_as(show_parser)
.doc(
    "Reads JSON text as a struct, an array or a map of the given schema, with an optional map of options.",
    r#"from_json('{"item": "tea", "sizes": [1, 2]}', 'sizes ARRAY<INT>, price DOUBLE')"#,
    r#"{"sizes":[1,2],"price":null}"#,
);

fn parsed_type(args: &[Expr]) -> Result<DataType> {
    let schema = declared_schema(&args[1])?;
    pairs(args.get(2))?;
    check_nested(&schema)?;
    if schema.any(&|part| matches!(part, DataType::Map(map) if map.key != DataType::String)) {
        let schema = schema.sql();
        bail!(
            "DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE",
            "The keys of each map in \"{schema}\" must be strings."
        );
    }
    Ok(schema.as_nullable())
}

fn check_nested(data_type: &DataType) -> Result<()> {
    if !data_type.is_nested() {
        let found = data_type.sql();
        bail!(
            "DATATYPE_MISMATCH.INVALID_JSON_SCHEMA",
            "A JSON record is a struct, an array or a map, not \"{found}\"."
        );
    }
    Ok(())
}

fn show_parser(call: &Shown) -> String {
    if call.form == Form::ColumnName && matches!(declared_schema(&call.exprs[1]), Ok(DataType::Map(_))) {
        return "entries".into();
    }
    let parts = [printed::schema(call), printed::options(call, 2), printed::input_and_zone(call)];
    printed::call_of(call, parts.into_iter().chain([vec!["false".into()]]))
}

fn bind_parser(call: &Binding) -> Bound {
    let options = options(call.args.get(2))?;
    let codec = JsonCodec::new(&options, call.dialect, Medium::Column)?;
    codec.check_patterns(call.output)?;
    let grammar = codec.grammar;
    let policy = policy("from_json", &options, call.output)?;
    let reader = JsonReader::new(codec, call.output, policy.mode);
    parsing(call, move |column, text| {
        if text.trim_ascii().is_empty() {
            column.push_null();
            return Ok(());
        }
        Document::with_root(text, grammar, |root| match column.data_type {
            DataType::Struct(_) => {
                let fits = push_fields(column, &reader, &policy, root);
                close_record(column, &policy, (!fits).then_some(text))
            }
            _ => tolerate(&policy, (!push_collection(column, &reader, root)).then_some(text)),
        })?
    })
}

/// Fills the fields of a struct, and says whether all went well. Text that is no object gives NULL in each.
fn push_fields(record: &mut Builder, reader: &JsonReader, policy: &Policy, root: Option<Node>) -> bool {
    let values = root.filter(|root| root.kind() == Kind::Object).map(|object| reader.fields(object));
    fields_to_read(record, policy).fold(values.is_some(), |fits, (index, field)| {
        let value = values.as_ref().and_then(|values| values[index]);
        reader.push_field(field, index, value).is_none() && fits
    })
}

/// Adds an array or a map, and says whether all went well.
fn push_collection(column: &mut Builder, reader: &JsonReader, root: Option<Node>) -> bool {
    let Some(root) = root.filter(|root| root.kind() != Kind::Null) else {
        column.push_null();
        return false;
    };
    reader.push_value(column, root).is_none()
}

static TO_JSON: Function = Function::new(
    "to_json",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, dialect| WRITE_JSON.call(args.to_vec(), dialect)),
)
.optional_after(1, &[])
.shown_as(printed::writing)
.doc(
    "Writes a struct, an array or a map as JSON text, with an optional map of options.",
    "to_json(named_struct('item', 'tea', 'sizes', array(1, 2), 'price', NULL))",
    r#"{"item":"tea","sizes":[1,2]}"#,
);

/// What `to_json` is in an optimized plan.
static WRITE_JSON: Function =
    Function::new("to_json", &[Input::Any, Input::Any], written_type, Body::Scalar(bind_writer))
        .optional_after(1, &[])
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(|call| {
            let pairs = pairs(call.exprs.get(1)).unwrap_or_default();
            let options = join(pairs.iter().map(|(key, value)| format!("{key} -> {value}")), ", ");
            let input = printed::scala_type(call.exprs[0].data_type());
            let zone = call.dialect.zone;
            let evaluator = format!("StructsToJsonEvaluator(Map({options}),{input},Some({zone}))");
            match call.form {
                Form::Plan => format!("invoke({evaluator}.evaluate({}))", call.args[0]),
                Form::ColumnName => printed::writing(call),
            }
        });

fn written_type(args: &[Expr]) -> Result<DataType> {
    pairs(args.get(1))?;
    if *args[0].data_type() != DataType::Null {
        check_nested(args[0].data_type())?;
    }
    Ok(DataType::String)
}

fn bind_writer(call: &Binding) -> Bound {
    let codec = JsonCodec::new(&options(call.args.get(1))?, call.dialect, Medium::Column)?;
    let input = call.input(0).clone();
    Columnar::STRICT.kernel(call, move |args, rows| {
        let (values, mut out) = (Column::new(&args[0], &input), Vec::new());
        let mut bytes = 0;
        fill(&DataType::String, &rows.without_nulls(args), |texts, row| {
            out.clear();
            codec.write(&mut out, &values, row);
            bytes += out.len();
            check_length(bytes).map(|()| texts.push_bytes(&out))
        })
    })
}

static SCHEMA_OF_JSON: Function =
    Function::new("schema_of_json", &[STRING, Input::Any], inferred_type, Body::Scalar(bind_inference))
        .optional_after(1, &[])
        .coerced_by(nulls_as_strings)
        .shown_as(printed::inferring)
        .doc(
            "The schema of constant JSON text, as `from_json` takes it.",
            r#"schema_of_json('{"sizes": [1, 2.5], "item": "tea"}')"#,
            "STRUCT<item: STRING, sizes: ARRAY<DOUBLE>>",
        );

fn bind_inference(call: &Binding) -> Bound {
    let codec = JsonCodec::new(&options(call.args.get(1))?, call.dialect, Medium::Column)?;
    call.text_kernel::<Text, _>(move |text, out| {
        let inferred = Document::with_root(text, codec.grammar.for_inference(), |root| match root {
            Some(root) => Ok(codec.infer(root)),
            None if text.trim_ascii().is_empty() => Ok(DataType::String),
            None => {
                Err(malformed(text, "A schema is inferred only from JSON that is at most 200 levels deep."))
            }
        })?;
        inferred.map(|data_type| out.extend_from_slice(data_type.sql().as_bytes()))
    })
}
