//! The proleptic Gregorian calendar, over the whole range of `DATE`.
//!
//! That range is millions of years, more than date libraries hold. The conversions count years from March, which
//! puts the leap day last, so that they need neither a table nor a branch.

/// Timestamps and day-time intervals count microseconds.
pub const MICROS_PER_SECOND: i64 = 1_000_000;
/// A day of 24 hours, in which the clocks do not change.
pub const MICROS_PER_DAY: i64 = 86_400 * MICROS_PER_SECOND;

/// The months in English. The first three letters of each are its short name.
pub const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// The days of the week in English, in the order of [`weekday`].
pub const DAY_NAMES: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// The calendar repeats every 400 years.
const DAYS_PER_CYCLE: u64 = 146_097;
/// Counting starts this many cycles before the year 0. No count is then negative, and division is cheap.
const EARLY_CYCLES: i64 = 6_000_000;
/// The days from the start of counting, a first of March, to 1970-01-01.
const DAYS_TO_1970: i64 = EARLY_CYCLES * DAYS_PER_CYCLE as i64 + 719_468;

/// From March 1900 to February 2100. Each fourth year there is a leap year, so they count as one long century.
const PLAIN_DAYS: std::ops::Range<i32> = -25_508..47_541;

/// A year, a month from 1 and a day from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CivilDate {
    /// The year before 1 is 0.
    pub year: i32,
    /// From 1 to 12.
    pub month: u32,
    /// From 1 to 31.
    pub day: u32,
}

impl CivilDate {
    /// The date that is `days` after 1970-01-01.
    #[inline]
    pub fn from_days(days: i32) -> CivilDate {
        // Counted in quarters of a day, the average century and the average year are whole numbers.
        let (century, in_century) = if PLAIN_DAYS.contains(&days) {
            (EARLY_CYCLES as u64 * 4 + 19, (days - PLAIN_DAYS.start) as u32 * 4 + 3)
        } else {
            let quarters = (i64::from(days) + DAYS_TO_1970) as u64 * 4 + 3;
            (quarters / DAYS_PER_CYCLE, (quarters % DAYS_PER_CYCLE) as u32 | 3)
        };
        let (year_of_century, since_march) = (in_century / 1461, in_century % 1461 / 4);
        // From March on, each five months have 153 days.
        let months = (since_march * 5 + 2) / 153;
        let day = (since_march * 5 + 2) % 153 / 5 + 1;
        let year = century as i64 * 100 + i64::from(year_of_century + months / 10) - EARLY_CYCLES * 400;
        CivilDate { year: year as i32, month: if months < 10 { months + 3 } else { months - 9 }, day }
    }

    /// Days since 1970-01-01, or `None` if there is no such date.
    #[inline]
    pub fn to_days(self) -> Option<i32> {
        let exists = (1..=12).contains(&self.month) && (1..=self.days_in_month()).contains(&self.day);
        exists.then(|| self.count_days())?.try_into().ok()
    }

    #[inline]
    fn count_days(self) -> i64 {
        let years = (i64::from(self.year) + EARLY_CYCLES * 400 - i64::from(self.month < 3)) as u64;
        let since_march = (153 * ((self.month + 9) % 12) + 2) / 5 + self.day - 1;
        (years * 365 + years / 4 - years / 100 + years / 400) as i64 + i64::from(since_march) - DAYS_TO_1970
    }

    /// How many days its month has.
    #[inline]
    pub fn days_in_month(self) -> u32 {
        match self.month {
            2 => 28 + u32::from(self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    /// Its day of the year, from 1.
    #[inline]
    pub fn day_of_year(self) -> u32 {
        (self.count_days() - CivilDate { month: 1, day: 1, ..self }.count_days() + 1) as u32
    }

    /// The months from January of the year 0 to its month.
    #[inline]
    pub fn total_months(self) -> i64 {
        i64::from(self.year) * 12 + i64::from(self.month) - 1
    }

    /// The same day `months` later, or the last day of that month if it is shorter.
    #[inline]
    pub fn add_months(self, months: i32) -> Option<i32> {
        let total = self.total_months() + i64::from(months);
        let year = total.div_euclid(12).try_into().ok()?;
        let month = total.rem_euclid(12) as u32 + 1;
        let moved = CivilDate { year, month, ..self };
        CivilDate { day: self.day.min(moved.days_in_month()), ..moved }.to_days()
    }
}

/// Splits a wall-clock time into its date and the microseconds since that midnight.
#[inline]
pub fn split_day(micros: i64) -> (i32, i64) {
    (micros.div_euclid(MICROS_PER_DAY) as i32, micros.rem_euclid(MICROS_PER_DAY))
}

/// A date's day of the week, from 0 for Monday. Day zero, 1970-01-01, was a Thursday.
#[inline]
pub fn weekday(days: i32) -> i32 {
    (days.rem_euclid(7) + 3) % 7
}

#[cfg(test)]
mod tests {
    use chrono::{Datelike, NaiveDate};

    use super::*;

    #[test]
    fn every_date_has_a_civil_form() {
        assert_eq!(CivilDate::from_days(i32::MAX), CivilDate { year: 5_881_580, month: 7, day: 11 });
        for days in [i32::MIN, -719_529, -1, 0, 146_097, i32::MAX] {
            assert_eq!(CivilDate::from_days(days).to_days(), Some(days));
        }
        assert_eq!(CivilDate { year: 2024, month: 1, day: 31 }.add_months(1), Some(19_782));
        assert_eq!(CivilDate { year: i32::MIN, month: 1, day: 1 }.to_days(), None);
    }

    #[test]
    fn a_whole_cycle_agrees_with_chrono() {
        for days in (-800_000..-800_000 + DAYS_PER_CYCLE as i32).chain(-30_000..50_000) {
            let ours = CivilDate::from_days(days);
            let theirs = NaiveDate::from_epoch_days(days).unwrap();
            assert_eq!((ours.year, ours.month, ours.day), (theirs.year(), theirs.month(), theirs.day()));
            assert_eq!((ours.to_days(), ours.day_of_year()), (Some(days), theirs.ordinal()));
        }
    }
}
