//! `from_csv`, `to_csv` and `schema_of_csv`: between one CSV record and a struct.
//!
//! The whole text is one record, so a line break in it is an ordinary character, and there is no header.

use std::cell::RefCell;

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, Shown};
use catalyst_records::csv::{CsvCodec, CsvWriter, Fields};
use catalyst_records::{Cells, Column, Options};
use catalyst_types::{DataType, Error, Result, Schema, bail};

use super::kernels::{close_record, fields_to_read, fill, parsing};
use super::options::{options, pairs, policy};
use super::printed;
use super::schema::{declared_schema, inferred_type};
use crate::coerce::nulls_as_strings;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&FROM_CSV, &TO_CSV, &SCHEMA_OF_CSV];

thread_local!(static FIELDS: RefCell<Fields> = RefCell::default());

/// `from_csv(text, schema[, options])`.
pub static FROM_CSV: Function = Function::new(
    "from_csv",
    &[STRING, Input::Any, Input::Any],
    |args| parsed_type(&args[1]).and_then(|schema| pairs(args.get(2)).and(Ok(schema))),
    Body::Scalar(|call| bind_parser(call, &options(call.args.get(2))?)),
)
.optional_after(2, &[])
.coerced_by(nulls_as_strings)
.shown_as(|call| show_parser(call, printed::options(call, 2), "None".into()))
.doc(
    "Reads a CSV record as a struct of the given schema, with an optional map of options.",
    "from_csv('tea;2.5', 'item STRING, price DOUBLE', map('sep', ';'))",
    r#"{"item":"tea","price":2.5}"#,
);

/// `from_csv(text, schema, wanted)`, where `wanted` is a schema with only some of the fields. The optimizer
/// makes it.
pub static PRUNED_FROM_CSV: Function = Function::new(
    "pruned_from_csv",
    &[STRING, STRING, STRING],
    |args| parsed_type(&args[2]),
    Body::Scalar(|call| bind_parser(call, &options(None)?)),
)
.synonym("from_csv")
.shown_as(|call| {
    let wanted = declared_schema(&call.exprs[2]).unwrap_or(DataType::Null);
    show_parser(call, Vec::new(), format!("Some({})", printed::scala_type(&wanted)))
});

fn declared_fields(arg: &Expr) -> Result<Schema> {
    match declared_schema(arg)? {
        DataType::Struct(fields) => Ok(fields),
        other => {
            bail!("INVALID_SCHEMA.NON_STRUCT_TYPE", "A CSV record is a struct, not \"{}\".", other.sql())
        }
    }
}

fn parsed_type(schema: &Expr) -> Result<DataType> {
    Ok(DataType::Struct(declared_fields(schema)?).as_nullable())
}

fn show_parser(call: &Shown, options: Vec<String>, wanted: String) -> String {
    printed::call_of(call, [printed::schema(call), options, printed::input_and_zone(call), vec![wanted]])
}

fn bind_parser(call: &Binding, options: &Options) -> Bound {
    let codec = CsvCodec::new(options, call.dialect)?;
    let policy = policy("from_csv", options, call.output)?;
    codec.check_patterns(call.output)?;
    let declared = declared_fields(&call.args[1])?;
    if let Some(field) = declared.iter().find(|field| !CsvCodec::can_read(&field.data_type)) {
        bail!("UNSUPPORTED_DATATYPE", "A CSV field cannot be read as \"{}\".", field.data_type.sql());
    }
    let names: Vec<_> =
        declared.iter().map(|field| &*field.name).filter(|name| *name != policy.corrupt_name).collect();
    let width = names.len();
    // Where in the record each field that is read lies.
    let places: Vec<_> = match call.output {
        DataType::Struct(wanted) if wanted.len() < declared.len() => {
            wanted.iter().filter_map(|field| names.iter().position(|name| **name == *field.name)).collect()
        }
        _ => (0..width).collect(),
    };
    parsing(call, move |record, text| {
        FIELDS.with_borrow_mut(|fields| {
            let is_absent = text.as_bytes().first().is_none_or(|first| Some(*first) == codec.syntax.comment);
            codec.syntax.split(if is_absent { "" } else { text }, fields);
            let mut fits = is_absent || fields.count() == width;
            for ((_, column), place) in fields_to_read(record, &policy).zip(&places) {
                fits &= codec.push(column, codec.value(fields, text, *place)).is_none();
            }
            close_record(record, &policy, (!fits).then_some(text))
        })
    })
}

static TO_CSV: Function =
    Function::new("to_csv", &[Input::Any, Input::Any], written_type, Body::Scalar(bind_writer))
        .optional_after(1, &[])
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(printed::writing)
        .doc(
            "Writes a struct as a CSV record, with an optional map of options.",
            "to_csv(struct('tea, green', NULL, 2.5))",
            r#""tea, green",,2.5"#,
        );

fn written_type(args: &[Expr]) -> Result<DataType> {
    pairs(args.get(1))?;
    match args[0].data_type() {
        DataType::Struct(_) | DataType::Null => Ok(DataType::String),
        other => bail!(
            "DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE",
            "`to_csv` takes a struct, not \"{}\".",
            other.sql()
        ),
    }
}

fn bind_writer(call: &Binding) -> Bound {
    let options = options(call.args.get(1))?;
    let codec = CsvCodec::new(&options, call.dialect)?;
    let input = call.input(0).clone();
    let line_end = options.line_separator()?.unwrap_or(b"\n".into());
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let (records, mut out) = (Column::new(&args[0], &input), Vec::new());
        let mut writer = CsvWriter::new(codec.clone(), &line_end);
        fill(&DataType::String, &rows.without_nulls(args), |texts, row| {
            out.clear();
            if let Cells::Struct(schema, columns) = &records.cells {
                let written = writer.write_row(&mut out, columns, row);
                written.map_err(|cause| {
                    Error::new("INVALID_OPTION_VALUE", cause.explain(schema)).context("to_csv")
                })?;
            }
            // As in Spark, a record with no text at all is NULL.
            if out.is_empty() {
                texts.push_null()
            } else {
                texts.push_bytes(&out)
            }
            Ok(())
        })
    })
}

static SCHEMA_OF_CSV: Function =
    Function::new("schema_of_csv", &[STRING, Input::Any], inferred_type, Body::Scalar(bind_inference))
        .optional_after(1, &[])
        .coerced_by(nulls_as_strings)
        .shown_as(printed::inferring)
        .doc(
            "The schema of a constant CSV record, as `from_csv` takes it.",
            "schema_of_csv('tea,2.5,2024-03-01')",
            "STRUCT<_c0: STRING, _c1: DOUBLE, _c2: DATE>",
        );

fn bind_inference(call: &Binding) -> Bound {
    let codec = CsvCodec::new(&options(call.args.get(1))?, call.dialect)?;
    call.text_kernel::<Text, _>(move |text, out| {
        let mut fields = Fields::default();
        codec.syntax.split(text, &mut fields);
        let mut types = vec![DataType::Null; fields.count()];
        codec.widen(&mut types, &fields, text);
        let schema = CsvCodec::schema_of((0..).map(|position| format!("_c{position}")), types);
        out.extend_from_slice(DataType::Struct(schema).sql().as_bytes());
    })
}
