//! What `+`, `-`, `*` and `/` mean for dates, timestamps and intervals.

use catalyst_expressions::{ArithmeticOp, Body, Expr, Function, Input, Shown};
use catalyst_types::DataType::{self, *};
use catalyst_types::time::MICROS_PER_DAY;
use catalyst_types::{Dialect, Error, IntervalField, IntervalRange};

use super::calendar_interval::{
    DATE_PLUS_CALENDAR, DIVIDE_CALENDAR, MULTIPLY_CALENDAR, TIMESTAMP_PLUS_CALENDAR,
};
use super::days::{ADD_MONTHS, DATE_ADD, DATE_SUB};
use super::extract::interval_field;
use super::interval::{DIVIDE_INTERVAL, MULTIPLY_INTERVAL};
use super::moving::{add_months, add_time};
use super::{clock_zone, out_of_range};
use crate::NEGATIVE;
use crate::coerce::read_as;
use crate::describe::*;

const WHOLE_DAYS: IntervalRange = IntervalRange { start: IntervalField::Day, end: IntervalField::Day };

/// The call that `left op right` stands for, or `None` if it is ordinary arithmetic. Both operands must be
/// resolved. The call's arguments may still need casts.
pub fn datetime_arithmetic(op: ArithmeticOp, left: &Expr, right: &Expr, dialect: Dialect) -> Option<Expr> {
    let call = |function: &'static Function, a: &Expr, b: &Expr| {
        Some(function.call(vec![a.clone(), b.clone()], dialect))
    };
    let (a, b) = (left.data_type(), right.data_type());
    match op {
        ArithmeticOp::Add | ArithmeticOp::Subtract if is_among_intervals(a, b) => None,
        ArithmeticOp::Add if is_any_interval(a) || (b.is_datetime() && !a.is_datetime()) => {
            add(right, left, dialect)
        }
        ArithmeticOp::Add => add(left, right, dialect),
        ArithmeticOp::Subtract => subtract(left, right, dialect),
        ArithmeticOp::Multiply if a.is_interval() => call(&MULTIPLY_INTERVAL, left, right),
        ArithmeticOp::Multiply if b.is_interval() => call(&MULTIPLY_INTERVAL, right, left),
        ArithmeticOp::Divide if a.is_interval() => call(&DIVIDE_INTERVAL, left, right),
        ArithmeticOp::Multiply if *a == CalendarInterval => call(&MULTIPLY_CALENDAR, left, right),
        ArithmeticOp::Multiply if *b == CalendarInterval => call(&MULTIPLY_CALENDAR, right, left),
        ArithmeticOp::Divide if *a == CalendarInterval => call(&DIVIDE_CALENDAR, left, right),
        _ => None,
    }
}

fn is_any_interval(data_type: &DataType) -> bool {
    data_type.is_interval() || *data_type == CalendarInterval
}

fn is_among_intervals(a: &DataType, b: &DataType) -> bool {
    [a, b].iter().all(|operand| is_any_interval(operand) || **operand == Null)
}

fn add(start: &Expr, amount: &Expr, dialect: Dialect) -> Option<Expr> {
    let plus = |function: &'static Function, start: &Expr| {
        function.call(vec![start.clone(), amount.clone()], dialect)
    };
    Some(match (start.data_type(), amount.data_type()) {
        (own, Null) if own.is_datetime() => {
            return add(start, &amount.cast(IntervalRange::DAY_TO_SECOND.data_type(), dialect), dialect);
        }
        (Date, DayTimeInterval(WHOLE_DAYS)) => {
            DATE_ADD.call(vec![start.clone(), days_in(amount, dialect)], dialect)
        }
        (Date, DayTimeInterval(_)) => plus(&TIMESTAMP_PLUS_TIME, &start.cast(Timestamp, dialect)),
        (Date, YearMonthInterval(_)) => plus(&DATE_PLUS_MONTHS, start),
        (Timestamp | TimestampNtz, YearMonthInterval(_)) => plus(&TIMESTAMP_PLUS_MONTHS, start),
        (own, DayTimeInterval(_)) => plus(&TIMESTAMP_PLUS_TIME, start).cast(own.clone(), dialect),
        (Date, CalendarInterval) => plus(&DATE_PLUS_CALENDAR, start),
        (own, CalendarInterval) => plus(&TIMESTAMP_PLUS_CALENDAR, start).cast(own.clone(), dialect),
        (Date, days) if *days != String => plus(&DATE_ADD, start),
        _ => return None,
    })
}

fn subtract(left: &Expr, right: &Expr, dialect: Dialect) -> Option<Expr> {
    let minus = |function: &'static Function| function.call(vec![left.clone(), right.clone()], dialect);
    Some(match (left.data_type(), right.data_type()) {
        (Date, DayTimeInterval(WHOLE_DAYS)) => {
            DATE_ADD.call(vec![left.clone(), NEGATIVE.call(vec![days_in(right, dialect)], dialect)], dialect)
        }
        (Date, DayTimeInterval(_) | CalendarInterval)
        | (Date | Timestamp | TimestampNtz, YearMonthInterval(_)) => minus(&MINUS_INTERVAL),
        (own, DayTimeInterval(_) | CalendarInterval) => minus(&MINUS_INTERVAL).cast(own.clone(), dialect),
        (Timestamp | TimestampNtz, _) | (_, Timestamp | TimestampNtz) => minus(&SUBTRACT_TIMESTAMPS),
        (_, Date) | (Date, Null) => minus(&SUBTRACT_DATES),
        (Date, String) if dialect.ansi => minus(&SUBTRACT_DATES),
        (Date, days) if *days != String => minus(&DATE_SUB),
        _ => return None,
    })
}

fn days_in(interval: &Expr, dialect: Dialect) -> Expr {
    interval_field(IntervalField::Day).call(vec![interval.clone()], dialect)
}

pub(super) fn show_sum(call: &Shown) -> std::string::String {
    call.args.join(" + ")
}

static DATE_PLUS_MONTHS: Function =
    Function::new("date_add_ym_interval", &[DATE, Input::Interval], same_as_first, ADD_MONTHS.body)
        .shown_as(show_sum);

static TIMESTAMP_PLUS_MONTHS: Function = Function::new(
    "timestamp_add_ym_interval",
    &[ANY_TIMESTAMP, Input::Interval],
    same_as_first,
    Body::Scalar(|call| {
        let zone = clock_zone(call.output, call.dialect);
        call.kernel::<(i64, i32), _>(move |(start, months)| {
            add_months(start, months, zone).ok_or_else(out_of_range)
        })
    }),
)
.shown_as(show_sum);

static TIMESTAMP_PLUS_TIME: Function = Function::new(
    "timestamp_add_interval",
    &[ANY_TIMESTAMP, Input::Interval],
    same_as_first,
    Body::Scalar(|call| {
        let zone = clock_zone(call.output, call.dialect);
        call.kernel::<(i64, i64), _>(move |(start, micros)| {
            add_time(start, micros, zone).ok_or_else(out_of_range)
        })
    }),
)
.shown_as(show_sum);

/// Adds the opposite of the interval.
static MINUS_INTERVAL: Function = Function::new(
    "datetime_sub",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, dialect| {
        let (function, start) = match (args[0].data_type(), args[1].data_type()) {
            (Date, YearMonthInterval(_)) => (&DATE_PLUS_MONTHS, args[0].clone()),
            (_, YearMonthInterval(_)) => (&TIMESTAMP_PLUS_MONTHS, args[0].clone()),
            (Date, CalendarInterval) => (&DATE_PLUS_CALENDAR, args[0].clone()),
            (_, CalendarInterval) => (&TIMESTAMP_PLUS_CALENDAR, args[0].clone()),
            (Date, _) => (&TIMESTAMP_PLUS_TIME, args[0].cast(Timestamp, dialect)),
            _ => (&TIMESTAMP_PLUS_TIME, args[0].clone()),
        };
        function.call(vec![start, NEGATIVE.call(vec![args[1].clone()], dialect)], dialect)
    }),
)
.shown_as(|call| call.args.join(" - "));

static SUBTRACT_TIMESTAMPS: Function = Function::new(
    "subtract_timestamps",
    &[ANY_TIMESTAMP, ANY_TIMESTAMP],
    |args| Expr::common_type(args).map(|_| IntervalRange::DAY_TO_SECOND.data_type()),
    Body::Scalar(|call| {
        let zone = clock_zone(call.input(0), call.dialect);
        call.kernel::<(i64, i64), _>(move |(end, start)| {
            zone.to_local(end).checked_sub(zone.to_local(start)).ok_or_else(too_far_apart)
        })
    }),
)
.coerced_by(|args, dialect| {
    let has = |wanted: DataType| args.iter().any(|arg| *arg.data_type() == wanted);
    let to = if has(Timestamp) { Timestamp } else { TimestampNtz };
    match has(String) && !dialect.ansi {
        true => args.to_vec(),
        false => args.iter().map(|arg| read_as(&to, DataType::is_datetime, arg, dialect)).collect(),
    }
})
.shown_as(|call| infix("-", call));

static SUBTRACT_DATES: Function = Function::new(
    "subtract_dates",
    &[DATE, DATE],
    |_| Ok(WHOLE_DAYS.data_type()),
    Body::Scalar(|call| {
        call.kernel::<(i32, i32), _>(|(end, start)| {
            (i64::from(end) - i64::from(start)).checked_mul(MICROS_PER_DAY).ok_or_else(too_far_apart)
        })
    }),
)
.shown_as(|call| infix("-", call));

fn too_far_apart() -> Error {
    Error::new("ARITHMETIC_OVERFLOW", "The difference does not fit an interval.")
}
