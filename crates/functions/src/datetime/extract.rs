//! `extract(field FROM source)`, which stands for the function that gives that field.

use catalyst_expressions::{ArithmeticOp, Body, Expr, Form, Function, Input, Shown, lit};
use catalyst_types::time::{MICROS_PER_DAY, MICROS_PER_SECOND, split_day};
use catalyst_types::{DataType, DecimalType, Dialect, Error, IntervalField, Result};

use super::calendar_interval::calendar_field;
use super::clock_zone;
use super::fields::*;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&EXTRACT, &EXTRACT.synonym("datepart"), &EXTRACT.synonym("date_part").shown_as(|call| call.plain())];

static EXTRACT: Function = Function::new(
    "extract",
    &[Input::Any, Input::Any],
    |args| field_of(args, Dialect::default()).map(|field| field.data_type().clone()),
    Body::Replaced(|args, dialect| {
        field_of(args, dialect).unwrap_or_else(|_| refused(&EXTRACT, args, dialect))
    }),
)
.shown_as(show)
.doc("One field of a date, a timestamp or an interval.", "extract(DOY FROM DATE'2024-02-09')", "40");

fn show(call: &Shown) -> String {
    match call.form {
        Form::Plan => call.plain(),
        Form::ColumnName => format!("{}({})", call.name, call.args.join(" FROM ")),
    }
}

fn field_of(args: &[Expr], dialect: Dialect) -> Result<Expr> {
    let (field, source) = (&args[0], &args[1]);
    if !field.is_foldable() || !matches!(field.data_type(), DataType::String | DataType::Null) {
        return Err(Error::new("NON_FOLDABLE_ARGUMENT", "The field to extract must be a constant string."));
    }
    let Some(name) = field.eval(&[])?.as_str().map(str::to_uppercase) else {
        return Ok(Expr::null(DataType::Double));
    };
    let of = |function: &'static Function| function.call(vec![source.clone()], dialect);
    use {DataType::*, IntervalField::*};
    Ok(match (source.data_type(), unit(&name), name.as_str()) {
        (YearMonthInterval(range) | DayTimeInterval(range), Some(unit), _)
            if (range.start..=range.end).contains(&unit) =>
        {
            of(interval_field(unit))
        }
        (CalendarInterval, Some(unit), _) => of(calendar_field(unit)),
        (YearMonthInterval(_) | DayTimeInterval(_) | CalendarInterval, ..) => {
            return Err(no_such_field(&name, source));
        }
        (_, Some(Year), _) => of(&YEAR),
        (_, Some(Month), _) => of(&MONTH),
        (_, Some(Day), _) => of(&DAY),
        (_, Some(Hour), _) => of(&HOUR),
        (_, Some(Minute), _) => of(&MINUTE),
        (_, Some(Second), _) => of(&SECOND_WITH_FRACTION),
        (.., "YEAROFWEEK") => of(&YEAR_OF_WEEK),
        (.., "QUARTER" | "QTR") => of(&QUARTER),
        (.., "WEEK" | "W" | "WEEKS") => of(&WEEK_OF_YEAR),
        (.., "DAYOFWEEK" | "DOW") => of(&DAY_OF_WEEK),
        (.., "DAYOFWEEK_ISO" | "DOW_ISO") => {
            of(&WEEKDAY).arithmetic(ArithmeticOp::Add, &lit(1), dialect.ansi)
        }
        (.., "DOY") => of(&DAY_OF_YEAR),
        _ => return Err(no_such_field(&name, source)),
    })
}

fn no_such_field(name: &str, source: &Expr) -> Error {
    Error::new("INVALID_EXTRACT_FIELD", format!("\"{}\" has no field `{name}`.", source.data_type().sql()))
}

fn unit(name: &str) -> Option<IntervalField> {
    Some(match name {
        "YEAR" | "Y" | "YEARS" | "YR" | "YRS" => IntervalField::Year,
        "MONTH" | "MON" | "MONS" | "MONTHS" => IntervalField::Month,
        "DAY" | "D" | "DAYS" => IntervalField::Day,
        "HOUR" | "H" | "HOURS" | "HR" | "HRS" => IntervalField::Hour,
        "MINUTE" | "M" | "MIN" | "MINS" | "MINUTES" => IntervalField::Minute,
        "SECOND" | "S" | "SEC" | "SECONDS" | "SECS" => IntervalField::Second,
        _ => return None,
    })
}

const MICROS_PER_MINUTE: i64 = 60 * MICROS_PER_SECOND;
pub(super) const SECONDS: DataType = DataType::Decimal(DecimalType { precision: 8, scale: 6 });

static SECOND_WITH_FRACTION: Function = Function::new(
    "secondwithfraction",
    &[ANY_TIMESTAMP],
    |_| Ok(SECONDS),
    Body::Scalar(|call| {
        let zone = clock_zone(call.input(0), call.dialect);
        call.kernel::<i64, _>(move |micros| {
            i128::from(split_day(zone.to_local(micros)).1 % MICROS_PER_MINUTE)
        })
    }),
)
.shown_as(with_zone);

/// The function that gives one field of an interval, with the interval's sign.
pub(super) fn interval_field(unit: IntervalField) -> &'static Function {
    macro_rules! field {
        ($name:literal, $output:expr, $amount:ty, $body:expr) => {{
            let body = const { Body::Scalar(|call| call.kernel::<$amount, _>($body)) };
            Function::new(concat!("extractansiinterval", $name), &[Input::Interval], |_| Ok($output), body)
        }};
    }
    static FIELDS: [Function; 6] = [
        field!("years", DataType::Int, i32, |months| months / 12),
        field!("months", DataType::Byte, i32, |months| (months % 12) as i8),
        field!("days", DataType::Int, i64, |micros| (micros / MICROS_PER_DAY) as i32),
        field!("hours", DataType::Byte, i64, |micros| (micros / MICROS_PER_MINUTE / 60 % 24) as i8),
        field!("minutes", DataType::Byte, i64, |micros| (micros / MICROS_PER_MINUTE % 60) as i8),
        field!("seconds", SECONDS, i64, |micros| i128::from(micros % MICROS_PER_MINUTE)),
    ];
    &FIELDS[unit as usize]
}
