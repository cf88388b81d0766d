//! Arithmetic with the type `INTERVAL` that has no units, which `make_interval` gives.

use catalyst_expressions::{Binding, Body, Function, Input, Nulls};
use catalyst_types::IntervalField::{self, Day, Hour, Minute};
use catalyst_types::time::{CalendarInterval, CivilDate, MICROS_PER_DAY, split_day};
use catalyst_types::{DataType, TimeZone, Value, bail};

use super::arithmetic::show_sum;
use super::extract::SECONDS;
use super::interval::{divided_by_zero, too_long};
use super::moving::{add_days, add_months};
use super::{clock_zone, out_of_range};
use crate::describe::*;

const INTERVAL: Input = Input::Exact(DataType::CalendarInterval);

fn parts(interval: Value) -> CalendarInterval {
    let Value::CalendarInterval(parts) = interval else { unreachable!("the signature asks for an interval") };
    parts
}

pub(super) static TIMESTAMP_PLUS_CALENDAR: Function = Function::new(
    "timestamp_add_calendar_interval",
    &[ANY_TIMESTAMP, INTERVAL],
    same_as_first,
    Body::Scalar(|call| {
        let zone = clock_zone(call.output, call.dialect);
        call.kernel::<(i64, Value), _>(move |(start, interval)| {
            add(start, parts(interval), zone).ok_or_else(out_of_range)
        })
    }),
)
.shown_as(show_sum);

pub(super) static DATE_PLUS_CALENDAR: Function = Function::new(
    "date_add_calendar_interval",
    &[DATE, INTERVAL],
    same_as_first,
    Body::Scalar(|call| {
        let (ansi, zone) = (call.dialect.ansi, call.dialect.zone);
        call.kernel::<(i32, Value), _>(move |(date, interval)| {
            let interval = parts(interval);
            match interval.micros {
                0 => CivilDate::from_days(date)
                    .add_months(interval.months)
                    .and_then(|date| date.checked_add(interval.days)),
                _ if ansi => bail!(
                    "INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION",
                    "Only whole days can be added to a date, and not {interval}."
                ),
                _ => zone
                    .start_of_day(date)
                    .and_then(|start| Some(split_day(zone.to_local(add(start, interval, zone)?)).0)),
            }
            .ok_or_else(out_of_range)
        })
    }),
)
.shown_as(show_sum);

fn add(start: i64, interval: CalendarInterval, zone: TimeZone) -> Option<i64> {
    add_days(add_months(start, interval.months, zone)?, interval.days.into(), zone)?
        .checked_add(interval.micros)
}

/// The body of unary minus.
pub(crate) fn negate_calendar(call: &Binding) -> Bound {
    call.kernel::<Value, _>(|interval| {
        parts(interval).checked_neg().map(Value::CalendarInterval).ok_or_else(too_long)
    })
}

pub(super) static MULTIPLY_CALENDAR: Function = scaling("multiply_interval", |call| scale(call, false));
pub(super) static DIVIDE_CALENDAR: Function = scaling("divide_interval", |call| scale(call, true));

const fn scaling(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[INTERVAL, DOUBLE], same_as_first, Body::Scalar(bind))
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(|call| with_settings(call.dialect.ansi, call))
}

/// A part of a month is dropped, and a part of a day becomes time.
fn scale(call: &Binding, divides: bool) -> Bound {
    let ansi = call.dialect.ansi;
    call.kernel::<(Value, f64), _>(move |(interval, factor)| {
        if divides && factor == 0.0 {
            return if ansi { Err(divided_by_zero()) } else { Ok(Value::Null) };
        }
        let CalendarInterval { months, days, micros } = parts(interval);
        let [months, days, micros] = [months.into(), days.into(), micros as f64]
            .map(|part| if divides { part / factor } else { part * factor });
        if ansi && [months, days].iter().any(|part| i32::try_from(*part as i64).is_err()) {
            return Err(too_long());
        }
        let micros = micros + (days - f64::from(days as i32)) * MICROS_PER_DAY as f64;
        let micros = (micros + 0.5).floor() as i64;
        Ok(Value::CalendarInterval(CalendarInterval { months: months as i32, days: days as i32, micros }))
    })
}

/// The function that gives one field of an interval.
pub(super) fn calendar_field(unit: IntervalField) -> &'static Function {
    macro_rules! field {
        ($name:literal, $output:expr, |$interval:ident| $field:expr) => {{
            let body = Body::Scalar(|call| {
                call.kernel::<Value, _>(|value| {
                    let $interval = parts(value);
                    $field
                })
            });
            Function::new(concat!("extractinterval", $name), &[INTERVAL], |_| Ok($output), body)
        }};
    }
    static FIELDS: [Function; 6] = [
        field!("years", DataType::Int, |of| of.months / 12),
        field!("months", DataType::Byte, |of| (of.months % 12) as i8),
        field!("days", DataType::Int, |of| of.days.wrapping_add((of.micros / Day.size()) as i32)),
        field!("hours", DataType::Byte, |of| (of.micros / Hour.size() % 24) as i8),
        field!("minutes", DataType::Byte, |of| (of.micros / Minute.size() % 60) as i8),
        field!("seconds", SECONDS, |of| i128::from(of.micros % Minute.size())),
    ];
    &FIELDS[unit as usize]
}
