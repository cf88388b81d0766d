//! Dates and timestamps as Java's old classes count them, which is how Hive and Spark 2 wrote them.
//!
//! Those classes use the Julian calendar before 15 October 1582, and take every zone to be on its present standard
//! time before 1900. *Rebasing* finds the value that shows the same date and clock time under today's rules.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, TimestampMicrosecondType};
use arrow_schema::DataType as Arrow;
use catalyst_records::Options;
use catalyst_types::settings::{RebaseMode, Setting, SettingValue};
use catalyst_types::time::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, split_day};
use catalyst_types::{Result, SqlConf, TimeZone};

/// 1582-10-15 and 1900-01-01. From these on, both ways of counting agree.
const FIRST_GREGORIAN_DAY: i32 = -141_427;
const FIRST_MODERN_INSTANT: i64 = -25_567 * MICROS_PER_DAY;

/// The properties in which Spark notes its version, that it counted the old way, and in which zone.
pub(crate) const VERSION_KEY: &str = "org.apache.spark.version";
pub(crate) const LEGACY_KEY: &str = "org.apache.spark.legacyDateTime";
pub(crate) const ZONE_KEY: &str = "org.apache.spark.timeZone";
/// The version that this engine's files name.
pub(crate) const SPARK_VERSION: &str = "4.3.0";

/// How one file counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Calendar {
    pub dates: RebaseMode,
    pub timestamps: RebaseMode,
    /// The zone of the program that wrote it.
    pub zone: TimeZone,
}

impl Calendar {
    /// Today's way, which needs no rebasing.
    pub const GREGORIAN: Calendar =
        Calendar { dates: RebaseMode::Corrected, timestamps: RebaseMode::Corrected, zone: TimeZone::UTC };

    /// What the user says of the files that do not say: the option `key`, or else `setting`.
    pub fn assumed(
        options: &Options,
        key: &str,
        conf: &SqlConf,
        setting: &Setting<RebaseMode>,
    ) -> Result<RebaseMode> {
        Ok(options.parsed(key, RebaseMode::EXPECTED, RebaseMode::parse)?.unwrap_or(conf.get(setting)))
    }

    /// What the properties of a Parquet or an Avro file say, if Spark wrote it.
    pub fn of_file<'a>(property: impl Fn(&str) -> Option<&'a str>, assumed: RebaseMode) -> Calendar {
        let mode = spark_mode(&property, "3.0", LEGACY_KEY).unwrap_or(assumed);
        let zone = property(ZONE_KEY).and_then(TimeZone::parse);
        Calendar { dates: mode, timestamps: mode, zone: zone.unwrap_or_else(TimeZone::system) }
    }

    /// Rebases a column of dates or timestamps, and leaves any other alone. `None` if that would change a value and
    /// nobody knows whether it should.
    pub fn rebase(self, array: ArrayRef) -> Option<ArrayRef> {
        let (mode, rebased): (_, ArrayRef) = match array.data_type() {
            Arrow::Date32 if self.dates != RebaseMode::Corrected => {
                let days = array.as_primitive::<Date32Type>();
                (self.dates, Arc::new(days.unary::<_, Date32Type>(from_julian_day)))
            }
            Arrow::Timestamp(_, zone @ Some(_)) if self.timestamps != RebaseMode::Corrected => {
                let instants = array.as_primitive::<TimestampMicrosecondType>();
                let rebased = instants.unary::<_, TimestampMicrosecondType>(|instant| {
                    move_clock(instant, true, self.zone, self.zone).unwrap_or(instant)
                });
                (self.timestamps, Arc::new(rebased.with_timezone_opt(zone.clone())))
            }
            _ => return Some(array),
        };
        (mode == RebaseMode::Legacy || *rebased == *array).then_some(rebased)
    }
}

/// Spark counted the old way before the version `since`, and marks with `flag` the files in which it still does.
pub(crate) fn spark_mode<'a>(
    property: impl Fn(&str) -> Option<&'a str>,
    since: &str,
    flag: &str,
) -> Option<RebaseMode> {
    let is_legacy = property(VERSION_KEY)? < since || property(flag).is_some();
    Some(if is_legacy { RebaseMode::Legacy } else { RebaseMode::Corrected })
}

/// How many days the Julian calendar is behind in a year that starts in March.
fn lag(year: i64) -> i64 {
    year.div_euclid(100) - year.div_euclid(400) - 2
}

/// A leap day that only the Julian calendar has becomes 1 March.
pub(crate) fn from_julian_day(day: i32) -> i32 {
    const MARCH_OF_YEAR_0: i64 = -719_470;
    if day >= FIRST_GREGORIAN_DAY {
        return day;
    }
    let year = (4 * (i64::from(day) - MARCH_OF_YEAR_0) + 3).div_euclid(1461);
    (i64::from(day) - lag(year)) as i32
}

/// `None` for the ten days of October 1582 that were skipped.
pub(crate) fn to_julian_day(day: i32) -> Option<i32> {
    if day >= FIRST_GREGORIAN_DAY {
        return Some(day);
    }
    let CivilDate { year, month, .. } = CivilDate::from_days(day);
    let julian = i64::from(day) + lag(i64::from(year) - i64::from(month < 3));
    julian.try_into().ok().filter(|julian| *julian < FIRST_GREGORIAN_DAY)
}

/// The offset of a zone's standard time today, in microseconds.
fn standard_offset(zone: TimeZone) -> i64 {
    const JANUARY_AND_JULY_2030: [i64; 2] = [21_915, 22_096];
    let [january, july] = JANUARY_AND_JULY_2030.map(|day| zone.offset_at(day * MICROS_PER_DAY));
    i64::from(january.min(july)) * MICROS_PER_SECOND
}

/// When the clocks of the zone `to` show what Java's old classes show for `instant` in the zone `from`.
#[inline]
pub(crate) fn move_clock(instant: i64, is_julian: bool, from: TimeZone, to: TimeZone) -> Option<i64> {
    if instant >= FIRST_MODERN_INSTANT {
        let local = from.to_local(instant);
        // A clock time can occur twice, so an instant that shows the right one is kept.
        return if to.to_local(instant) == local { Some(instant) } else { to.to_instant(local) };
    }
    let (day, time) = split_day(instant.checked_add(standard_offset(from))?);
    let day = if is_julian { from_julian_day(day) } else { day };
    to.to_instant(i64::from(day).checked_mul(MICROS_PER_DAY)?.checked_add(time)?)
}

/// The instant for which Java's old classes show the clock time of this one, if there is any.
#[inline]
pub(crate) fn to_legacy_instant(instant: i64, is_julian: bool, zone: TimeZone) -> Option<i64> {
    if instant >= FIRST_MODERN_INSTANT {
        return Some(instant);
    }
    let (day, time) = split_day(zone.to_local(instant));
    let day = if is_julian { to_julian_day(day)? } else { day };
    let legacy = i64::from(day).checked_mul(MICROS_PER_DAY)?.checked_add(time - standard_offset(zone))?;
    (legacy < FIRST_MODERN_INSTANT).then_some(legacy)
}

#[cfg(test)]
mod tests {
    use catalyst_types::time::{parse_date, parse_instant};

    use super::*;

    #[test]
    fn days_keep_their_names() {
        for (text, julian) in [("0001-01-01", -719_164), ("1000-03-01", -354_220), ("1582-10-04", -141_428)] {
            assert_eq!(Some(from_julian_day(julian)), parse_date(text));
        }
        for day in (-900_000..-141_000).step_by(3) {
            let is_skipped = (FIRST_GREGORIAN_DAY - 10..FIRST_GREGORIAN_DAY).contains(&day);
            assert_eq!(to_julian_day(day).map(from_julian_day), (!is_skipped).then_some(day));
        }
    }

    #[test]
    fn clock_times_before_1900_are_in_standard_time() {
        let zone = TimeZone::parse("America/Los_Angeles").unwrap();
        let noon = parse_instant("1850-06-01 12:00:00", zone).unwrap();
        let legacy = parse_instant("1850-06-01 12:00:00-08:00", zone).unwrap();
        assert_eq!(to_legacy_instant(noon, true, zone), Some(legacy));
        assert_eq!(move_clock(legacy, true, zone, zone), Some(noon));
    }
}
