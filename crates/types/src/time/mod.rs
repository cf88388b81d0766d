//! Dates and timestamps: the calendar, time zones, and reading them from text.

mod calendar;
mod calendar_interval;
mod clock;
mod offsets;
mod parse;
mod pattern;
mod zone;
mod zone_names;

pub use crate::ambient::now;
pub use calendar::{
    CivilDate, DAY_NAMES, MICROS_PER_DAY, MICROS_PER_SECOND, MONTH_NAMES, split_day, weekday,
};
pub use calendar_interval::{CalendarInterval, UnitAmount};
pub use clock::special_datetime;
pub use parse::{ParsedTimestamp, parse_date, parse_instant, parse_timestamp};
pub use pattern::DatetimePattern;
pub use zone::TimeZone;
