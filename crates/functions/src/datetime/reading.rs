//! Dates and timestamps from text, as a cast reads them or as a pattern says.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, ExprKind, Form, Function, Input, Nulls, Shown, lit};
use catalyst_types::DataType::{self, Date, Timestamp, TimestampNtz};
use catalyst_types::time::{DatetimePattern, MICROS_PER_SECOND};
use catalyst_types::{Dialect, Result, Value, bail};

use super::instants::whole_units;
use super::writing::DEFAULT_PATTERN;
use super::{default_timestamp, forgiving, out_of_range, type_name, unless_void};
use crate::coerce::{as_string, no_casts};
use crate::context::CURRENT_TIMESTAMP;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &TO_DATE,
    &TRY_TO_DATE,
    &TO_TIMESTAMP,
    &TO_TIMESTAMP_LTZ,
    &TO_TIMESTAMP_NTZ,
    &TRY_TO_TIMESTAMP,
    &UNIX_TIMESTAMP,
    &TO_UNIX_TIMESTAMP,
];

static TO_DATE: Function =
    reading("to_date", read_date).shown_as(|call| show_reading(None, call.dialect.ansi, call)).doc(
        "Reads a date, with a pattern if one is given.",
        "to_date('09/02/2024', 'dd/MM/yyyy')",
        "2024-02-09",
    );

static TRY_TO_DATE: Function = reading("try_to_date", |args, dialect| read_date(args, forgiving(dialect)))
    .shown_as(|call| show_reading(None, false, call))
    .doc("As `to_date`, but bad text gives NULL.", "try_to_date('2023-02-29')", "NULL");

static TO_TIMESTAMP: Function =
    reading("to_timestamp", |args, dialect| read_timestamp(default_timestamp(dialect), args, dialect))
        .coerced_by(|args, dialect| unless_seconds(default_timestamp(dialect), args, dialect))
        .shown_as(|call| show_reading(Some(default_timestamp(call.dialect)), call.dialect.ansi, call))
        .doc(
            "Reads a timestamp, with a pattern if one is given.",
            "to_timestamp('2024-02-09T18:30')",
            "2024-02-09 18:30:00",
        );

static TRY_TO_TIMESTAMP: Function = reading("try_to_timestamp", |args, dialect| {
    read_timestamp(default_timestamp(dialect), args, forgiving(dialect))
})
.coerced_by(|args, dialect| unless_seconds(default_timestamp(dialect), args, dialect))
.shown_as(|call| show_reading(Some(default_timestamp(call.dialect)), false, call))
.doc("As `to_timestamp`, but bad text gives NULL.", "try_to_timestamp('25:00', 'HH:mm')", "NULL");

static TO_TIMESTAMP_LTZ: Function =
    reading("to_timestamp_ltz", |args, dialect| read_timestamp(Timestamp, args, dialect))
        .coerced_by(|args, dialect| unless_seconds(Timestamp, args, dialect))
        .shown_as(|call| show_reading(Some(Timestamp), call.dialect.ansi, call))
        .doc(
            "Reads an instant, on the session's clocks unless it names a zone.",
            "to_timestamp_ltz('2024-40', 'y-D')",
            "2024-02-09 00:00:00",
        );

static TO_TIMESTAMP_NTZ: Function =
    reading("to_timestamp_ntz", |args, dialect| read_timestamp(TimestampNtz, args, dialect))
        .shown_as(|call| show_reading(Some(TimestampNtz), call.dialect.ansi, call))
        .doc(
            "Reads a time on no particular zone's clocks.",
            "to_timestamp_ntz('6 PM', 'h a')",
            "1970-01-01 18:00:00",
        );

static UNIX_TIMESTAMP: Function = reading_seconds("unix_timestamp")
    .optional_after(0, &[|| CURRENT_TIMESTAMP.call(Vec::new(), Dialect::default()), || lit(DEFAULT_PATTERN)])
    .doc(
        "The seconds from 1970 to a time, which may be text in a pattern, or to now.",
        "unix_timestamp('2 Jan 1970 Z', 'd MMM y X')",
        "86400",
    );

static TO_UNIX_TIMESTAMP: Function =
    reading_seconds("to_unix_timestamp").optional_after(1, &[|| lit(DEFAULT_PATTERN)]).doc(
        "The seconds from 1970 to a time, which may be text in a pattern.",
        "to_unix_timestamp('01:00 Z', 'HH:mm X')",
        "3600",
    );

const fn reading(name: &'static str, build: fn(&[Expr], Dialect) -> Expr) -> Function {
    Function::new(name, &[Input::Any, STRING], decided_later, Body::Replaced(build))
        .optional_after(1, &[])
        .coerced_by(as_text)
}

/// What is not a date or a timestamp already is read as its text.
fn as_text(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let source =
        if args[0].data_type().is_datetime() { args[0].clone() } else { as_string(&args[0], dialect) };
    std::iter::once(source).chain(args.get(1).map(|pattern| as_string(pattern, dialect))).collect()
}

/// A number with no pattern counts seconds since 1970, which only an instant can be made of.
fn unless_seconds(to: DataType, args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    match args {
        [seconds] if to == Timestamp && seconds.data_type().is_numeric() => args.to_vec(),
        _ => as_text(args, dialect),
    }
}

fn read_date(args: &[Expr], dialect: Dialect) -> Expr {
    match args {
        [value] => value.cast(Date, dialect),
        _ => GET_DATE.call(args.to_vec(), dialect).cast(Date, dialect),
    }
}

fn read_timestamp(to: DataType, args: &[Expr], dialect: Dialect) -> Expr {
    match args {
        [value] => value.cast(to, dialect),
        _ if to == Timestamp => GET_TIMESTAMP.call(args.to_vec(), dialect),
        _ => GET_TIMESTAMP_NTZ.call(args.to_vec(), dialect),
    }
}

fn show_reading(timestamp: Option<DataType>, ansi: bool, call: &Shown) -> String {
    if call.form == Form::ColumnName {
        return call.plain();
    }
    let pattern = optional(call, 1);
    let result = timestamp.map_or(String::new(), |timestamp| format!("{}, ", type_name(&timestamp)));
    format!("{}({}, {pattern}, {result}Some({}), {ansi})", call.name, call.args[0], call.dialect.zone)
}

static GET_DATE: Function =
    parsing("getdate", |_| Ok(Timestamp)).shown_as(|call| show_parsing("TimestampType, try_to_date", call));

static GET_TIMESTAMP: Function = parsing("gettimestamp", |_| Ok(Timestamp))
    .shown_as(|call| show_parsing("TimestampType, try_to_timestamp", call));

static GET_TIMESTAMP_NTZ: Function = parsing("gettimestampntz", |_| Ok(TimestampNtz))
    .shown_as(|call| show_parsing("TimestampNTZType, try_to_timestamp", call));

const fn parsing(name: &'static str, output: fn(&[Expr]) -> Result<DataType>) -> Function {
    Function::new(name, &[Input::OneOf(&[STRING, DATE, ANY_TIMESTAMP]), STRING], output, Body::Scalar(parse))
        .with_nulls(NULL_IF_UNREADABLE)
}

const NULL_IF_UNREADABLE: Nulls =
    Nulls::Handle(|args, dialect| !dialect.ansi || args.iter().any(Expr::is_nullable));

const fn reading_seconds(name: &'static str) -> Function {
    const INPUTS: &[Input] =
        &[Input::OneOf(&[STRING, DATE, ANY_TIMESTAMP, NULL]), Input::OneOf(&[STRING, NULL])];
    Function::new(name, INPUTS, |_| Ok(DataType::Long), Body::Scalar(seconds))
        .coerced_by(no_casts)
        .with_nulls(NULL_IF_UNREADABLE)
        .shown_as(|call| with_settings(format!("Some({}), {}", call.dialect.zone, call.dialect.ansi), call))
}

fn seconds(call: &Binding) -> Bound {
    let zone = call.dialect.zone;
    unless_void(call, || match call.input(0) {
        Date => call.kernel::<i32, _>(move |days| {
            zone.start_of_day(days).map(|instant| instant / MICROS_PER_SECOND).ok_or_else(out_of_range)
        }),
        Timestamp | TimestampNtz => whole_units::<MICROS_PER_SECOND>(call),
        _ => parse_text::<MICROS_PER_SECOND>(call),
    })
}

fn show_parsing(settings: &str, call: &Shown) -> String {
    let Dialect { zone, ansi, .. } = call.dialect;
    format!("gettimestamp({}, {settings}, Some({zone}), {ansi})", call.args.join(", "))
}

fn parse(call: &Binding) -> Bound {
    if call.input(0).is_datetime() {
        // There is nothing to read, so the pattern is not looked at.
        let source =
            ExprKind::BoundReference { ordinal: 0, data_type: call.input(0).clone(), nullable: true };
        let cast = Expr::from(source).cast(call.output.clone(), call.dialect);
        return call.kernel::<Value, _>(move |value| cast.eval(&[value]));
    }
    parse_text::<1>(call)
}

/// The time that each text gives, in whole units of so many microseconds.
fn parse_text<const UNIT: i64>(call: &Binding) -> Bound {
    let Dialect { zone, ansi, .. } = call.dialect;
    let pattern = Pattern::new(call, DatetimePattern::for_parsing);
    let has_zone = *call.output != TimestampNtz;
    call.kernel::<(Text, Text), _>(move |(text, written)| {
        match pattern.with(written, |pattern| pattern.try_parse(text))? {
            Some(parsed) if has_zone => {
                Ok(Some(parsed.instant(zone).ok_or_else(out_of_range)?.div_euclid(UNIT)))
            }
            None if ansi => bail!(
                "CANNOT_PARSE_TIMESTAMP",
                "'{text}' does not fit the pattern '{written}'. To get NULL instead, use try_to_timestamp."
            ),
            parsed => Ok(parsed.map(|parsed| parsed.local)),
        }
    })
}
