//! A row for each element of an array, or each entry of a map.

use catalyst_expressions::{Body, Expr, Function, GeneratedRows, Generator, Input};
use catalyst_types::{DataType, Field, Result, Row, Schema, Value, bail};

use super::rows_of;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&EXPLODE, &EXPLODE_OUTER, &POSEXPLODE, &POSEXPLODE_OUTER, &INLINE, &INLINE_OUTER];

static EXPLODE: Function = exploding::<false>("explode", false).doc(
    "A row for each element of an array, or each entry of a map.",
    "explode(map('tea', 2))",
    "tea\t2",
);

static EXPLODE_OUTER: Function = exploding::<false>("explode_outer", true).doc(
    "As `explode`, but an empty or NULL input gives a row of NULLs.",
    "explode_outer(CAST(NULL AS ARRAY<INT>))",
    "NULL",
);

static POSEXPLODE: Function = exploding::<true>("posexplode", false).doc(
    "As `explode`, with each element's position from 0.",
    "posexplode(array('tea'))",
    "0\ttea",
);

static POSEXPLODE_OUTER: Function = exploding::<true>("posexplode_outer", true).doc(
    "As `posexplode`, but an empty or NULL input gives a row of NULLs.",
    "posexplode_outer(CAST(NULL AS ARRAY<INT>))",
    "NULL\tNULL",
);

static INLINE: Function = inlining("inline", false).doc(
    "A row for each struct in an array, with a column for each field.",
    "inline(array(struct('tea', 2)))",
    "tea\t2",
);

static INLINE_OUTER: Function = inlining("inline_outer", true).doc(
    "As `inline`, but an empty or NULL input gives a row of NULLs.",
    "inline_outer(CAST(NULL AS ARRAY<STRUCT<a: INT>>))",
    "NULL",
);

const fn exploding<const NUMBERED: bool>(name: &'static str, outer: bool) -> Function {
    let body = Body::Generator { generator: &Explode::<NUMBERED>, outer };
    Function::new(name, &[Input::Any], |args| rows_of(&Explode::<NUMBERED>, args), body)
        .with_parameters(&["collection"])
}

const fn inlining(name: &'static str, outer: bool) -> Function {
    let body = Body::Generator { generator: &Inline, outer };
    Function::new(name, &[Input::Any], |args| rows_of(&Inline, args), body).with_parameters(&["input"])
}

struct Explode<const NUMBERED: bool>;

impl<const NUMBERED: bool> Generator for Explode<NUMBERED> {
    fn name(&self) -> &'static str {
        if NUMBERED { "posexplode" } else { "explode" }
    }

    fn element_schema(&self, args: &[Expr]) -> Result<Schema> {
        Input::OneOf(&[Input::Array, Input::Map]).check(0, &args[0])?;
        let mut fields = Vec::from_iter(NUMBERED.then(|| Field::new("pos", DataType::Int, false)));
        match args[0].data_type() {
            DataType::Array(array) => {
                fields.push(Field::new("col", array.element.clone(), array.contains_null))
            }
            DataType::Map(map) => fields.extend([
                Field::new("key", map.key.clone(), false),
                Field::new("value", map.value.clone(), map.value_contains_null),
            ]),
            _ => {}
        }
        Ok(fields.into())
    }

    fn eval(&self, args: Row) -> Result<GeneratedRows> {
        fn row(position: Option<usize>, values: &[&Value]) -> Row {
            let position = position.map(|position| Value::Int(position as i32));
            position.into_iter().chain(values.iter().copied().cloned()).collect()
        }
        Ok(match args[0].clone() {
            Value::Array(items) => {
                Box::new((0..items.len()).map(move |at| row(NUMBERED.then_some(at), &[&items[at]])))
            }
            Value::Map(entries) => Box::new(
                (0..entries.len())
                    .map(move |at| row(NUMBERED.then_some(at), &[&entries[at].0, &entries[at].1])),
            ),
            _ => Box::new(std::iter::empty()),
        })
    }
}

struct Inline;

impl Generator for Inline {
    fn name(&self) -> &'static str {
        "inline"
    }

    fn element_schema(&self, args: &[Expr]) -> Result<Schema> {
        if let DataType::Array(array) = args[0].data_type()
            && let DataType::Struct(fields) = &array.element
        {
            let nullable = || fields.iter().map(Field::as_nullable).collect();
            return Ok(if array.contains_null { nullable() } else { fields.clone() });
        }
        let (name, found) = (args[0].column_name(), args[0].data_type().sql());
        bail!(
            "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
            "`inline` takes an array of structs, but \"{name}\" is \"{found}\"."
        )
    }

    fn eval(&self, args: Row) -> Result<GeneratedRows> {
        let Value::Array(items) = args[0].clone() else { return Ok(Box::new(std::iter::empty())) };
        Ok(Box::new((0..items.len()).map(move |at| match &items[at] {
            Value::Struct(fields) => fields.to_vec(),
            // A NULL does not know its width. `Expr::generate` fills the row with NULLs.
            _ => Row::new(),
        })))
    }
}
