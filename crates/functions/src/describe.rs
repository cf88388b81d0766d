//! The words that functions are described in: common inputs, result types and printed forms.

use std::sync::Arc;

use catalyst_expressions::{Expr, ExprKind, Form, Function, Input, Kernel, Nulls, Shown};
use catalyst_types::{DataType, Dialect, Result, Value, bail};

/// What binding a scalar function gives.
pub(crate) type Bound = Result<Arc<dyn Kernel>>;

pub(crate) const BOOLEAN: Input = Input::Exact(DataType::Boolean);
pub(crate) const INT: Input = Input::Exact(DataType::Int);
pub(crate) const LONG: Input = Input::Exact(DataType::Long);
pub(crate) const DOUBLE: Input = Input::Exact(DataType::Double);
pub(crate) const STRING: Input = Input::Exact(DataType::String);
pub(crate) const BINARY: Input = Input::Exact(DataType::Binary);
pub(crate) const DATE: Input = Input::Exact(DataType::Date);
pub(crate) const TIMESTAMP: Input = Input::Exact(DataType::Timestamp);
/// A bare NULL, which keeps its lack of a type in a function that adds no casts.
pub(crate) const NULL: Input = Input::Exact(DataType::Null);
pub(crate) const STRING_OR_BINARY: Input = Input::OneOf(&[STRING, BINARY]);
pub(crate) const NUMBER_OR_INTERVAL: Input = Input::OneOf(&[Input::Numeric, Input::Interval]);
pub(crate) const ANY_TIMESTAMP: Input = Input::OneOf(&[TIMESTAMP, Input::Exact(DataType::TimestampNtz)]);

pub(crate) const NEVER_NULL: Nulls = Nulls::Handle(|_, _| false);
/// Gives the same results as [`Nulls::Propagate`], but the optimizer is not told so, as Spark's is not.
pub(crate) const NULL_IF_ARGUMENT_IS: Nulls = Nulls::Handle(|args, _| args.iter().any(Expr::is_nullable));

/// The result has the type of the first argument.
pub(crate) fn same_as_first(args: &[Expr]) -> Result<DataType> {
    Ok(args[0].data_type().clone())
}

/// For a function that builds another expression, which then has a type of its own.
pub(crate) fn decided_later(_: &[Expr]) -> Result<DataType> {
    Ok(DataType::Null)
}

/// `name(a, b)`, under another name than the function's own.
pub(crate) fn named(name: &str, call: &Shown) -> String {
    format!("{name}({})", call.args.join(", "))
}

/// `NAME(a, b)`.
pub(crate) fn in_capitals(call: &Shown) -> String {
    named(&call.name.to_uppercase(), call)
}

/// `name(a, b)`, under another name in plans only.
pub(crate) fn named_in_plans(name: &str, call: &Shown) -> String {
    if call.form == Form::Plan { named(name, call) } else { call.plain() }
}

/// `(a symbol b)`.
pub(crate) fn infix(symbol: &str, call: &Shown) -> String {
    format!("({} {symbol} {})", call.args[0], call.args[1])
}

/// `name(a, b)` as a column's name. Plans also show the settings that the call was made with.
pub(crate) fn with_settings(settings: impl std::fmt::Display, call: &Shown) -> String {
    match call.form {
        Form::Plan => format!("{}({}, {settings})", call.name, call.args.join(", ")),
        Form::ColumnName => call.plain(),
    }
}

/// [`with_settings`], for a function that reads the session's clocks.
pub(crate) fn with_zone(call: &Shown) -> String {
    with_settings(format!("Some({})", call.dialect.zone), call)
}

/// [`with_settings`], for an aggregate that Spark shows with two offsets into its buffers. They are zero in plans.
pub(crate) fn with_buffer_offsets(call: &Shown) -> String {
    with_settings("0, 0", call)
}

/// An argument that may be left out, as a plan shows it: `Some(a)` or `None`.
pub(crate) fn optional(call: &Shown, index: usize) -> String {
    call.args.get(index).map_or("None".into(), |arg| format!("Some({arg})"))
}

/// The value of an argument that must be the same for every row.
pub(crate) fn constant(parameter: &str, arg: &Expr) -> Result<Value> {
    if !arg.is_foldable() {
        let found = arg.column_name();
        bail!(
            "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT",
            "`{parameter}` must be a constant, but is \"{found}\"."
        );
    }
    arg.eval(&[])
}

/// Fails unless an argument is a constant `INT` above zero.
pub(crate) fn positive(parameter: &str, arg: &Expr) -> Result<()> {
    let value = constant(parameter, arg)?;
    INT.check(0, arg)?;
    if !matches!(value, Value::Int(1..)) {
        let found = arg.column_name();
        bail!("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "`{parameter}` must be above zero, but is {found}.");
    }
    Ok(())
}

/// What a replaced function stands for if its own signature refuses `args`: a call that fails its type check.
pub(crate) fn refused(function: &'static Function, args: &[Expr], dialect: Dialect) -> Expr {
    ExprKind::Call { function, args: args.to_vec(), dialect }.into()
}
