//! Dates and timestamps to and from counts since 1970.

use catalyst_expressions::{Binding, Body, Function, Input, Nulls, with_float_type, with_integer_type};
use catalyst_types::time::MICROS_PER_SECOND;
use catalyst_types::{DataType, Decimal, DecimalType, Result, bail};

use super::{DATE_OR_NULL, out_of_range, unless_void};
use crate::coerce::{no_casts, widened};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &TIMESTAMP_SECONDS,
    &TIMESTAMP_MILLIS,
    &TIMESTAMP_MICROS,
    &UNIX_SECONDS,
    &UNIX_MILLIS,
    &UNIX_MICROS,
    &UNIX_DATE,
    &DATE_FROM_UNIX_DATE,
];

const WHOLE_NUMBER: &[Input] = &[Input::OneOf(&[Input::Integral, NULL])];

static TIMESTAMP_SECONDS: Function =
    since_1970("timestamp_seconds", &[Input::OneOf(&[Input::Numeric, NULL])], |call| match call.input(0) {
        DataType::Decimal(DecimalType { scale, .. }) => {
            let scale = *scale;
            call.kernel::<i128, _>(move |unscaled| exact_micros(Decimal { unscaled, scale }))
        }
        float if float.is_floating() => with_float_type!(float, T => call.kernel::<T, _>(|seconds| {
            let seconds: f64 = T::into(seconds);
            seconds.is_finite().then_some((seconds * 1e6) as i64)
        })),
        _ => count(call, MICROS_PER_SECOND),
    })
    .with_nulls(Nulls::Handle(|args, _| args[0].is_nullable() || args[0].data_type().is_floating()))
    .doc(
        "The instant some seconds after 1970.",
        "timestamp_seconds(90.5) - timestamp_seconds(0)",
        "0 00:01:30.500000000",
    );

static TIMESTAMP_MILLIS: Function = since_1970("timestamp_millis", WHOLE_NUMBER, |call| count(call, 1000))
    .doc("The instant some milliseconds after 1970.", "double(timestamp_millis(1500))", "1.5");

static TIMESTAMP_MICROS: Function = since_1970("timestamp_micros", WHOLE_NUMBER, |call| count(call, 1)).doc(
    "The instant some microseconds after 1970.",
    "double(timestamp_micros(250000))",
    "0.25",
);

static UNIX_SECONDS: Function = until("unix_seconds", whole_units::<MICROS_PER_SECOND>).doc(
    "The whole seconds from 1970 to a timestamp.",
    "unix_seconds(TIMESTAMP'1969-12-31 23:59:59.5Z')",
    "-1",
);

static UNIX_MILLIS: Function = until("unix_millis", whole_units::<1000>).doc(
    "The whole milliseconds from 1970 to a timestamp.",
    "unix_millis(TIMESTAMP'1970-01-01 00:01:00Z')",
    "60000",
);

static UNIX_MICROS: Function = until("unix_micros", whole_units::<1>).doc(
    "The microseconds from 1970 to a timestamp.",
    "unix_micros(TIMESTAMP'1970-01-01 00:00:00.25Z')",
    "250000",
);

static UNIX_DATE: Function = Function::new(
    "unix_date",
    &[DATE_OR_NULL],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| unless_void(call, || same_days(call))),
)
.coerced_by(no_casts)
.doc("The days from 1970 to a date.", "unix_date(DATE'1970-02-01')", "31");

static DATE_FROM_UNIX_DATE: Function =
    Function::new("date_from_unix_date", &[INT], |_| Ok(DataType::Date), Body::Scalar(same_days)).doc(
        "The date some days after 1970 began.",
        "date_from_unix_date(365)",
        "1971-01-01",
    );

const fn since_1970(name: &'static str, inputs: &'static [Input], bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, inputs, |_| Ok(DataType::Timestamp), Body::Scalar(bind)).coerced_by(no_casts)
}

const fn until(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[Input::OneOf(&[ANY_TIMESTAMP, NULL])], |_| Ok(DataType::Long), Body::Scalar(bind))
        .coerced_by(no_casts)
}

/// The unit is a constant, so that the division compiles to a multiplication.
pub(super) fn whole_units<const UNIT: i64>(call: &Binding) -> Bound {
    unless_void(call, || call.kernel::<i64, _>(|micros| micros.div_euclid(UNIT)))
}

fn same_days(call: &Binding) -> Bound {
    call.kernel::<i32, _>(|days| days)
}

fn count(call: &Binding, unit: i64) -> Bound {
    unless_void(call, || {
        with_integer_type!(call.input(0), T => {
            call.kernel::<T, _>(move |count| widened(count).checked_mul(unit).ok_or_else(out_of_range))
        })
    })
}

fn exact_micros(seconds: Decimal) -> Result<i64> {
    if seconds.unscaled % Decimal::power_of_ten(seconds.scale.saturating_sub(6)) != 0 {
        bail!("INVALID_PARAMETER_VALUE", "{seconds} seconds is no whole number of microseconds.");
    }
    let micros = DecimalType { precision: 38, scale: 6 }.fit(seconds);
    micros.and_then(|micros| micros.try_into().ok()).ok_or_else(out_of_range)
}
