//! Timestamps from counts since 1970, and from one zone's clocks to another's.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Function, Input, Nulls, with_float_type, with_integer_type};
use catalyst_types::time::MICROS_PER_SECOND;
use catalyst_types::{DataType, Decimal, DecimalType, Error, Result, TimeZone, bail};

use super::out_of_range;
use crate::coerce::{type_nulls, widened};
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&TIMESTAMP_SECONDS, &TIMESTAMP_MILLIS, &TIMESTAMP_MICROS, &FROM_UTC_TIMESTAMP, &TO_UTC_TIMESTAMP];

static TIMESTAMP_SECONDS: Function =
    since_1970("timestamp_seconds", &[Input::Numeric], |call| match call.input(0) {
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

static TIMESTAMP_MILLIS: Function =
    since_1970("timestamp_millis", &[Input::Integral], |call| count(call, 1000)).doc(
        "The instant some milliseconds after 1970.",
        "double(timestamp_millis(1500))",
        "1.5",
    );

static TIMESTAMP_MICROS: Function = since_1970("timestamp_micros", &[Input::Integral], |call| count(call, 1))
    .doc("The instant some microseconds after 1970.", "double(timestamp_micros(250000))", "0.25");

static FROM_UTC_TIMESTAMP: Function = instant("from_utc_timestamp", &[TIMESTAMP, STRING], |call| {
    shift(call, |zone, micros| Some(zone.to_local(micros)))
})
.doc(
    "Moves a time on UTC's clocks to a zone's.",
    "from_utc_timestamp('2024-02-09 12:00', 'Asia/Tokyo')",
    "2024-02-09 21:00:00",
);

static TO_UTC_TIMESTAMP: Function =
    instant("to_utc_timestamp", &[TIMESTAMP, STRING], |call| shift(call, TimeZone::to_instant)).doc(
        "Moves a time on a zone's clocks to UTC's.",
        "to_utc_timestamp('2024-02-09 12:00', 'Asia/Tokyo')",
        "2024-02-09 03:00:00",
    );

const fn instant(name: &'static str, inputs: &'static [Input], bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, inputs, |_| Ok(DataType::Timestamp), Body::Scalar(bind))
}

/// Not even a string is cast to a number.
const fn since_1970(name: &'static str, inputs: &'static [Input], bind: fn(&Binding) -> Bound) -> Function {
    instant(name, inputs, bind).coerced_by(|args, dialect| type_nulls(&[DataType::Long], args, dialect))
}

fn count(call: &Binding, unit: i64) -> Bound {
    with_integer_type!(call.input(0), T => {
        call.kernel::<T, _>(move |count| widened(count).checked_mul(unit).ok_or_else(out_of_range))
    })
}

fn exact_micros(seconds: Decimal) -> Result<i64> {
    if seconds.unscaled % Decimal::power_of_ten(seconds.scale.saturating_sub(6)) != 0 {
        bail!("INVALID_PARAMETER_VALUE", "{seconds} seconds is no whole number of microseconds.");
    }
    let micros = DecimalType { precision: 38, scale: 6 }.fit(seconds);
    micros.and_then(|micros| micros.try_into().ok()).ok_or_else(out_of_range)
}

fn shift(call: &Binding, convert: fn(TimeZone, i64) -> Option<i64>) -> Bound {
    let zone = Pattern::new(call, |name| {
        TimeZone::parse(name)
            .ok_or_else(|| Error::new("INVALID_TIMEZONE", format!("'{name}' is no time zone.")))
    });
    call.kernel::<(i64, Text), _>(move |(micros, name)| {
        zone.with(name, |zone| convert(*zone, micros).ok_or_else(out_of_range))
    })
}
