//! Dates and timestamps: the calendar, time zones, and reading them from text.

mod calendar;
mod parse;
mod pattern;
mod zone;

pub use calendar::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, split_day};
pub use parse::{ParsedTimestamp, parse_date, parse_timestamp};
pub use pattern::DatetimePattern;
pub use zone::TimeZone;
