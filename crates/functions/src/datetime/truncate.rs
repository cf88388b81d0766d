//! Rounding a date or a timestamp down: to the start of a unit, or of a bucket of any size.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls};
use catalyst_types::time::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, split_day, weekday};
use catalyst_types::{DataType, Dialect, Result, TimeZone, Value, bail};

use super::moving::{add_months, add_time, move_on_clock};
use super::units::Unit;
use super::{clock_zone, out_of_range, unless_void};
use crate::coerce::no_casts;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&TRUNC, &DATE_TRUNC, &TIME_BUCKET];

/// A name that is no unit gives NULL, even in ANSI mode.
const NULL_IF_UNKNOWN: Nulls = Nulls::Handle(|_, _| true);

static TRUNC: Function = Function::new(
    "trunc",
    &[DATE, STRING],
    same_as_first,
    Body::Scalar(|call| {
        let unit = Pattern::new(call, unit_named);
        call.kernel::<(i32, Text), _>(move |(days, name)| {
            unit.with(name, |unit| match *unit {
                None | Some(Unit::Micros(_) | Unit::Days(1)) => Ok(None),
                Some(unit) => first_day(days, unit).map(Some).ok_or_else(out_of_range),
            })
        })
    }),
)
.with_nulls(NULL_IF_UNKNOWN)
.doc(
    "The first day of a date's week, month, quarter or year.",
    "trunc(DATE'2024-08-09', 'quarter')",
    "2024-07-01",
);

static DATE_TRUNC: Function = Function::new(
    "date_trunc",
    &[STRING, TIMESTAMP],
    |_| Ok(DataType::Timestamp),
    Body::Scalar(|call| {
        let unit = Pattern::of_argument(call, 0, unit_named);
        let zone = call.dialect.zone;
        call.kernel::<(Text, i64), _>(move |(name, instant)| {
            unit.with(name, |unit| {
                unit.map(|unit| first_instant(instant, unit, zone).ok_or_else(out_of_range)).transpose()
            })
        })
    }),
)
.with_nulls(NULL_IF_UNKNOWN)
.shown_as(with_zone)
.doc(
    "The start of a timestamp's year, day, second or other unit.",
    "date_trunc('hour', '2024-08-09 17:05:42')",
    "2024-08-09 17:00:00",
);

fn unit_named(name: &str) -> Result<Option<Unit>> {
    Ok(Unit::named(match name.to_uppercase().as_str() {
        "YYYY" | "YY" => "YEAR",
        "MM" | "MON" => "MONTH",
        "DD" => "DAY",
        other => other,
    }))
}

/// The first day of the week, or of so many months, that a date is in.
#[inline]
fn first_day(days: i32, unit: Unit) -> Option<i32> {
    let Unit::Months(size) = unit else { return days.checked_sub(weekday(days)) };
    let date = CivilDate::from_days(days);
    match size {
        1 => days.checked_sub(date.day as i32 - 1),
        _ => CivilDate { month: date.month - (date.month - 1) % size as u32, day: 1, ..date }.to_days(),
    }
}

#[inline]
fn first_instant(instant: i64, unit: Unit, zone: TimeZone) -> Option<i64> {
    let (days, time) = split_day(zone.to_local(instant));
    match unit {
        // No offset has a part of a second.
        Unit::Micros(size @ ..=MICROS_PER_SECOND) => instant.checked_sub(time % size),
        Unit::Micros(size) => move_on_clock(instant, -(time % size), zone),
        Unit::Days(1) => move_on_clock(instant, -time, zone),
        _ => zone.start_of_day(first_day(days, unit)?),
    }
}

static TIME_BUCKET: Function =
    Function::new("time_bucket", BUCKET_INPUTS, decided_later, Body::Syntax(with_origin)).optional_after(2, &[]).doc(
        "The start of the bucket that a timestamp is in. Buckets of the given size start at an origin, or at 1970.",
        "time_bucket(INTERVAL 20 MINUTES, TIMESTAMP_NTZ'2024-08-09 17:55:42')",
        "2024-08-09 17:40:00",
    );

const BUCKET_INPUTS: &[Input] = &[
    Input::OneOf(&[Input::Interval, NULL]),
    Input::OneOf(&[ANY_TIMESTAMP, NULL]),
    Input::OneOf(&[ANY_TIMESTAMP, NULL]),
];

static BUCKET: Function = Function::new("time_bucket", BUCKET_INPUTS, bucket_type, Body::Scalar(bucket))
    .coerced_by(no_casts)
    .shown_as(with_zone);

fn with_origin(mut args: Vec<Expr>, dialect: Dialect) -> Expr {
    if args.len() == 2 {
        args.push(match args[1].data_type() {
            DataType::TimestampNtz => {
                Expr::literal(Value::TimestampNtz(0), DataType::TimestampNtz, dialect.zone)
            }
            _ => Expr::literal(
                dialect.zone.to_instant(0).map(Value::Timestamp).into(),
                DataType::Timestamp,
                dialect.zone,
            ),
        });
    }
    BUCKET.call(args, dialect)
}

fn bucket_type(args: &[Expr]) -> Result<DataType> {
    if let Value::YearMonthInterval(..=0) | Value::DayTimeInterval(..=0) = constant("size", &args[0])? {
        let size = args[0].column_name();
        bail!("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "A bucket's size must be above zero, but is {size}.");
    }
    constant("origin", &args[2])?;
    match (args[1].data_type(), args[2].data_type()) {
        (DataType::Null, DataType::Null) => Ok(DataType::Timestamp),
        (DataType::Null, only) | (only, DataType::Null) => Ok(only.clone()),
        (time, _) => Input::Exact(time.clone()).check(2, &args[2]).map(|()| time.clone()),
    }
}

fn bucket(call: &Binding) -> Bound {
    let zone = clock_zone(call.output, call.dialect);
    unless_void(call, || match call.input(0) {
        DataType::YearMonthInterval(_) => call.kernel::<(i32, i64, i64), _>(move |(size, time, origin)| {
            let month = |instant| CivilDate::from_days(split_day(zone.to_local(instant)).0).total_months();
            let start = |count: i64| add_months(origin, i32::try_from(count * i64::from(size)).ok()?, zone);
            last_start(time, (month(time) - month(origin)).div_euclid(size.into()), start)
                .ok_or_else(out_of_range)
        }),
        _ => call.kernel::<(i64, i64, i64), _>(move |(size, time, origin)| {
            // Buckets shorter than a day are elapsed time, and take no notice when the clocks change.
            let zone = if size < MICROS_PER_DAY { TimeZone::UTC } else { zone };
            let start = |count: i64| add_time(origin, count.checked_mul(size)?, zone);
            let guess = time.checked_sub(origin).map(|elapsed| elapsed.div_euclid(size));
            guess.and_then(|guess| last_start(time, guess, start)).ok_or_else(out_of_range)
        }),
    })
}

/// The last start of a bucket that is not after `time`. Months and days vary in length, so the `guess` at that
/// bucket's number may be a little out.
fn last_start(time: i64, guess: i64, start: impl Fn(i64) -> Option<i64>) -> Option<i64> {
    (-2..=1).rev().filter_map(|error| start(guess.checked_add(error)?)).find(|start| *start <= time)
}
