//! Making an array, a map or a struct out of its parts.

use arrow_array::{Array, ArrayRef, new_empty_array};
use arrow_buffer::OffsetBuffer;
use catalyst_expressions::{Body, Expr, ExprKind, Form, Function, Input, Shown, lit};
use catalyst_types::columnar::{arrow_type, rename_fields, struct_array};
use catalyst_types::{DataType, Dialect, Error, Field, Result, Value, bail};

use super::element::element_type;
use super::lists::Lists;
use super::map_builder::{MapBuilder, map_type};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ARRAY, &MAP, &NAMED_STRUCT, &STRUCT_OF];

/// `array(a, b...)`.
pub static ARRAY: Function = Function::new(
    "array",
    &[],
    |args| Ok(DataType::array(Expr::common_type(args)?, args.iter().any(Expr::is_nullable))),
    Body::Scalar(|call| {
        let element = element_type(call.output).clone();
        Columnar::LENIENT
            .kernel(call, move |args, rows| Ok(row_by_row(args, rows.len, &element)?.into_column(None)))
    }),
)
.repeating(&[Input::Common(0)])
.with_nulls(NEVER_NULL)
.doc("An array of the arguments.", "array(3, NULL, 5)", "[3,null,5]");

/// An array of the first value of each column, then one of the second of each, and so on.
fn row_by_row<'a>(
    columns: impl IntoIterator<Item = &'a ArrayRef>,
    rows: usize,
    element: &DataType,
) -> Result<Lists> {
    let columns: Vec<_> = columns.into_iter().map(|column| rename_fields(column, element)).collect();
    let elements = match &columns[..] {
        [] => new_empty_array(&arrow_type(element)),
        [only] => only.clone(),
        _ => {
            let sources: Vec<&dyn Array> = columns.iter().map(AsRef::as_ref).collect();
            let order = (0..rows).flat_map(|row| (0..columns.len()).map(move |column| (column, row)));
            arrow_select::interleave::interleave(&sources, &order.collect::<Vec<_>>())?
        }
    };
    Ok(Lists { offsets: OffsetBuffer::from_repeated_length(columns.len(), rows), elements })
}

/// `map(key, value, key, value...)`.
pub static MAP: Function = Function::new(
    "map",
    &[],
    |args| {
        let (keys, values) = (args.iter().step_by(2), args.iter().skip(1).step_by(2));
        map_type(
            &Expr::common_type(keys)?,
            &Expr::common_type(values.clone())?,
            { values }.any(Expr::is_nullable),
        )
    },
    Body::Scalar(|call| {
        let maps = MapBuilder::new(call.output, call.dialect);
        Columnar::LENIENT.fallible().kernel(call, move |args, rows| {
            let keys = row_by_row(args.iter().step_by(2), rows.len, &maps.key)?;
            maps.build(&keys, &row_by_row(args.iter().skip(1).step_by(2), rows.len, &maps.value)?, rows)
        })
    }),
)
.repeating(&[Input::Common(0), Input::Common(1)])
.with_nulls(NEVER_NULL)
.doc("A map of keys and values, given in turn.", "map('tea', 2, 'cake', 3)", r#"{"cake":3,"tea":2}"#);

/// `named_struct(name, value, name, value...)`.
pub static NAMED_STRUCT: Function = Function::new(
    "named_struct",
    &[],
    |args| {
        args.chunks_exact(2)
            .map(|pair| field(&pair[0], &pair[1]))
            .collect::<Result<_>>()
            .map(DataType::Struct)
    },
    Body::Scalar(|call| {
        let DataType::Struct(fields) = call.output.clone() else {
            return Err(Error::internal("named_struct must give a struct."));
        };
        Columnar::LENIENT.kernel(call, move |args, rows| {
            let values = args.iter().skip(1).step_by(2).zip(fields.iter());
            let columns = values.map(|(column, field)| rename_fields(column, &field.data_type)).collect();
            Ok(struct_array(&fields, columns, None, rows.len))
        })
    }),
)
.repeating(&[Input::Any, Input::Any])
.with_nulls(NEVER_NULL)
.doc("A struct of names and values, given in turn.", "named_struct('x', 1, 'y', 2)", r#"{"x":1,"y":2}"#);

fn field(name: &Expr, value: &Expr) -> Result<Field> {
    match name.is_foldable().then(|| name.eval(&[])).transpose()? {
        Some(Value::String(name)) => Ok(Field::new(name, value.data_type().clone(), value.is_nullable())),
        _ => bail!(
            "DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
            "A field's name must be a constant string, but is \"{}\".",
            name.column_name()
        ),
    }
}

/// [`NAMED_STRUCT`] as [`struct_of`] calls it. A column's name leaves the fields' names out.
pub static STRUCT: Function = NAMED_STRUCT.synonym("struct").shown_as(|call| match call.form {
    Form::Plan => call.plain(),
    Form::ColumnName => {
        Shown { args: call.args.iter().skip(1).step_by(2).cloned().collect(), ..*call }.plain()
    }
});

static STRUCT_OF: Function = Function::new("struct", &[], decided_later, Body::Syntax(struct_of))
    .repeating(&[Input::Any])
    .doc("A struct whose fields are named after the arguments.", "struct(1 AS x, 2)", r#"{"x":1,"col2":2}"#);

/// `struct(values)`. A column, a field or an alias gives its field a name. The others are `col1`, `col2`...
pub fn struct_of(values: Vec<Expr>, dialect: Dialect) -> Expr {
    let named = values.into_iter().enumerate().flat_map(|(index, value)| {
        let name = match value.kind() {
            ExprKind::Attribute(column) => Some(&*column.name),
            ExprKind::Alias { name, .. } | ExprKind::GetStructField { name, .. } => Some(&**name),
            ExprKind::UnresolvedAttribute(parts) => parts.last().map(|name| &**name),
            ExprKind::UnresolvedExtractValue { key, .. } => key.as_literal().and_then(Value::as_str),
            ExprKind::Star(_) => Some("NamePlaceholder"),
            _ => None,
        };
        [name.map_or_else(|| lit(format!("col{}", index + 1)), lit), value]
    });
    STRUCT.call(named.collect(), dialect)
}
