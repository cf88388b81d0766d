//! Time zones, which turn an instant into a wall-clock time and back.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use chrono_tz::Tz;

use super::{MICROS_PER_DAY, MICROS_PER_SECOND, offsets};

/// A region such as `Europe/Paris`, or a fixed offset such as `+05:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimeZone {
    /// A zone of the IANA database, whose offset depends on the date.
    Region(Tz),
    /// Seconds east of Greenwich.
    Fixed(i32),
}

/// The abbreviations that Java accepts as names of regions.
const SHORT_NAMES: [(&str, Tz); 25] = [
    ("ACT", Tz::Australia__Darwin),
    ("AET", Tz::Australia__Sydney),
    ("AGT", Tz::America__Argentina__Buenos_Aires),
    ("ART", Tz::Africa__Cairo),
    ("AST", Tz::America__Anchorage),
    ("BET", Tz::America__Sao_Paulo),
    ("BST", Tz::Asia__Dhaka),
    ("CAT", Tz::Africa__Harare),
    ("CNT", Tz::America__St_Johns),
    ("CST", Tz::America__Chicago),
    ("CTT", Tz::Asia__Shanghai),
    ("EAT", Tz::Africa__Addis_Ababa),
    ("ECT", Tz::Europe__Paris),
    ("IET", Tz::America__Indiana__Indianapolis),
    ("IST", Tz::Asia__Kolkata),
    ("JST", Tz::Asia__Tokyo),
    ("MIT", Tz::Pacific__Apia),
    ("NET", Tz::Asia__Yerevan),
    ("NST", Tz::Pacific__Auckland),
    ("PLT", Tz::Asia__Karachi),
    ("PNT", Tz::America__Phoenix),
    ("PRT", Tz::America__Puerto_Rico),
    ("PST", Tz::America__Los_Angeles),
    ("SST", Tz::Pacific__Guadalcanal),
    ("VST", Tz::Asia__Ho_Chi_Minh),
];

impl TimeZone {
    /// The offset of zero, with no daylight saving.
    pub const UTC: TimeZone = TimeZone::Fixed(0);

    /// This machine's zone: `TZ` if it is set, else the system's setting, else UTC.
    pub fn system() -> TimeZone {
        static SYSTEM: LazyLock<TimeZone> = LazyLock::new(|| {
            let name = std::env::var("TZ").ok().or_else(|| iana_time_zone::get_timezone().ok());
            name.and_then(|name| TimeZone::parse(name.trim_start_matches(':'))).unwrap_or(TimeZone::UTC)
        });
        *SYSTEM
    }

    /// Reads a region's name, `Z`, or an offset such as `+8`, `-08:00`, `+0530` or `UTC+1`.
    pub fn parse(name: &str) -> Option<TimeZone> {
        if matches!(name, "Z" | "UT" | "UTC" | "Etc/UTC") {
            return Some(TimeZone::UTC);
        }
        let offset = ["UTC", "GMT", "UT"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        if let Some(digits) = offset.strip_prefix(['+', '-']) {
            let seconds = parse_offset(digits)?;
            return Some(TimeZone::Fixed(if offset.starts_with('-') { -seconds } else { seconds }));
        }
        let short = SHORT_NAMES.iter().find(|(short, _)| *short == name).map(|(_, region)| *region);
        short.or_else(|| name.parse().ok()).map(TimeZone::Region)
    }

    /// How many seconds the clocks here are ahead of UTC at an instant.
    #[inline]
    pub fn offset_at(self, instant: i64) -> i32 {
        match self {
            TimeZone::Fixed(seconds) => seconds,
            TimeZone::Region(region) => offsets::offset_at(region, instant),
        }
    }

    /// What the clocks here show at an instant.
    #[inline]
    pub fn to_local(self, instant: i64) -> i64 {
        instant.saturating_add(i64::from(self.offset_at(instant)) * MICROS_PER_SECOND)
    }

    /// When the clocks here show `local`. Of a time that occurs twice, it is the first. A time that the clocks
    /// skipped is moved forward by the length of the gap. `None` if it is out of range.
    #[inline]
    pub fn to_instant(self, local: i64) -> Option<i64> {
        let with = |offset: i32| local.checked_sub(i64::from(offset) * MICROS_PER_SECOND);
        let before = self.offset_at(local.saturating_sub(MICROS_PER_DAY));
        let after = self.offset_at(local.saturating_add(MICROS_PER_DAY));
        let holds = |offset| with(offset).is_some_and(|instant| self.offset_at(instant) == offset);
        with(if before == after || holds(before) || !holds(after) { before } else { after })
    }

    /// The first instant here of the date that is `days` after 1970-01-01. `None` if it is out of range.
    #[inline]
    pub fn start_of_day(self, days: i32) -> Option<i64> {
        self.to_instant(i64::from(days).checked_mul(MICROS_PER_DAY)?)
    }
}

fn parse_offset(digits: &str) -> Option<i32> {
    let parts: Vec<&str> = match digits.len() {
        4 | 6 if !digits.contains(':') => {
            (0..digits.len()).step_by(2).map(|at| digits.get(at..at + 2)).collect::<Option<_>>()?
        }
        _ => digits.split(':').collect(),
    };
    let mut seconds = 0;
    for (position, part) in parts.iter().enumerate() {
        let fewest = if parts.len() == 3 && position > 0 { 2 } else { 1 };
        let plain = (fewest..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
        seconds +=
            [3600, 60, 1].get(position)? * part.parse::<i32>().ok().filter(|value| plain && *value < 60)?;
    }
    (seconds <= 18 * 3600).then_some(seconds)
}

impl Display for TimeZone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            TimeZone::Region(region) => f.write_str(region.name()),
            TimeZone::Fixed(0) => f.write_str("UTC"),
            TimeZone::Fixed(seconds) => {
                let sign = if seconds < 0 { '-' } else { '+' };
                write!(f, "{sign}{:02}:{:02}", seconds.abs() / 3600, seconds.abs() / 60 % 60)?;
                if seconds % 60 == 0 { Ok(()) } else { write!(f, ":{:02}", seconds.abs() % 60) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::parse_timestamp;

    fn micros(text: &str) -> i64 {
        parse_timestamp(text).unwrap().local
    }

    #[test]
    fn gaps_overlaps_and_the_far_future() {
        let zone = TimeZone::parse("America/Los_Angeles").unwrap();
        assert_eq!(zone.to_instant(micros("2024-03-10 02:30")), Some(micros("2024-03-10 10:30")));
        assert_eq!(zone.to_instant(micros("2024-03-10 03:30")), Some(micros("2024-03-10 10:30")));
        assert_eq!(zone.to_instant(micros("2024-11-03 01:30")), Some(micros("2024-11-03 08:30")));
        assert_eq!(zone.offset_at(micros("9999-07-01")), -7 * 3600);
        assert_eq!(zone.offset_at(i64::MIN), -(7 * 3600 + 52 * 60 + 58));
    }

    #[test]
    fn offsets_are_spelled_in_several_ways() {
        for name in ["+05:30", "+5:30", "+0530", "GMT+05:30", "+05:30:00"] {
            assert_eq!(TimeZone::parse(name), Some(TimeZone::Fixed(19_800)), "{name}");
        }
        assert_eq!(TimeZone::Fixed(-3_723).to_string(), "-01:02:03");
        assert_eq!(["+19", "+-1", "Mars/Base", ""].map(TimeZone::parse), [None; 4]);
    }
}
