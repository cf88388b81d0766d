//! Dates, timestamps and intervals.

pub(crate) mod arithmetic;
mod days;
mod extract;
mod fields;
mod instants;
pub(crate) mod interval;
mod text;

use catalyst_types::{DataType, Dialect, Error, TimeZone};

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] =
    &[days::FUNCTIONS, extract::FUNCTIONS, fields::FUNCTIONS, instants::FUNCTIONS, text::FUNCTIONS];

/// The zone whose clocks a timestamp of this type is read on. A `TIMESTAMP_NTZ` is a reading already.
fn clock_zone(timestamp: &DataType, dialect: Dialect) -> TimeZone {
    if *timestamp == DataType::Timestamp { dialect.zone } else { TimeZone::UTC }
}

fn out_of_range() -> Error {
    Error::new("DATETIME_OVERFLOW", "The result is outside the range of dates and timestamps.")
}
