//! Dates and timestamps from their fields.
//!
//! Each `make_timestamp` function has two forms: six fields, or a date and a time of day. There is no `TIME`
//! type here, so in the second form the time is left out or NULL.

use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, Nulls, Shown};
use catalyst_types::DataType::{self, Timestamp, TimestampNtz};
use catalyst_types::time::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND};
use catalyst_types::{DecimalType, Dialect, Error, Result, Value, bail};

use super::zones::zone_named;
use super::{DATE_OR_NULL, default_timestamp, forgiving, out_of_range, type_name, unless_void};
use crate::coerce::no_casts;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &MAKE_DATE,
    &MAKE_TIMESTAMP,
    &MAKE_TIMESTAMP_LTZ,
    &MAKE_TIMESTAMP_NTZ,
    &TRY_MAKE_TIMESTAMP,
    &TRY_MAKE_TIMESTAMP_LTZ,
    &TRY_MAKE_TIMESTAMP_NTZ,
];

static MAKE_DATE: Function = Function::new(
    "make_date",
    &[INT, INT, INT],
    |_| Ok(DataType::Date),
    Body::Scalar(|call| {
        let ansi = call.dialect.ansi;
        call.kernel::<(i32, i32, i32), _>(move |(year, month, day)| null_unless(ansi, date(year, month, day)))
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| with_settings(call.dialect.ansi, call))
.doc("The date with a year, a month and a day.", "make_date(2024, 2, 29)", "2024-02-29");

const SECONDS: Input = Input::Exact(DataType::Decimal(DecimalType { precision: 16, scale: 6 }));
const EITHER_FORM: &[Input] = &[
    Input::OneOf(&[INT, DATE]),
    Input::OneOf(&[INT, NULL]),
    Input::OneOf(&[INT, STRING]),
    INT,
    INT,
    SECONDS,
    STRING,
];

/// A function that picks a form by its number of arguments.
macro_rules! either_form {
    ($name:literal, $counts:expr, $from_date:expr, $from_fields:expr) => {{
        static WRONG_COUNT: Function =
            Function::new($name, &[], |args| Err(wrong_count($name, &$counts, args)), Body::Syntax(pick));
        fn pick(args: Vec<Expr>, dialect: Dialect) -> Expr {
            let from_fields: fn(Vec<Expr>, Dialect) -> Expr = $from_fields;
            match args.len() {
                count if !$counts.contains(&count) => refused(&WRONG_COUNT, &args, dialect),
                ..6 => $from_date.call(args, dialect),
                _ => from_fields(args, dialect),
            }
        }
        Function::new($name, EITHER_FORM, decided_later, Body::Syntax(pick)).optional_after(1, &[])
    }};
}

static MAKE_TIMESTAMP: Function = either_form!("make_timestamp", [1, 2, 3, 6, 7], FROM_DATE, of_default_type)
    .doc(
        "The timestamp with a year, month, day, hour, minute and seconds, and perhaps a zone.",
        "make_timestamp(2024, 2, 29, 18, 30, 1.5)",
        "2024-02-29 18:30:01.5",
    );

static MAKE_TIMESTAMP_LTZ: Function =
    either_form!("make_timestamp_ltz", [2, 3, 6, 7], FROM_DATE, |args, dialect| FIELDS_LTZ
        .call(args, dialect))
    .doc(
        "As `make_timestamp`, and always an instant.",
        "unix_seconds(make_timestamp_ltz(1970, 1, 1, 9, 0, 5, 'Asia/Tokyo'))",
        "5",
    );

static MAKE_TIMESTAMP_NTZ: Function =
    either_form!("make_timestamp_ntz", [2, 6], FROM_DATE_NTZ, |args, dialect| FIELDS_NTZ.call(args, dialect))
        .doc(
            "As `make_timestamp`, and always on no particular zone's clocks.",
            "make_timestamp_ntz(2016, 12, 31, 23, 59, 60)",
            "2017-01-01 00:00:00",
        );

static TRY_MAKE_TIMESTAMP: Function =
    either_form!("try_make_timestamp", [1, 2, 3, 6, 7], TRY_FROM_DATE, |args, dialect| TRY_FIELDS
        .call(args, dialect))
    .doc(
        "As `make_timestamp`, but a field out of range gives NULL.",
        "try_make_timestamp(2023, 2, 29, 0, 0, 0)",
        "NULL",
    );

static TRY_MAKE_TIMESTAMP_LTZ: Function =
    either_form!("try_make_timestamp_ltz", [2, 3, 6, 7], FROM_DATE, |args, dialect| {
        const { &FIELDS_LTZ.synonym("try_make_timestamp_ltz") }.call(args, forgiving(dialect))
    })
    .doc(
        "As `make_timestamp_ltz`, but a field out of range gives NULL.",
        "try_make_timestamp_ltz(2024, 1, 1, 24, 0, 0)",
        "NULL",
    );

static TRY_MAKE_TIMESTAMP_NTZ: Function =
    either_form!("try_make_timestamp_ntz", [2, 6], TRY_FROM_DATE_NTZ, |args, dialect| {
        const { &FIELDS_NTZ.synonym("try_make_timestamp_ntz") }.call(args, forgiving(dialect))
    })
    .doc(
        "As `make_timestamp_ntz`, but a field out of range gives NULL.",
        "try_make_timestamp_ntz(2024, 1, 1, 0, 0, 61)",
        "NULL",
    );

fn wrong_count(name: &str, counts: &[usize], args: &[Expr]) -> Error {
    let message = format!("`{name}` takes one of {counts:?} arguments, but was given {}.", args.len());
    Error::new("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", message)
}

const FIELDS_LTZ: Function =
    from_fields("make_timestamp_ltz", |_| Ok(Timestamp)).shown_as(|call| show_fields(Timestamp, call));
const FIELDS_NTZ: Function =
    from_fields("make_timestamp_ntz", |_| Ok(TimestampNtz)).shown_as(|call| show_fields(TimestampNtz, call));

/// Spark leaves the zone out when it shows this call.
static TRY_FIELDS: Function = Function::new(
    "try_make_timestamp",
    &[],
    decided_later,
    Body::Replaced(|args, dialect| of_default_type(args.to_vec(), forgiving(dialect))),
)
.shown_as(|call| format!("{}({})", call.name, call.args[..6].join(", ")));

fn of_default_type(args: Vec<Expr>, dialect: Dialect) -> Expr {
    match default_timestamp(dialect) {
        Timestamp => const { &FIELDS_LTZ.synonym("make_timestamp") }.call(args, dialect),
        _ => const { &FIELDS_NTZ.synonym("make_timestamp") }.call(args, dialect),
    }
}

const fn from_fields(name: &'static str, output: fn(&[Expr]) -> Result<DataType>) -> Function {
    Function::new(name, &[INT, INT, INT, INT, INT, SECONDS, STRING], output, Body::Scalar(bind_fields))
        .with_nulls(Nulls::PropagateOrProduce)
}

fn show_fields(output: DataType, call: &Shown) -> String {
    if call.form == Form::ColumnName {
        return call.plain();
    }
    let Dialect { zone, ansi, .. } = call.dialect;
    let fields = call.args[..6].join(", ");
    format!("{}({fields}, {}, Some({zone}), {ansi}, {})", call.name, optional(call, 6), type_name(&output))
}

fn bind_fields(call: &Binding) -> Bound {
    let Dialect { zone, ansi, .. } = call.dialect;
    let is_instant = *call.output == Timestamp;
    call.row_kernel(move |args| {
        use Value::{Decimal, Int};
        let [Int(year), Int(month), Int(day), Int(hour), Int(minute), Decimal(seconds)] = args[..6] else {
            return Ok(Value::Null);
        };
        let zone = match args.get(6).map(Value::as_str) {
            Some(Some(name)) => zone_named(name)?,
            Some(None) => return Ok(Value::Null),
            None => zone,
        };
        let parts = time(hour, minute, seconds).and_then(|time| Ok((date(year, month, day)?, time)));
        let Some((days, time)) = null_unless(ansi, parts)? else { return Ok(Value::Null) };
        let local = i64::try_from(i128::from(days) * i128::from(MICROS_PER_DAY) + i128::from(time)).ok();
        match is_instant {
            true => local.and_then(|local| zone.to_instant(local)).map(Value::Timestamp),
            false => local.map(Value::TimestampNtz),
        }
        .ok_or_else(out_of_range)
    })
}

fn null_unless<T>(ansi: bool, result: Result<T>) -> Result<Option<T>> {
    if ansi { result.map(Some) } else { Ok(result.ok()) }
}

#[inline]
fn date(year: i32, month: i32, day: i32) -> Result<i32> {
    let days = CivilDate { year, month: month as u32, day: day as u32 }.to_days();
    days.ok_or_else(|| {
        out_of_bounds(format!("There is no date with year {year}, month {month} and day {day}."))
    })
}

/// Microseconds since midnight. Exactly 60 seconds, as in a leap second, is the start of the next minute.
fn time(hour: i32, minute: i32, seconds: catalyst_types::Decimal) -> Result<i64> {
    let micros = seconds.unscaled as i64;
    if micros / MICROS_PER_SECOND == 60 && micros % MICROS_PER_SECOND > 0 {
        bail!("INVALID_FRACTION_OF_SECOND", "Seconds go up to 60, and not to {seconds}.");
    }
    if !(0..24).contains(&hour)
        || !(0..60).contains(&minute)
        || !(0..=60 * MICROS_PER_SECOND).contains(&micros)
    {
        return Err(out_of_bounds(format!(
            "There is no time with hour {hour}, minute {minute} and seconds {seconds}."
        )));
    }
    Ok(i64::from(hour * 60 + minute) * 60 * MICROS_PER_SECOND + micros)
}

fn out_of_bounds(message: String) -> Error {
    Error::new("DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION", message)
}

static FROM_DATE: Function = Function::new("make_timestamp", &[], decided_later, Body::Replaced(midnight))
    .shown_as(|call| match call.form {
        Form::ColumnName => call.plain(),
        Form::Plan => {
            let (date, zone) = (&call.args[0], call.dialect.zone);
            format!("make_timestamp({date}, {}, {}, Some({zone}))", optional(call, 1), optional(call, 2))
        }
    });

static TRY_FROM_DATE: Function =
    Function::new("try_make_timestamp", &[], decided_later, Body::Replaced(midnight));

static FROM_DATE_NTZ: Function = from_date("make_timestamp_ntz", |args| no_time(args).map(|()| TimestampNtz));

static TRY_FROM_DATE_NTZ: Function =
    FROM_DATE_NTZ.shown_as(|call| format!("try_make_timestamp_ntz({})", call.plain()));

fn midnight(args: &[Expr], dialect: Dialect) -> Expr {
    static MIDNIGHT: Function = from_date("make_timestamp", |args| no_time(args).map(|()| Timestamp))
        .shown_as(|call| match &call.args[..] {
            [date] if call.form == Form::Plan => {
                format!("static_invoke(DateTimeUtils.makeTimestamp({date}, 00:00:00, {}))", call.dialect.zone)
            }
            _ => call.plain(),
        });
    MIDNIGHT.call(args.to_vec(), dialect)
}

const fn from_date(name: &'static str, output: fn(&[Expr]) -> Result<DataType>) -> Function {
    let body = Body::Scalar(|call| {
        let zone = call.dialect.zone;
        unless_void(call, || {
            call.kernel::<i32, _>(move |days| zone.start_of_day(days).ok_or_else(out_of_range))
        })
    });
    Function::new(name, const { &[DATE_OR_NULL, Input::Any, Input::OneOf(&[STRING, NULL])] }, output, body)
        .coerced_by(no_casts)
}

fn no_time(args: &[Expr]) -> Result<()> {
    if let Some(time) = args.get(1).filter(|time| !NULL.accepts(time.data_type())) {
        let found = time.data_type().sql();
        bail!("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "After a date comes a \"TIME\", not \"{found}\".");
    }
    Ok(())
}
