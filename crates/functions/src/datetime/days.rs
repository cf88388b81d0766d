//! Counting in whole days and months.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, lit, with_integer_type};
use catalyst_types::time::{CivilDate, DAY_NAMES, MICROS_PER_SECOND, split_day, weekday};
use catalyst_types::{DataType, Dialect, TimeZone, bail};

use super::{DATE_OR_NULL, out_of_range, unless_void};
use crate::coerce::{read_as, widened};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &DATE_ADD,
    &DATE_ADD.synonym("dateadd").shown_as(|call| named("date_add", call)),
    &DATE_SUB,
    &DATE_DIFF,
    &DATE_DIFF.synonym("date_diff"),
    &ADD_MONTHS,
    &LAST_DAY,
    &NEXT_DAY,
    &MONTHS_BETWEEN,
];

const DAYS: Input = Input::OneOf(&[INT, Input::Exact(DataType::Short), Input::Exact(DataType::Byte), NULL]);

pub(super) static DATE_ADD: Function = Function::new(
    "date_add",
    &[DATE_OR_NULL, DAYS],
    |_| Ok(DataType::Date),
    Body::Scalar(|call| move_by_days(call, 1)),
)
.coerced_by(as_date_and_days)
.doc("The date some days later.", "date_add(DATE'2024-02-28', 2)", "2024-03-01");

pub(super) static DATE_SUB: Function = Function::new(
    "date_sub",
    &[DATE_OR_NULL, DAYS],
    |_| Ok(DataType::Date),
    Body::Scalar(|call| move_by_days(call, -1)),
)
.coerced_by(as_date_and_days)
.doc("The date some days earlier.", "date_sub(DATE'2024-03-01', 1)", "2024-02-29");

/// A `BIGINT` or a fraction is refused rather than narrowed. Outside ANSI mode, so is a column of strings.
fn as_date_and_days(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let days = match args[1].data_type() {
        DataType::String if dialect.ansi => args[1].cast(DataType::Int, dialect),
        DataType::String if args[1].is_foldable() => {
            match args[1].cast(DataType::Int, Dialect { ansi: true, ..dialect }).eval(&[]) {
                Ok(days) => Expr::literal(days, DataType::Int, dialect.zone),
                Err(_) => NOT_DAYS.call(vec![args[1].clone()], dialect),
            }
        }
        _ => args[1].clone(),
    };
    match args[0].data_type() {
        DataType::Null => vec![args[0].clone(), days],
        _ => vec![read_as(&DataType::Date, DataType::is_datetime, &args[0], dialect), days],
    }
}

/// Stands for a constant that spells no number of days, and fails when it is folded. A coercion itself cannot fail.
static NOT_DAYS: Function = Function::new(
    "days",
    &[STRING],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| {
        bail!("SECOND_FUNCTION_ARGUMENT_NOT_INTEGER", "'{}' is no whole number of days.", call.args[0])
    }),
);

fn move_by_days(call: &Binding, direction: i64) -> Bound {
    unless_void(call, || {
        with_integer_type!(call.input(1), T => call.kernel::<(i32, T), _>(move |(date, days)| {
            i32::try_from(i64::from(date) + direction * widened(days)).map_err(|_| out_of_range())
        }))
    })
}

static DATE_DIFF: Function = Function::new(
    "datediff",
    &[DATE, DATE],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| call.kernel::<(i32, i32), _>(|(end, start)| end.wrapping_sub(start))),
)
.doc("The days from the second date to the first.", "datediff(DATE'2024-03-01', DATE'2024-02-01')", "29");

pub(super) static ADD_MONTHS: Function = Function::new(
    "add_months",
    &[DATE, INT],
    same_as_first,
    Body::Scalar(|call| {
        call.kernel::<(i32, i32), _>(|(date, months)| {
            CivilDate::from_days(date).add_months(months).ok_or_else(out_of_range)
        })
    }),
)
.doc(
    "The same day some months later, or that month's last.",
    "add_months(DATE'2024-01-31', 1)",
    "2024-02-29",
);

static LAST_DAY: Function = Function::new(
    "last_day",
    &[DATE],
    same_as_first,
    Body::Scalar(|call| {
        call.kernel::<i32, _>(|days| {
            let date = CivilDate::from_days(days);
            days.checked_add((date.days_in_month() - date.day) as i32).ok_or_else(out_of_range)
        })
    }),
)
.doc("The last day of a date's month.", "last_day(DATE'2024-02-09')", "2024-02-29");

static NEXT_DAY: Function = Function::new(
    "next_day",
    &[DATE, STRING],
    same_as_first,
    Body::Scalar(|call| {
        let ansi = call.dialect.ansi;
        call.kernel::<(i32, Text), _>(move |(days, name)| {
            let is_named =
                |day: &&str| [&day[..2], &day[..3], day].iter().any(|form| form.eq_ignore_ascii_case(name));
            match DAY_NAMES.iter().position(is_named) {
                Some(wanted) => {
                    let wait = (wanted as i32 + 6 - weekday(days)) % 7 + 1;
                    days.checked_add(wait).map(Some).ok_or_else(out_of_range)
                }
                None if ansi => {
                    bail!("ILLEGAL_DAY_OF_WEEK", "'{name}' is no day of the week, as Mo, Mon and Monday are.")
                }
                None => Ok(None),
            }
        })
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| with_settings(call.dialect.ansi, call))
.doc(
    "The first later date that is a given day of the week.",
    "next_day(DATE'2024-02-09', 'Fri')",
    "2024-02-16",
);

static MONTHS_BETWEEN: Function = Function::new(
    "months_between",
    &[TIMESTAMP, TIMESTAMP, BOOLEAN],
    |_| Ok(DataType::Double),
    Body::Scalar(|call| {
        let zone = call.dialect.zone;
        call.kernel::<(i64, i64, bool), _>(move |(end, start, rounds)| {
            let months = months_between(end, start, zone);
            if rounds { (months * 1e8 + 0.5).floor() / 1e8 } else { months }
        })
    }),
)
.optional_after(2, &[|| lit(true)])
.shown_as(with_zone)
.doc(
    "The months from the second time to the first, to 8 places unless told not to round. A day is 1/31 of one.",
    "months_between(DATE'2024-03-10', DATE'2024-01-09')",
    "2.03225806",
);

/// The time of day counts only if the two days differ, and are not both the last of their months.
fn months_between(end: i64, start: i64, zone: TimeZone) -> f64 {
    let [(end, end_time), (start, start_time)] = [end, start].map(|instant| {
        let (days, time) = split_day(zone.to_local(instant));
        (
            CivilDate::from_days(days),
            zone.start_of_day(days).map_or(time, |midnight| instant - midnight) / MICROS_PER_SECOND,
        )
    });
    let months = (end.total_months() - start.total_months()) as f64;
    if end.day == start.day || [end, start].iter().all(|date| date.day == date.days_in_month()) {
        return months;
    }
    let seconds = (i64::from(end.day) - i64::from(start.day)) * 86_400 + end_time - start_time;
    months + seconds as f64 / (31.0 * 86_400.0)
}
