//! A number's sign: reading it, changing it and dropping it.

use catalyst_expressions::{Binding, Body, Form, Function, Input, Nulls, with_float_type, with_integer_type};
use catalyst_types::{DataType, Error, Result};

use crate::columnar::unchanged;
use crate::datetime::negate_calendar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&NEGATIVE_BY_NAME, &POSITIVE, &ABS, &SIGNUM, &SIGNUM.synonym("sign").shown_as(|call| call.plain())];

const SIGNED: &[Input] = &[Input::OneOf(&[NUMBER_OR_INTERVAL, Input::Exact(DataType::CalendarInterval)])];

/// `-x`.
pub static NEGATIVE: Function = Function::new(
    "negative",
    SIGNED,
    same_as_first,
    Body::Scalar(|call| match call.output {
        DataType::Decimal(_) => call.kernel::<i128, _>(i128::wrapping_neg),
        DataType::CalendarInterval => negate_calendar(call),
        float if float.is_floating() => with_float_type!(float, T => call.kernel::<T, _>(|x| -x)),
        integer => {
            let check = overflow_check(call);
            with_integer_type!(integer, T => {
                call.kernel::<T, _>(move |x| check(x == T::MIN).map(|()| x.wrapping_neg()))
            })
        }
    }),
)
.shown_as(|call| match call.form {
    Form::Plan => format!("-{}", call.args[0]),
    Form::ColumnName => format!("(- {})", call.args[0]),
})
.doc("The number with the opposite sign.", "negative(4)", "-4");

static NEGATIVE_BY_NAME: Function =
    NEGATIVE.shown_as(|call| if call.form == Form::Plan { (NEGATIVE.show)(call) } else { call.plain() });

/// `+x`.
pub static POSITIVE: Function = Function::new("positive", SIGNED, same_as_first, Body::Scalar(unchanged))
    .shown_as(|call| if call.form == Form::Plan { call.plain() } else { format!("(+ {})", call.args[0]) })
    .doc("The number itself.", "positive(-4)", "-4");

static ABS: Function = Function::new(
    "abs",
    &[NUMBER_OR_INTERVAL],
    same_as_first,
    Body::Scalar(|call| match call.output {
        DataType::Decimal(_) => call.kernel::<i128, _>(i128::wrapping_abs),
        float if float.is_floating() => with_float_type!(float, T => call.kernel::<T, _>(T::abs)),
        integer => {
            let check = overflow_check(call);
            with_integer_type!(integer, T => {
                call.kernel::<T, _>(move |x| check(x == T::MIN).map(|()| x.wrapping_abs()))
            })
        }
    }),
)
.doc("The number without its sign.", "abs(-2.5)", "2.5");

static SIGNUM: Function = Function::new(
    "signum",
    &[Input::OneOf(&[DOUBLE, Input::Interval])],
    |_| Ok(DataType::Double),
    Body::Scalar(|call| match call.input(0) {
        DataType::Double => call.kernel::<f64, _>(|x| if x == 0.0 { x } else { x.signum() }),
        interval => with_integer_type!(interval, T => call.kernel::<T, _>(|x| x.signum() as f64)),
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(in_capitals)
.doc("-1.0, 0.0 or 1.0, by the number's sign.", "signum(-40)", "-1.0");

/// The least integer of a type has no opposite. Outside ANSI mode it stays as it is, unless it is an
/// interval.
fn overflow_check(call: &Binding) -> impl Fn(bool) -> Result<()> + use<> {
    let (is_interval, name) = (call.output.is_interval(), call.output.sql());
    let condition = if is_interval { "INTERVAL_ARITHMETIC_OVERFLOW" } else { "ARITHMETIC_OVERFLOW" };
    let is_error = call.dialect.ansi || is_interval;
    move |is_least| match is_least && is_error {
        true => Err(Error::new(condition, format!("The opposite of the least {name} is too large."))),
        false => Ok(()),
    }
}
