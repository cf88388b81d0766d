//! `sequence(start, stop, step)`: an array that counts from one whole number, date or timestamp to another.
//!
//! Each element is worked out from the start, not from the one before it. So counting by months from January 31
//! comes back to March 31, although February is shorter.

use std::iter::once;

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::{Arguments, Native};
use catalyst_expressions::widening::widest;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, with_integer_type};
use catalyst_types::columnar::{list_array, value_at};
use catalyst_types::limits::check_elements;
use catalyst_types::time::{CalendarInterval, CivilDate, MICROS_PER_DAY, split_day};
use catalyst_types::{DataType, Dialect, Result, TimeZone, Value, bail};

use super::lists::Picks;
use crate::coerce::widened;
use crate::columnar::Columnar;
use crate::datetime::{add_days, clock_zone};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SEQUENCE];

static SEQUENCE: Function = Function::new(
    "sequence",
    &[Input::Any, Input::Any, Input::Any],
    sequence_type,
    Body::Scalar(bind),
)
.optional_after(2, &[])
.coerced_by(widen_all_but_interval)
.with_nulls(NULL_IF_ARGUMENT_IS)
.shown_as(|call| super::with_optional_third(&format!(", Some({})", call.dialect.zone), call))
.doc(
    "The whole numbers, dates or timestamps from one to another, in steps of 1 or of a day by default.",
    "sequence(9, 2, -3)",
    "[9,6,3]",
);

fn is_any_interval(step: &Expr) -> bool {
    step.data_type().is_interval() || *step.data_type() == DataType::CalendarInterval
}

fn widen_all_but_interval(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let (counted, interval) =
        args.split_at(if args.get(2).is_some_and(is_any_interval) { 2 } else { args.len() });
    let Some(common) = widest(counted.iter().map(Expr::data_type), dialect.ansi) else {
        return args.to_vec();
    };
    counted.iter().map(|arg| arg.cast(common.clone(), dialect)).chain(interval.iter().cloned()).collect()
}

fn sequence_type(args: &[Expr]) -> Result<DataType> {
    let (of, step) = (args[0].data_type(), args.get(2));
    let has_fitting_step = of.is_integral() && step.is_none_or(|step| step.data_type() == of)
        || of.is_datetime() && step.is_none_or(is_any_interval);
    if of != args[1].data_type() || !has_fitting_step {
        bail!(
            "DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES",
            "A sequence counts whole numbers by a whole number, or dates or timestamps by an interval."
        );
    }
    Ok(DataType::array(of.clone(), false))
}

fn bind(call: &Binding) -> Bound {
    let (of, dialect) = (call.input(0).clone(), call.dialect);
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let as_words = |column: &[ArrayRef]| -> Vec<i64> {
            with_integer_type!(of, T => T::columns(column).iter().copied().map(widened).collect())
        };
        let (starts, stops) = (as_words(args), as_words(&args[1..]));
        let Picks { offsets, picked, nulls } = Picks::choose(&rows.without_nulls(args), |row, out| {
            let start = starts[row];
            let stop = stops[row];
            let step = args.get(2).map(|steps| value_at(steps, row));
            let one = if start <= stop { 1 } else { -1 };
            match of {
                DataType::Date => count_dates(start, stop, in_parts(step, one), dialect.zone, out),
                DataType::Timestamp | DataType::TimestampNtz => {
                    count_timestamps(start, stop, in_parts(step, one), clock_zone(&of, dialect), out)
                }
                _ => count_numbers(
                    start,
                    stop,
                    step.and_then(|step| step.as_integer()).unwrap_or(one.into()),
                    out,
                ),
            }
        })?;
        let elements = with_integer_type!(of, T => {
            T::into_array(picked.into_iter().map(|element| element as T).collect(), None, &of)
        });
        Ok(list_array(offsets, elements, nulls))
    })
}

/// A step as months and days, which are counted on the calendar, and time that elapses.
fn in_parts(step: Option<Value>, default_days: i32) -> CalendarInterval {
    let (months, days, micros) = match step {
        Some(Value::CalendarInterval(step)) => return step,
        Some(Value::YearMonthInterval(months)) => (months, 0, 0),
        Some(Value::DayTimeInterval(micros)) => {
            (0, (micros / MICROS_PER_DAY) as i32, micros % MICROS_PER_DAY)
        }
        _ => (0, default_days, 0),
    };
    CalendarInterval { months, days, micros }
}

fn count_numbers(start: i64, stop: i64, step: i64, out: &mut Vec<i64>) -> Result<()> {
    let after = |steps| (i128::from(start) + i128::from(step) * i128::from(steps)).try_into().ok();
    count(start, stop, step as f64, after, out)
}

fn count_dates(
    start: i64,
    stop: i64,
    step: CalendarInterval,
    zone: TimeZone,
    out: &mut Vec<i64>,
) -> Result<()> {
    if (step.months, step.days) == (0, 0) {
        bail!("INVALID_PARAMETER_VALUE", "The step of a sequence of dates must be at least a day.");
    }
    if step.micros == 0 {
        return count(
            start,
            stop,
            usual_days(step),
            |steps| Some(start + days_moved(start as i32, step, steps)?),
            out,
        );
    }
    // A step with hours in it counts instants from midnight to midnight, and gives the date of each.
    let midnight = |date: i64| zone.to_instant(date.checked_mul(MICROS_PER_DAY)?);
    let (Some(start), Some(stop)) = (midnight(start), midnight(stop)) else {
        bail!("DATETIME_OVERFLOW", "The dates of the sequence are outside the range of timestamps.");
    };
    let first = out.len();
    count_timestamps(start, stop, step, zone, out)?;
    out[first..].iter_mut().for_each(|instant| *instant = split_day(zone.to_local(*instant)).0.into());
    Ok(())
}

fn count_timestamps(
    start: i64,
    stop: i64,
    step: CalendarInterval,
    zone: TimeZone,
    out: &mut Vec<i64>,
) -> Result<()> {
    let date = split_day(zone.to_local(start)).0;
    let after = |steps| {
        add_days(start, days_moved(date, step, steps)?, zone)?.checked_add(step.micros.checked_mul(steps)?)
    };
    count(start, stop, usual_days(step) * MICROS_PER_DAY as f64 + step.micros as f64, after, out)
}

/// How many days the months and days of so many `steps` move `date`.
fn days_moved(date: i32, step: CalendarInterval, steps: i64) -> Option<i64> {
    let moved = CivilDate::from_days(date).add_months((i64::from(step.months) * steps).try_into().ok()?)?;
    Some(i64::from(moved) - i64::from(date) + i64::from(step.days) * steps)
}

/// The same for one step, on average. The calendar repeats after 4,800 months, which have 146,097 days.
fn usual_days(step: CalendarInterval) -> f64 {
    f64::from(step.months) * 146_097.0 / 4_800.0 + f64::from(step.days)
}

/// Appends `start`, and then what lies `after` one step, two steps and so on, until that passes `stop` or is out
/// of range. A step moves an element by about `stride`.
fn count(
    start: i64,
    stop: i64,
    stride: f64,
    after: impl Fn(i64) -> Option<i64>,
    out: &mut Vec<i64>,
) -> Result<()> {
    if start == stop {
        out.push(start);
        return Ok(());
    }
    if stride.partial_cmp(&0.0) != Some(stop.cmp(&start)) {
        bail!("INVALID_PARAMETER_VALUE", "The step of a sequence must lead from its start towards its stop.");
    }
    check_elements(out.len().saturating_add((start.abs_diff(stop) as f64 / stride.abs()) as usize))?;
    let has_not_passed = |element: &i64| element.cmp(&stop) != stop.cmp(&start);
    out.extend(once(start).chain((1..).map_while(after)).take_while(has_not_passed));
    Ok(())
}
