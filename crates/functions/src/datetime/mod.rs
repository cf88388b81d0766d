//! Dates, timestamps and intervals.

pub(crate) mod arithmetic;
mod calendar_interval;
mod days;
mod extract;
mod fields;
mod instants;
pub(crate) mod interval;
mod make;
mod make_interval;
mod moving;
mod reading;
#[cfg(test)]
mod tests;
pub(crate) mod time_window;
mod truncate;
mod units;
mod writing;
mod zones;

pub(crate) use calendar_interval::negate_calendar;
use catalyst_expressions::{Binding, Input};
use catalyst_types::{DataType, Dialect, Error, Switch, TimeZone, Value};
pub(crate) use moving::add_days;

use crate::describe::{Bound, DATE, NULL};
use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    days::FUNCTIONS,
    extract::FUNCTIONS,
    fields::FUNCTIONS,
    instants::FUNCTIONS,
    make::FUNCTIONS,
    make_interval::FUNCTIONS,
    reading::FUNCTIONS,
    time_window::FUNCTIONS,
    truncate::FUNCTIONS,
    units::FUNCTIONS,
    writing::FUNCTIONS,
    zones::FUNCTIONS,
];

/// The zone whose clocks a timestamp of this type is read on. A `TIMESTAMP_NTZ` is a reading already.
pub(crate) fn clock_zone(timestamp: &DataType, dialect: Dialect) -> TimeZone {
    if *timestamp == DataType::Timestamp { dialect.zone } else { TimeZone::UTC }
}

/// The type that plain `TIMESTAMP` means.
fn default_timestamp(dialect: Dialect) -> DataType {
    if dialect.has(Switch::TimestampIsNtz) { DataType::TimestampNtz } else { DataType::Timestamp }
}

/// What plans call a timestamp type.
fn type_name(timestamp: &DataType) -> &'static str {
    if *timestamp == DataType::Timestamp { "TimestampType" } else { "TimestampNTZType" }
}

/// The dialect of a `try_` function.
fn forgiving(dialect: Dialect) -> Dialect {
    Dialect { ansi: false, ..dialect }
}

fn out_of_range() -> Error {
    Error::new("DATETIME_OVERFLOW", "The result is outside the range of dates and timestamps.")
}

const DATE_OR_NULL: Input = Input::OneOf(&[DATE, NULL]);

/// The kernel that `bind` makes, unless an argument is a bare NULL, which no typed body can read.
fn unless_void(call: &Binding, bind: impl FnOnce() -> Bound) -> Bound {
    match call.args.iter().any(|arg| *arg.data_type() == DataType::Null) {
        true => call.row_kernel(|_| Ok(Value::Null)),
        false => bind(),
    }
}
