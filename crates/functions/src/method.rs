//! The functions that Spark computes by calling a Java method.
//!
//! The analyzed plan shows `quote(s)`, and the optimized one `static_invoke(ExpressionImplUtils.quote(s))`. So
//! each is two functions here: the one that SQL calls is replaced by one that has the method's name.

use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, Shown};
use catalyst_types::{DataType, Dialect, Result};

use crate::coerce::{as_int, as_string, read_as};
use crate::describe::Bound;

/// The function that an optimized plan shows.
pub(crate) const fn method(
    name: &'static str,
    inputs: &'static [Input],
    output: fn(&[Expr]) -> Result<DataType>,
    bind: fn(&Binding) -> Bound,
) -> Function {
    Function::new(name, inputs, output, Body::Scalar(bind)).shown_as(|call| invocation("", call))
}

/// A call of a method, with `settings` after its arguments.
pub(crate) fn invocation(settings: &str, call: &Shown) -> String {
    format!("static_invoke({}({}{settings}))", call.name, call.args.join(", "))
}

/// The binary form of a string function, which an analyzed plan shows with its name as a first argument too.
pub(crate) fn with_own_name(call: &Shown) -> String {
    match call.form {
        Form::Plan => format!("{0}({0}, {1})", call.name, call.args.join(", ")),
        Form::ColumnName => call.plain(),
    }
}

/// The function that SQL calls `$name`, which takes what the function `$method` takes and stands for it.
macro_rules! standing_for {
    ($name:literal, $method:expr) => {{
        static METHOD: Function = $method;
        let body = catalyst_expressions::Body::Replaced(|args, dialect| METHOD.call(args.to_vec(), dialect));
        Function::new($name, METHOD.signature.inputs, $crate::describe::decided_later, body)
            .coerced_by(|args, dialect| $crate::method::cast_for(METHOD.signature.inputs, args, dialect))
    }};
}
pub(crate) use standing_for;

/// `args`, with the casts that make them the strings, binary values and integers that `inputs` asks for.
pub(crate) fn cast_for(inputs: &[Input], args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let cast = |(input, arg): (&Input, &Expr)| match input {
        Input::Exact(DataType::Int) => as_int(arg, dialect),
        Input::Exact(DataType::Binary) => read_as(&DataType::Binary, |_| false, arg, dialect),
        _ => as_string(arg, dialect),
    };
    inputs.iter().zip(args).map(cast).collect()
}
