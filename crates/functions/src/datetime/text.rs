//! Dates and timestamps to and from text, as a cast reads them or as a pattern says.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, ExprKind, Form, Function, Input, Nulls, Shown};
use catalyst_types::DataType::{self, Date, Timestamp, TimestampNtz};
use catalyst_types::time::{DatetimePattern, split_day};
use catalyst_types::{Dialect, Result, Value, bail};

use crate::coerce::as_string;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &DATE_FORMAT,
    &TO_DATE,
    &TO_TIMESTAMP,
    &TO_TIMESTAMP.synonym("to_timestamp_ltz"),
    &TO_TIMESTAMP_NTZ,
    &TRY_TO_TIMESTAMP,
];

static DATE_FORMAT: Function = Function::new(
    "date_format",
    &[TIMESTAMP, STRING],
    |_| Ok(DataType::String),
    Body::Scalar(|call| {
        let (pattern, zone) = (Pattern::new(call, DatetimePattern::new), call.dialect.zone);
        call.text_kernel::<(i64, Text), _>(move |(instant, text), out| {
            pattern.with(text, |pattern| {
                pattern.write(out, split_day(zone.to_local(instant)), zone.offset_at(instant));
                Ok(())
            })
        })
    }),
)
.shown_as(with_zone)
.doc("Writes a timestamp as a pattern says.", "date_format(DATE'2024-02-09', 'd MMM yyyy')", "9 Feb 2024");

static TO_DATE: Function = reading("to_date", |args, dialect| match args {
    [value] => value.cast(Date, dialect),
    _ => GET_DATE.call(args.to_vec(), dialect).cast(Date, dialect),
})
.shown_as(|call| show_reading("", call.dialect.ansi, call))
.doc("Reads a date, with a pattern if one is given.", "to_date('09/02/2024', 'dd/MM/yyyy')", "2024-02-09");

static TO_TIMESTAMP: Function = reading("to_timestamp", read_timestamp)
    .coerced_by(unless_seconds)
    .shown_as(|call| show_reading("TimestampType, ", call.dialect.ansi, call))
    .doc(
        "Reads a timestamp, with a pattern if one is given.",
        "to_timestamp('2024-02-09T18:30')",
        "2024-02-09 18:30:00",
    );

static TRY_TO_TIMESTAMP: Function =
    reading("try_to_timestamp", |args, dialect| read_timestamp(args, Dialect { ansi: false, ..dialect }))
        .coerced_by(unless_seconds)
        .shown_as(|call| show_reading("TimestampType, ", false, call))
        .doc("As `to_timestamp`, but bad text gives NULL.", "try_to_timestamp('25:00', 'HH:mm')", "NULL");

static TO_TIMESTAMP_NTZ: Function = reading("to_timestamp_ntz", |args, dialect| match args {
    [value] => value.cast(TimestampNtz, dialect),
    _ => GET_TIMESTAMP_NTZ.call(args.to_vec(), dialect),
})
.shown_as(|call| show_reading("TimestampNTZType, ", call.dialect.ansi, call))
.doc(
    "Reads a time on no particular zone's clocks.",
    "to_timestamp_ntz('6 PM', 'h a')",
    "1970-01-01 18:00:00",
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

/// A number with no pattern counts seconds since 1970.
fn unless_seconds(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    if args.len() == 1 && args[0].data_type().is_numeric() { args.to_vec() } else { as_text(args, dialect) }
}

fn read_timestamp(args: &[Expr], dialect: Dialect) -> Expr {
    match args {
        [value] => value.cast(Timestamp, dialect),
        _ => GET_TIMESTAMP.call(args.to_vec(), dialect),
    }
}

fn show_reading(result: &str, ansi: bool, call: &Shown) -> String {
    if call.form == Form::ColumnName {
        return call.plain();
    }
    let pattern = call.args.get(1).map_or("None".into(), |pattern| format!("Some({pattern})"));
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
        .with_nulls(Nulls::Handle(|args, dialect| !dialect.ansi || args.iter().any(Expr::is_nullable)))
}

fn show_parsing(settings: &str, call: &Shown) -> String {
    let Dialect { zone, ansi, .. } = call.dialect;
    format!("gettimestamp({}, {settings}, Some({zone}), {ansi})", call.args.join(", "))
}

fn parse(call: &Binding) -> Bound {
    let Dialect { zone, ansi, .. } = call.dialect;
    if call.input(0).is_datetime() {
        // There is nothing to read, so the pattern is not looked at.
        let source =
            ExprKind::BoundReference { ordinal: 0, data_type: call.input(0).clone(), nullable: true };
        let cast = Expr::from(source).cast(call.output.clone(), call.dialect);
        return call.kernel::<Value, _>(move |value| cast.eval(&[value]));
    }
    let (pattern, has_zone) = (Pattern::new(call, DatetimePattern::new), *call.output == Timestamp);
    call.kernel::<(Text, Text), _>(move |(text, written)| {
        let parsed = pattern.with(written, |pattern| Ok(pattern.parse(text)))?;
        match parsed.and_then(|parsed| if has_zone { parsed.instant(zone) } else { Some(parsed.local) }) {
            None if ansi => bail!(
                "CANNOT_PARSE_TIMESTAMP",
                "'{text}' does not fit the pattern '{written}'. To get NULL instead, use try_to_timestamp."
            ),
            micros => Ok(micros),
        }
    })
}
