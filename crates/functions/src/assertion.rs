//! Failing a query on purpose.

use catalyst_expressions::{Body, Expr, Form, Function, Input, Nulls, lit};
use catalyst_types::{DataType, Error, Value};

use crate::MAP;
use crate::describe::*;
use crate::registry::Family;

pub(crate) const FUNCTIONS: Family = &[&RAISE_ERROR, &ASSERT_TRUE];

/// The message travels as the one parameter of an error condition, in a map.
static RAISE_ERROR: Function = Function::new(
    "raise_error",
    &[STRING],
    decided_later,
    Body::Syntax(|args, dialect| {
        let mut parameters = MAP.call(vec![lit("errorMessage"), args[0].clone()], dialect);
        if !args[0].data_type().is_nested() {
            parameters = parameters.cast_if_needed(&parameters_type(), dialect);
        }
        RAISE_CONDITION.call(vec![parameters], dialect)
    }),
)
.doc("Fails with a message.", "if(2 > 1, 'fine', raise_error('out of order'))", "fine");

fn parameters_type() -> DataType {
    DataType::map(DataType::String, DataType::String, true)
}

/// Even with a constant message, it must fail only if a row reaches it.
static RAISE_CONDITION: Function = Function::new(
    "raise_error",
    &[Input::Map],
    |args| Input::Exact(parameters_type()).check(0, &args[0]).map(|()| DataType::Null),
    Body::Scalar(|call| {
        call.row_kernel(|args| {
            let message = if let Value::Map(entries) = &args[0] { entries[0].1.as_str() } else { None };
            Err(Error::new("USER_RAISED_EXCEPTION", message.unwrap_or("null")))
        })
    }),
)
.never_folded()
.with_nulls(Nulls::Handle(|_, _| true))
.shown_as(|call| {
    let result_type = if call.form == Form::Plan { ", NullType" } else { "" };
    format!("raise_error(USER_RAISED_EXCEPTION, {}{result_type})", call.args[0])
});

static ASSERT_TRUE: Function = Function::new(
    "assert_true",
    &[BOOLEAN, STRING],
    decided_later,
    Body::Syntax(|mut args, dialect| {
        if let [condition] = &args[..] {
            args.push(lit(format!("'{}' is not true!", condition.column_name())));
        }
        ASSERT_WITH_MESSAGE.call(args, dialect)
    }),
)
.optional_after(1, &[])
.doc(
    "NULL if a condition is true. Otherwise it fails, with a message if one is given.",
    "assert_true(2 > 1)",
    "NULL",
);

static ASSERT_WITH_MESSAGE: Function = Function::new(
    "assert_true",
    &[BOOLEAN, STRING],
    decided_later,
    Body::Replaced(|args, dialect| {
        args[0].then_else(&Expr::null(DataType::Null), &RAISE_ERROR.call(vec![args[1].clone()], dialect))
    }),
);
