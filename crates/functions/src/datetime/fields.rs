//! The fields of a date or a timestamp.

use catalyst_expressions::{Binding, Body, Function};
use catalyst_types::DataType;
use catalyst_types::time::{CivilDate, DAY_NAMES, MICROS_PER_SECOND, MONTH_NAMES, split_day, weekday};

use super::clock_zone;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &YEAR,
    &QUARTER,
    &MONTH,
    &DAY,
    &DAY.synonym("day"),
    &DAY_OF_WEEK,
    &WEEKDAY,
    &DAY_OF_YEAR,
    &WEEK_OF_YEAR,
    &HOUR,
    &MINUTE,
    &SECOND,
    &DAY_NAME,
    &MONTH_NAME,
];

pub(super) static YEAR: Function = of_date("year", |call| calendar(call, |date| date.year)).doc(
    "A date's year.",
    "year(DATE'2024-08-09')",
    "2024",
);

pub(super) static QUARTER: Function =
    of_date("quarter", |call| calendar(call, |date| date.month.div_ceil(3) as i32)).doc(
        "A date's quarter, from 1 to 4.",
        "quarter(DATE'2024-08-09')",
        "3",
    );

pub(super) static MONTH: Function = of_date("month", |call| calendar(call, |date| date.month as i32)).doc(
    "A date's month, from 1 to 12.",
    "month(DATE'2024-08-09')",
    "8",
);

pub(super) static DAY: Function = of_date("dayofmonth", |call| calendar(call, |date| date.day as i32)).doc(
    "A date's day of the month.",
    "dayofmonth(DATE'2024-08-09')",
    "9",
);

pub(super) static DAY_OF_WEEK: Function =
    of_date("dayofweek", |call| call.kernel::<i32, _>(|days| (weekday(days) + 1) % 7 + 1)).doc(
        "A date's day of the week, from 1 for Sunday to 7.",
        "dayofweek(DATE'2024-08-09')",
        "6",
    );

pub(super) static WEEKDAY: Function = of_date("weekday", |call| call.kernel::<i32, _>(weekday)).doc(
    "A date's day of the week, from 0 for Monday to 6.",
    "weekday(DATE'2024-08-09')",
    "4",
);

pub(super) static DAY_OF_YEAR: Function =
    of_date("dayofyear", |call| calendar(call, |date| date.day_of_year() as i32)).doc(
        "A date's day of the year, from 1.",
        "dayofyear(DATE'2024-03-01')",
        "61",
    );

pub(super) static WEEK_OF_YEAR: Function = of_date("weekofyear", |call| {
    call.kernel::<i32, _>(|days| thursday(days).day_of_year().div_ceil(7) as i32)
})
.doc(
    "A date's ISO week. Weeks start on Monday, and the first has the year's first Thursday.",
    "weekofyear(DATE'2024-12-30')",
    "1",
);

pub(super) static YEAR_OF_WEEK: Function =
    of_date("yearofweek", |call| call.kernel::<i32, _>(|days| thursday(days).year));

pub(super) static HOUR: Function = of_timestamp("hour", |call| clock(call, |seconds| seconds / 3600)).doc(
    "A timestamp's hour.",
    "hour('2024-08-09 17:05:42')",
    "17",
);

pub(super) static MINUTE: Function = of_timestamp("minute", |call| clock(call, |seconds| seconds / 60 % 60))
    .doc("A timestamp's minute.", "minute('2024-08-09 17:05:42')", "5");

static SECOND: Function = of_timestamp("second", |call| clock(call, |seconds| seconds % 60)).doc(
    "A timestamp's whole seconds.",
    "second('2024-08-09 17:05:42.9')",
    "42",
);

static DAY_NAME: Function =
    name_of_date("dayname", |call| short_name(call, |days| DAY_NAMES[weekday(days) as usize])).doc(
        "The short English name of a date's day of the week.",
        "dayname(DATE'2024-08-09')",
        "Fri",
    );

static MONTH_NAME: Function = name_of_date("monthname", |call| {
    short_name(call, |days| MONTH_NAMES[CivilDate::from_days(days).month as usize - 1])
})
.doc("The short English name of a date's month.", "monthname(DATE'2024-08-09')", "Aug");

const fn name_of_date(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[DATE], |_| Ok(DataType::String), Body::Scalar(bind))
}

fn short_name(call: &Binding, name: fn(i32) -> &'static str) -> Bound {
    call.text_kernel::<i32, _>(move |days, out| out.extend_from_slice(&name(days).as_bytes()[..3]))
}

const fn of_date(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[DATE], |_| Ok(DataType::Int), Body::Scalar(bind))
}

const fn of_timestamp(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[ANY_TIMESTAMP], |_| Ok(DataType::Int), Body::Scalar(bind)).shown_as(with_zone)
}

fn calendar(call: &Binding, field: impl Fn(CivilDate) -> i32 + Send + Sync + 'static) -> Bound {
    call.kernel::<i32, _>(move |days| field(CivilDate::from_days(days)))
}

/// The Thursday of a date's week, which decides what year that week belongs to.
fn thursday(days: i32) -> CivilDate {
    CivilDate::from_days(days.saturating_add(3 - weekday(days)))
}

/// `field` is given the seconds since midnight.
fn clock(call: &Binding, field: impl Fn(i32) -> i32 + Send + Sync + 'static) -> Bound {
    let zone = clock_zone(call.input(0), call.dialect);
    call.kernel::<i64, _>(move |micros| {
        field((split_day(zone.to_local(micros)).1 / MICROS_PER_SECOND) as i32)
    })
}
