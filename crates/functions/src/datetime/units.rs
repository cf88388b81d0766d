//! Adding and counting a named unit: `timestampadd(HOUR, 3, t)` and `timestampdiff(DAY, a, b)`.
//!
//! The parser turns the unit into a string. A last argument holds the zone's name, and is NULL until the analyzer
//! has seen the call, because that is how Spark's plans show it.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Form, Function, Shown, lit};
use catalyst_types::time::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, split_day};
use catalyst_types::{DataType, Dialect, Error, Result};

use super::moving::{add_days, add_months};
use super::{clock_zone, out_of_range};
use crate::coerce::read_as;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&TIMESTAMP_ADD, &TIMESTAMP_DIFF];

/// A unit of time, by what it is counted in.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Micros(i64),
    Days(i32),
    Months(i32),
}

impl Unit {
    /// The unit with this name, in capitals.
    pub fn named(name: &str) -> Option<Unit> {
        Some(match name {
            "MICROSECOND" => Unit::Micros(1),
            "MILLISECOND" => Unit::Micros(1000),
            "SECOND" => Unit::Micros(MICROS_PER_SECOND),
            "MINUTE" => Unit::Micros(60 * MICROS_PER_SECOND),
            "HOUR" => Unit::Micros(3600 * MICROS_PER_SECOND),
            "DAY" => Unit::Days(1),
            "WEEK" => Unit::Days(7),
            "MONTH" => Unit::Months(1),
            "QUARTER" => Unit::Months(3),
            "YEAR" => Unit::Months(12),
            _ => return None,
        })
    }
}

static TIMESTAMP_ADD: Function = Function::new(
    "timestampadd",
    &[STRING, LONG, ANY_TIMESTAMP, STRING],
    |args| Ok(args[2].data_type().clone()),
    Body::Scalar(add),
)
.optional_after(3, NO_ZONE)
.coerced_by(|args, dialect| {
    let start = if ANY_TIMESTAMP.accepts(args[2].data_type()) {
        args[2].clone()
    } else {
        as_timestamp(&args[2], dialect)
    };
    with_unit_and_zone(
        &args[0],
        [read_as(&DataType::Long, DataType::is_numeric, &args[1], dialect), start],
        dialect,
    )
})
.shown_as(show)
.doc(
    "The time so many units later.",
    "timestampadd(QUARTER, 1, TIMESTAMP'2023-11-30 08:00')",
    "2024-02-29 08:00:00",
);

static TIMESTAMP_DIFF: Function = Function::new(
    "timestampdiff",
    &[STRING, TIMESTAMP, TIMESTAMP, STRING],
    |_| Ok(DataType::Long),
    Body::Scalar(difference),
)
.optional_after(3, NO_ZONE)
.coerced_by(|args, dialect| {
    with_unit_and_zone(&args[0], [1, 2].map(|index| as_timestamp(&args[index], dialect)), dialect)
})
.shown_as(show)
.doc(
    "The whole units from the first time to the second, on the session's clocks.",
    "timestampdiff(WEEK, DATE'2024-02-01', DATE'2024-02-20')",
    "2",
);

const NO_ZONE: &[fn() -> Expr] = &[|| Expr::null(DataType::Null)];

fn as_timestamp(arg: &Expr, dialect: Dialect) -> Expr {
    read_as(&DataType::Timestamp, DataType::is_datetime, arg, dialect)
}

fn with_unit_and_zone(unit: &Expr, [first, second]: [Expr; 2], dialect: Dialect) -> Vec<Expr> {
    vec![unit.clone(), first, second, lit(dialect.zone.to_string())]
}

fn show(call: &Shown) -> String {
    let written = call.args[..3].join(", ");
    match (call.form, call.exprs[3].data_type()) {
        (Form::ColumnName, _) => format!("{}({written})", call.name),
        (Form::Plan, DataType::Null) => format!("{}({written}, None)", call.name),
        (Form::Plan, _) => format!("{}({written}, Some({}))", call.name, call.args[3]),
    }
}

fn unit_named(name: &str) -> Result<Unit> {
    Unit::named(&name.to_uppercase()).ok_or_else(|| {
        Error::new("INVALID_PARAMETER_VALUE.DATETIME_UNIT", format!("{name} is no unit to count time in."))
    })
}

fn add(call: &Binding) -> Bound {
    let zone = clock_zone(call.output, call.dialect);
    let unit = Pattern::of_argument(call, 0, |name| {
        unit_named(if name.eq_ignore_ascii_case("DAYOFYEAR") { "DAY" } else { name })
    });
    let moved = move |unit: Unit, count: i64, start: i64| match unit {
        Unit::Micros(size) => start.checked_add(count.checked_mul(size)?),
        Unit::Days(size) => add_days(start, count.checked_mul(size.into())?, zone),
        Unit::Months(size) => add_months(start, i32::try_from(count).ok()?.checked_mul(size)?, zone),
    };
    call.kernel::<(Text, i64, i64), _>(move |(name, count, start)| {
        unit.with(name, |unit| moved(*unit, count, start).ok_or_else(out_of_range))
    })
}

fn difference(call: &Binding) -> Bound {
    let unit = Pattern::of_argument(call, 0, unit_named);
    let zone = call.dialect.zone;
    call.kernel::<(Text, i64, i64), _>(move |(name, start, end)| {
        let (start, end) = (zone.to_local(start), zone.to_local(end));
        let elapsed = || end.checked_sub(start).ok_or_else(out_of_range);
        unit.with(name, |unit| match *unit {
            Unit::Micros(size) => Ok(elapsed()? / size),
            Unit::Days(size) => Ok(elapsed()? / MICROS_PER_DAY / i64::from(size)),
            Unit::Months(size) => Ok(whole_months(start, end) / i64::from(size)),
        })
    })
}

/// A month is whole once the start's day and time have come round again.
fn whole_months(start: i64, end: i64) -> i64 {
    let (mut last, end_time) = split_day(end);
    let (first, start_time) = split_day(start);
    // A last day that is not complete does not count.
    if end_time.cmp(&start_time) == first.cmp(&last) {
        last -= (last - first).signum();
    }
    let position = |days| {
        let date = CivilDate::from_days(days);
        date.total_months() * 32 + i64::from(date.day)
    };
    (position(last) - position(first)) / 32
}
