//! The proleptic Gregorian calendar, over the whole range of `DATE`.

use chrono::{Datelike, NaiveDate};

pub const MICROS_PER_SECOND: i64 = 1_000_000;
pub const MICROS_PER_DAY: i64 = 86_400 * MICROS_PER_SECOND;

/// The calendar repeats every 400 years. Working within one cycle lets chrono, which stops at the year
/// 262,143, serve dates that are millions of years away.
const DAYS_PER_CYCLE: i32 = 146_097;

/// A year, a month from 1 and a day from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CivilDate {
    pub year: i32,
    pub month: u32,
    pub day: u32,
}

impl CivilDate {
    /// The date that is `days` after 1970-01-01.
    #[inline]
    pub fn from_days(days: i32) -> CivilDate {
        let date =
            NaiveDate::from_epoch_days(days % DAYS_PER_CYCLE).expect("one cycle is within chrono's range");
        CivilDate { year: date.year() + days / DAYS_PER_CYCLE * 400, month: date.month(), day: date.day() }
    }

    /// Days since 1970-01-01, or `None` if there is no such date.
    #[inline]
    pub fn to_days(self) -> Option<i32> {
        let days = NaiveDate::from_ymd_opt(self.year % 400, self.month, self.day)?.to_epoch_days();
        (i64::from(days) + i64::from(self.year / 400) * i64::from(DAYS_PER_CYCLE)).try_into().ok()
    }

    /// The same day `months` later, or the last day of that month if it is shorter.
    pub fn add_months(self, months: i32) -> Option<i32> {
        let total = i64::from(self.year) * 12 + i64::from(self.month) - 1 + i64::from(months);
        let (year, month) = (total.div_euclid(12).try_into().ok()?, total.rem_euclid(12) as u32 + 1);
        (1..=self.day).rev().find_map(|day| CivilDate { year, month, day }.to_days())
    }
}

/// Splits a wall-clock time into its date and the microseconds since that midnight.
#[inline]
pub fn split_day(micros: i64) -> (i32, i64) {
    (micros.div_euclid(MICROS_PER_DAY) as i32, micros.rem_euclid(MICROS_PER_DAY))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_date_has_a_civil_form() {
        assert_eq!(CivilDate::from_days(19_782), CivilDate { year: 2024, month: 2, day: 29 });
        assert_eq!(CivilDate::from_days(i32::MAX), CivilDate { year: 5_881_580, month: 7, day: 11 });
        for days in [i32::MIN, -719_529, -1, 0, 146_097, i32::MAX] {
            assert_eq!(CivilDate::from_days(days).to_days(), Some(days));
        }
        assert_eq!(CivilDate { year: 2024, month: 1, day: 31 }.add_months(1), Some(19_782));
    }
}
