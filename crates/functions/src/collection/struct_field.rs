//! `people.name`, where `people` is an array of structs: an array of that one field.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use catalyst_expressions::{Attribute, Binding, Body, Evaluator, Expr, ExprKind, Function, Input, lit};
use catalyst_types::columnar::list_array;
use catalyst_types::{Batch, DataType, Dialect, Error, Result};

use super::element::element_type;
use crate::columnar::Columnar;
use crate::describe::*;

/// The field at `ordinal` of each struct in `array`. It is printed as `name`.
pub fn array_struct_field(array: Expr, ordinal: usize, name: &str, dialect: Dialect) -> Expr {
    ARRAY_STRUCT_FIELD.call(vec![array, lit(ordinal as i32), lit(name)], dialect)
}

/// The name, as a literal, of the field that `expr` takes from each struct in an array, if it does so.
pub(super) fn array_struct_field_name(expr: &Expr) -> Option<Expr> {
    expr.as_call(&ARRAY_STRUCT_FIELD)?.last().cloned()
}

static ARRAY_STRUCT_FIELD: Function =
    Function::new("getarraystructfields", &[Input::Array, INT, STRING], fields_type, Body::Scalar(bind))
        .shown_as(|call| format!("{}.{}", call.args[0], call.args[2]));

fn ordinal(args: &[Expr]) -> Result<usize> {
    Ok(constant("ordinal", &args[1])?.as_integer().unwrap_or_default() as usize)
}

fn fields_type(args: &[Expr]) -> Result<DataType> {
    if let DataType::Array(array) = args[0].data_type()
        && let DataType::Struct(fields) = &array.element
        && let Some(field) = fields.get(ordinal(args)?)
    {
        return Ok(DataType::array(field.data_type.clone(), array.contains_null || field.nullable));
    }
    Err(Error::internal(format!("{} has no field {}.", args[0], args[2])))
}

/// The elements of all the arrays are one column of structs, so this is an ordinary field access on that.
fn bind(call: &Binding) -> Bound {
    let element = [Attribute::new("element", element_type(call.input(0)).clone(), true)];
    let (child, ordinal) = (Expr::from(&element[0]), ordinal(call.args)?);
    let field = ExprKind::GetStructField { child, ordinal, name: "field".into() }.into();
    let field = Evaluator::compiled(&field, &element)?;
    Columnar::STRICT.kernel(call, move |args, _| {
        let list = args[0].as_list::<i32>();
        let fields = field.evaluate(&Batch::new(vec![list.values().clone()], list.values().len()))?;
        Ok(list_array(list.offsets().clone(), fields, list.nulls().cloned()))
    })
}
