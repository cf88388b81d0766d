//! Reads dates and timestamps in the forms that `CAST` accepts.

use std::ops::RangeInclusive;

use super::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, TimeZone, now, split_day};
use crate::text::trim;

/// Reads `yyyy`, `yyyy-[m]m` or `yyyy-[m]m-[d]d` as days since 1970. After a whole date, a space or a `T`
/// and whatever follows it are ignored.
#[inline]
pub fn parse_date(text: &str) -> Option<i32> {
    let mut text = Cursor(trim(text).as_bytes());
    let (days, whole) = text.date(7)?;
    (text.0.is_empty() || (whole && matches!(text.0[0], b' ' | b'T'))).then_some(days)
}

/// What a timestamp's text says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParsedTimestamp {
    /// The wall-clock time, in microseconds since 1970.
    pub local: i64,
    /// Whether the text has a time of day.
    pub has_time: bool,
    /// The zone, if the text names one.
    pub zone: Option<TimeZone>,
}

impl ParsedTimestamp {
    /// The instant, taking the clock to be in `session_zone` unless the text says otherwise.
    #[inline]
    pub fn instant(self, session_zone: TimeZone) -> Option<i64> {
        self.zone.unwrap_or(session_zone).to_instant(self.local)
    }
}

/// Reads a date, then optionally a space or a `T` and `[h]h[:[m]m[:[s]s[.fraction][zone]]]`. Digits finer than
/// a microsecond are dropped.
pub fn parse_timestamp(text: &str) -> Option<ParsedTimestamp> {
    let mut text = Cursor(trim(text).as_bytes());
    let (days, whole) = text.date(6)?;
    let has_time = whole && (text.eat(b' ') || text.eat(b'T'));
    let (time, zone) = if has_time { text.time()? } else { (0, None) };
    let local = i128::from(days) * i128::from(MICROS_PER_DAY) + i128::from(time);
    text.0.is_empty().then_some(ParsedTimestamp { local: local.try_into().ok()?, has_time, zone })
}

/// Reads a `TIMESTAMP`. Besides what [`parse_timestamp`] takes, that may be a time of day, which means today's.
#[inline]
pub fn parse_instant(text: &str, session_zone: TimeZone) -> Option<i64> {
    match parse_timestamp(text) {
        Some(parsed) => parsed.instant(session_zone),
        None => time_today(trim(text), session_zone),
    }
}

/// A lone hour counts as a time only after a `T`.
fn time_today(text: &str, session_zone: TimeZone) -> Option<i64> {
    let mut rest = Cursor(text.as_bytes());
    let (time, zone) = (rest.eat(b'T') || text.contains(':')).then(|| rest.time())??;
    let zone = rest.0.is_empty().then_some(zone.unwrap_or(session_zone))?;
    zone.to_instant(i64::from(split_day(zone.to_local(now())).0) * MICROS_PER_DAY + time)
}

/// The text that is still to be read.
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    #[inline]
    fn eat(&mut self, expected: u8) -> bool {
        self.0.strip_prefix(&[expected]).map(|rest| self.0 = rest).is_some()
    }

    #[inline]
    fn digit(&mut self) -> Option<u32> {
        let [digit @ b'0'..=b'9', rest @ ..] = self.0 else { return None };
        self.0 = rest;
        Some((digit - b'0').into())
    }

    #[inline]
    fn number(&mut self, widths: RangeInclusive<usize>) -> Option<u32> {
        let (before, mut number) = (self.0.len(), 0u32);
        while let Some(digit) = self.digit() {
            number = number.wrapping_mul(10).wrapping_add(digit);
        }
        widths.contains(&(before - self.0.len())).then_some(number)
    }

    /// The date, and whether it had all three parts.
    #[inline]
    fn date(&mut self, year_digits: usize) -> Option<(i32, bool)> {
        let sign = if !self.eat(b'+') && self.eat(b'-') { -1 } else { 1 };
        let year = sign * self.number(4..=year_digits)? as i32;
        let month = if self.eat(b'-') { Some(self.number(1..=2)?) } else { None };
        let day = if month.is_some() && self.eat(b'-') { Some(self.number(1..=2)?) } else { None };
        Some((CivilDate { year, month: month.unwrap_or(1), day: day.unwrap_or(1) }.to_days()?, day.is_some()))
    }

    fn time(&mut self) -> Option<(i64, Option<TimeZone>)> {
        let mut micros = 0;
        for (position, (limit, seconds)) in [(24, 3600), (60, 60), (60, 1)].into_iter().enumerate() {
            if position > 0 && !self.eat(b':') {
                return Some((micros, None));
            }
            micros +=
                i64::from(self.number(1..=2).filter(|value| *value < limit)?) * seconds * MICROS_PER_SECOND;
        }
        if self.eat(b'.') {
            micros += (0..6).fold(0, |sum, _| sum * 10 + i64::from(self.digit().unwrap_or(0)));
            while self.digit().is_some() {}
        }
        let zone = match std::mem::take(&mut self.0) {
            [] => None,
            name => Some(TimeZone::parse(str::from_utf8(name).ok()?.trim_start())?),
        };
        Some((micros, zone))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates() {
        for text in ["1970-01-02", " 1970-1-2 ", "+1970-01-02T10:00", "1970-01-02 anything"] {
            assert_eq!(parse_date(text), Some(1), "{text}");
        }
        assert_eq!(parse_date("1970"), Some(0));
        assert_eq!(["70-01-02", "1970-02-30", "1970-01 x", "1970/01/02", ""].map(parse_date), [None; 5]);
    }

    #[test]
    fn timestamps() {
        let instant = |text| parse_timestamp(text)?.instant(TimeZone::Fixed(3600));
        assert_eq!(instant("1970-01-01 01:00:00.1234567"), Some(123_456));
        assert_eq!(instant("1970-01-01T00:00:01Z"), Some(1_000_000));
        assert_eq!(instant("1970-01-01 02:00:00 +02:00"), Some(0));
        assert_eq!(["1970-01-01 24:00", "1970-01-01 1:2:3 Nowhere", "1970-01-01x"].map(instant), [None; 3]);
    }

    #[test]
    fn a_time_of_day_is_todays() {
        let instant = parse_instant("T5:30:00+01:00", TimeZone::UTC).unwrap();
        assert_eq!(split_day(instant).1, 16_200 * MICROS_PER_SECOND);
        assert!((instant - now()).abs() <= MICROS_PER_DAY);
        assert_eq!(["5", "25:00", "5:30x"].map(|text| parse_instant(text, TimeZone::UTC)), [None; 3]);
    }
}
