//! Moving a timestamp by months, days or time.
//!
//! Months and days are counted on the calendar, so a day later is the same time on the clock even if the
//! clocks changed in between. Hours and smaller units are elapsed time. `None` means out of range.

use catalyst_types::TimeZone;
use catalyst_types::time::{CivilDate, MICROS_PER_DAY, split_day};

/// The same time on the clock, `days` later.
#[inline]
pub(crate) fn add_days(start: i64, days: i64, zone: TimeZone) -> Option<i64> {
    move_on_clock(start, days.checked_mul(MICROS_PER_DAY)?, zone)
}

/// The same day and time `months` later, or that time on the last day of a shorter month.
pub(super) fn add_months(start: i64, months: i32, zone: TimeZone) -> Option<i64> {
    let date = split_day(zone.to_local(start)).0;
    add_days(start, i64::from(CivilDate::from_days(date).add_months(months)?) - i64::from(date), zone)
}

/// Adds a day-time interval: its whole days, and then the rest.
pub(super) fn add_time(start: i64, micros: i64, zone: TimeZone) -> Option<i64> {
    add_days(start, micros / MICROS_PER_DAY, zone)?.checked_add(micros % MICROS_PER_DAY)
}

/// When the clocks show `micros` more than at `start`. Of a time that occurs twice, it is the one with the
/// start's offset.
#[inline]
pub(super) fn move_on_clock(start: i64, micros: i64, zone: TimeZone) -> Option<i64> {
    let same_offset = start.checked_add(micros)?;
    if zone.offset_at(same_offset) == zone.offset_at(start) {
        return Some(same_offset);
    }
    zone.to_instant(zone.to_local(start).checked_add(micros)?)
}
