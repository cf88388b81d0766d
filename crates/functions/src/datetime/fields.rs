//! The fields of a date or a timestamp, and a date from its fields.

use catalyst_expressions::{Binding, Body, Function, Nulls};
use catalyst_types::time::{CivilDate, MICROS_PER_SECOND, split_day};
use catalyst_types::{DataType, bail};

use super::clock_zone;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&YEAR, &QUARTER, &MONTH, &DAY, &DAY.synonym("day"), &DAY_OF_WEEK, &HOUR, &MINUTE, &SECOND, &MAKE_DATE];

static YEAR: Function = of_date("year", |call| calendar(call, |date| date.year)).doc(
    "A date's year.",
    "year(DATE'2024-08-09')",
    "2024",
);

static QUARTER: Function = of_date("quarter", |call| calendar(call, |date| date.month.div_ceil(3) as i32))
    .doc("A date's quarter, from 1 to 4.", "quarter(DATE'2024-08-09')", "3");

static MONTH: Function = of_date("month", |call| calendar(call, |date| date.month as i32)).doc(
    "A date's month, from 1 to 12.",
    "month(DATE'2024-08-09')",
    "8",
);

static DAY: Function = of_date("dayofmonth", |call| calendar(call, |date| date.day as i32)).doc(
    "A date's day of the month.",
    "dayofmonth(DATE'2024-08-09')",
    "9",
);

/// Day zero, 1970-01-01, was a Thursday.
static DAY_OF_WEEK: Function =
    of_date("dayofweek", |call| call.kernel::<i32, _>(|days| (days.rem_euclid(7) + 4) % 7 + 1)).doc(
        "A date's day of the week, from 1 for Sunday to 7.",
        "dayofweek(DATE'2024-08-09')",
        "6",
    );

static HOUR: Function = of_timestamp("hour", |call| clock(call, |seconds| seconds / 3600)).doc(
    "A timestamp's hour.",
    "hour('2024-08-09 17:05:42')",
    "17",
);

static MINUTE: Function = of_timestamp("minute", |call| clock(call, |seconds| seconds / 60 % 60)).doc(
    "A timestamp's minute.",
    "minute('2024-08-09 17:05:42')",
    "5",
);

static SECOND: Function = of_timestamp("second", |call| clock(call, |seconds| seconds % 60)).doc(
    "A timestamp's whole seconds.",
    "second('2024-08-09 17:05:42.9')",
    "42",
);

const fn of_date(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[DATE], |_| Ok(DataType::Int), Body::Scalar(bind))
}

const fn of_timestamp(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[ANY_TIMESTAMP], |_| Ok(DataType::Int), Body::Scalar(bind))
        .shown_as(|call| with_settings(format!("Some({})", call.dialect.zone), call))
}

fn calendar(call: &Binding, field: impl Fn(CivilDate) -> i32 + Send + Sync + 'static) -> Bound {
    call.kernel::<i32, _>(move |days| field(CivilDate::from_days(days)))
}

/// `field` is given the seconds since midnight.
fn clock(call: &Binding, field: impl Fn(i32) -> i32 + Send + Sync + 'static) -> Bound {
    let zone = clock_zone(call.input(0), call.dialect);
    call.kernel::<i64, _>(move |micros| {
        field((split_day(zone.to_local(micros)).1 / MICROS_PER_SECOND) as i32)
    })
}

static MAKE_DATE: Function = Function::new(
    "make_date",
    &[INT, INT, INT],
    |_| Ok(DataType::Date),
    Body::Scalar(|call| {
        let ansi = call.dialect.ansi;
        call.kernel::<(i32, i32, i32), _>(move |(year, month, day)| {
            match (CivilDate { year, month: month as u32, day: day as u32 }).to_days() {
                None if ansi => bail!(
                    "DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION",
                    "There is no date with year {year}, month {month} and day {day}."
                ),
                days => Ok(days),
            }
        })
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| with_settings(call.dialect.ansi, call))
.doc("The date with a year, a month and a day.", "make_date(2024, 2, 29)", "2024-02-29");
