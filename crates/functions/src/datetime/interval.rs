//! Multiplying and dividing an interval by a number. Results round to the nearest month or microsecond.

use arrow_buffer::i256;
use catalyst_expressions::kernel::Arguments;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, with_float_type, with_integer_type};
use catalyst_types::{DataType, Decimal, DecimalType, Error, IntervalRange, Result};

use crate::describe::*;

pub(super) static MULTIPLY_INTERVAL: Function = Function::new(
    "multiply_interval",
    &[Input::Interval, Input::Numeric],
    scaled_type,
    Body::Scalar(|call| bind(call, false)),
)
.shown_as(|call| infix("*", call));

pub(super) static DIVIDE_INTERVAL: Function = Function::new(
    "divide_interval",
    &[Input::Interval, Input::Numeric],
    scaled_type,
    Body::Scalar(|call| bind(call, true)),
)
.shown_as(|call| infix("/", call));

/// The interval type of the same kind that has every unit.
pub(crate) fn widest_interval(interval: &DataType) -> DataType {
    match interval {
        DataType::YearMonthInterval(_) => IntervalRange::YEAR_TO_MONTH.data_type(),
        _ => IntervalRange::DAY_TO_SECOND.data_type(),
    }
}

fn scaled_type(args: &[Expr]) -> Result<DataType> {
    Ok(widest_interval(args[0].data_type()))
}

pub(super) fn too_long() -> Error {
    Error::new("INTERVAL_ARITHMETIC_OVERFLOW", "The result does not fit an interval.")
}

pub(super) fn divided_by_zero() -> Error {
    Error::new("INTERVAL_DIVIDED_BY_ZERO", "An interval was divided by zero.")
}

fn bind(call: &Binding, divides: bool) -> Bound {
    match call.output {
        DataType::YearMonthInterval(_) => scale::<i32>(call, divides),
        _ => scale::<i64>(call, divides),
    }
}

fn scale<T>(call: &Binding, divides: bool) -> Bound
where
    T: for<'a> Arguments<Values<'a> = T> + Into<i64> + TryFrom<i128>,
    T: catalyst_expressions::kernel::Outcome<Value: catalyst_expressions::kernel::Native>,
{
    let finish = move |by_zero: bool, amount: Option<i128>| -> Result<T> {
        if divides && by_zero {
            return Err(divided_by_zero());
        }
        amount.and_then(|amount| T::try_from(amount).ok()).ok_or_else(too_long)
    };
    let exactly = move |amount: T, factor: Decimal| {
        let digits = i256::from_i128(factor.unscaled);
        let unit = i256::from_i128(Decimal::power_of_ten(factor.scale));
        let (above, below) = if divides { (unit, digits) } else { (digits, unit) };
        let whole = DecimalType { precision: 38, scale: 0 };
        finish(factor.unscaled == 0, whole.fit_quotient(i256::from(amount.into()) * above, below))
    };
    match call.input(1) {
        DataType::Decimal(DecimalType { scale, .. }) => {
            let scale = *scale;
            call.kernel::<(T, i128), _>(move |(amount, unscaled)| {
                exactly(amount, Decimal { unscaled, scale })
            })
        }
        float if float.is_floating() => {
            with_float_type!(float, F => call.kernel::<(T, F), _>(move |(amount, factor)| {
                let (amount, factor): (f64, f64) = (amount.into() as f64, F::into(factor));
                let scaled = if divides { amount / factor } else { amount * factor };
                finish(factor == 0.0, scaled.is_finite().then(|| scaled.round() as i128))
            }))
        }
        whole => with_integer_type!(whole, I => call.kernel::<(T, I), _>(move |(amount, factor)| {
            exactly(amount, Decimal { unscaled: factor.into(), scale: 0 })
        })),
    }
}
