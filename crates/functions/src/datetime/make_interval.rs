//! Intervals from their fields. Fields that are left out are zero.

use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, lit};
use catalyst_types::time::CalendarInterval;
use catalyst_types::{DataType, Decimal, DecimalType, IntervalField, IntervalRange, TimeZone, Value, bail};

use super::forgiving;
use super::interval::too_long;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&MAKE_YM_INTERVAL, &MAKE_DT_INTERVAL, &MAKE_INTERVAL, &TRY_MAKE_INTERVAL];

const SECONDS_TYPE: DataType = DataType::Decimal(DecimalType { precision: 18, scale: 6 });
const SECONDS: Input = Input::Exact(SECONDS_TYPE);

fn zero() -> Expr {
    lit(0)
}

fn no_seconds() -> Expr {
    Expr::literal(Decimal { unscaled: 0, scale: 6 }.into(), SECONDS_TYPE, TimeZone::UTC)
}

static MAKE_YM_INTERVAL: Function = Function::new(
    "make_ym_interval",
    &[INT, INT],
    |_| Ok(IntervalRange::YEAR_TO_MONTH.data_type()),
    Body::Scalar(|call| {
        call.kernel::<(i32, i32), _>(|(years, months)| sum(years, 12, months).ok_or_else(too_long))
    }),
)
.optional_after(0, &[zero, zero])
.doc("The interval of some years and months.", "make_ym_interval(1, 14)", "2-2");

static MAKE_DT_INTERVAL: Function = Function::new(
    "make_dt_interval",
    &[INT, INT, INT, SECONDS],
    |_| Ok(IntervalRange::DAY_TO_SECOND.data_type()),
    Body::Scalar(|call| {
        call.kernel::<(i32, i32, i32, i128), _>(|(days, hours, minutes, seconds)| {
            micros(i64::from(days) * 24 + i64::from(hours), minutes, seconds).ok_or_else(too_long)
        })
    }),
)
.optional_after(0, &[zero, zero, zero, no_seconds])
.doc(
    "The interval of some days, hours, minutes and seconds.",
    "make_dt_interval(0, 25, 0, 1.5)",
    "1 01:00:01.500000000",
);

const CALENDAR_FIELDS: &[Input] = &[INT, INT, INT, INT, INT, INT, SECONDS];

static MAKE_INTERVAL: Function = Function::new(
    "make_interval",
    CALENDAR_FIELDS,
    |_| Ok(DataType::CalendarInterval),
    Body::Scalar(calendar),
)
.optional_after(0, &[zero, zero, zero, zero, zero, zero, no_seconds])
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| with_settings(call.dialect.ansi, call))
.doc(
    "The interval of some years, months, weeks, days, hours, minutes and seconds.",
    "make_interval(0, 2, 1, 3)",
    "2 months 10 days",
);

static TRY_MAKE_INTERVAL: Function = Function::new(
    "try_make_interval",
    CALENDAR_FIELDS,
    decided_later,
    Body::Replaced(|args, dialect| MAKE_INTERVAL.call(args.to_vec(), forgiving(dialect))),
)
.optional_after(1, &[zero, zero, zero, zero, zero, no_seconds])
.doc("As `make_interval`, but an overflow gives NULL.", "try_make_interval(200000000)", "NULL");

fn calendar(call: &Binding) -> Bound {
    let ansi = call.dialect.ansi;
    call.row_kernel(move |args| {
        use Value::{Decimal, Int};
        let [Int(years), Int(months), Int(weeks), Int(days), Int(hours), Int(minutes), Decimal(seconds)] =
            *args
        else {
            return Ok(Value::Null);
        };
        match (sum(years, 12, months), sum(weeks, 7, days), micros(hours.into(), minutes, seconds.unscaled)) {
            (Some(months), Some(days), Some(micros)) => {
                Ok(Value::CalendarInterval(CalendarInterval { months, days, micros }))
            }
            _ if ansi => bail!(
                "ARITHMETIC_OVERFLOW",
                "The fields do not fit an interval. To get NULL instead, use try_make_interval."
            ),
            _ => Ok(Value::Null),
        }
    })
}

fn sum(large: i32, size: i32, small: i32) -> Option<i32> {
    large.checked_mul(size)?.checked_add(small)
}

fn micros(hours: i64, minutes: i32, rest: i128) -> Option<i64> {
    (i128::from(hours * 60 + i64::from(minutes)) * i128::from(IntervalField::Minute.size()) + rest)
        .try_into()
        .ok()
}
