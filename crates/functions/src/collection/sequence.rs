//! `sequence(start, stop, step)`: an array that counts from one whole number to another.

use catalyst_expressions::kernel::Native;
use catalyst_expressions::widening::widest;
use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, Shown, with_integer_type};
use catalyst_types::{DataType, Error, Result, Value, bail};

use crate::coerce::cast_all;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SEQUENCE];

static SEQUENCE: Function =
    Function::new("sequence", &[Input::Any, Input::Any, Input::Any], sequence_type, Body::Scalar(bind))
        .optional_after(2, &[])
        .coerced_by(|args, dialect| {
            cast_all(widest(args.iter().map(Expr::data_type), dialect.ansi), args, dialect)
        })
        .shown_as(show)
        .doc(
            "The whole numbers from one to another, in steps of 1 or -1 by default.",
            "sequence(9, 2, -3)",
            "[9,6,3]",
        );

fn sequence_type(args: &[Expr]) -> Result<DataType> {
    match Expr::common_type(args) {
        Ok(whole) if whole.is_integral() => Ok(DataType::array(whole, false)),
        _ if args[..2].iter().any(|arg| arg.data_type().is_datetime() || arg.data_type().is_interval()) => {
            Err(Error::not_implemented("a sequence of dates, timestamps or intervals"))
        }
        _ => bail!("DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES", "A sequence counts in whole numbers."),
    }
}

fn show(call: &Shown) -> String {
    if call.form == Form::ColumnName {
        return call.plain();
    }
    let step = call.args.get(2).map_or("None".into(), |step| format!("Some({step})"));
    format!("sequence({}, {step}, Some({}))", call.args[..2].join(", "), call.dialect.zone)
}

fn bind(call: &Binding) -> Bound {
    let of = call.input(0).clone();
    with_integer_type!(of, T => call.row_kernel(move |args| {
        let bounds: Option<Vec<i128>> = args.iter().map(|arg| arg.as_integer().map(i128::from)).collect();
        bounds.map_or(Ok(Value::Null), |bounds| count(&bounds, |number| (number as T).into_value(&of)))
    }))
}

fn count(bounds: &[i128], element: impl Fn(i128) -> Value) -> Result<Value> {
    let (start, stop) = (bounds[0], bounds[1]);
    let step = bounds.get(2).copied().unwrap_or((stop - start).signum());
    if start != stop && step.signum() != (stop - start).signum() {
        bail!("INVALID_PARAMETER_VALUE", "Steps of {step} never get from {start} to {stop}.");
    }
    let length = (stop - start).checked_div(step).unwrap_or(0) + 1;
    let mut items = Vec::new();
    if length > i32::MAX.into() || items.try_reserve_exact(length as usize).is_err() {
        let message = format!("A sequence of {length} numbers is too long for an array.");
        return Err(Error::new("COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER", message));
    }
    items.extend((0..length).map(|position| element(start + position * step)));
    Ok(Value::Array(items.into()))
}
