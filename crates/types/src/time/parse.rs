//! Reads dates and timestamps in the forms that `CAST` accepts.

use super::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, TimeZone};
use crate::text::trim;

/// Reads `yyyy`, `yyyy-[m]m` or `yyyy-[m]m-[d]d` as days since 1970. After a whole date, a space or a `T`
/// and whatever follows it are ignored.
pub fn parse_date(text: &str) -> Option<i32> {
    let mut text = Cursor(trim(text));
    let (days, whole) = text.date(7)?;
    (text.0.is_empty() || (whole && text.0.starts_with([' ', 'T']))).then_some(days)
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
    pub fn instant(self, session_zone: TimeZone) -> Option<i64> {
        self.zone.unwrap_or(session_zone).to_instant(self.local)
    }
}

/// Reads a date, then optionally a space or a `T` and `[h]h[:[m]m[:[s]s[.fraction][zone]]]`. Digits finer than
/// a microsecond are dropped.
pub fn parse_timestamp(text: &str) -> Option<ParsedTimestamp> {
    let mut text = Cursor(trim(text));
    let (days, whole) = text.date(6)?;
    let has_time = whole && (text.eat(' ') || text.eat('T'));
    let (time, zone) = if has_time { text.time()? } else { (0, None) };
    let local = i128::from(days) * i128::from(MICROS_PER_DAY) + i128::from(time);
    text.0.is_empty().then_some(ParsedTimestamp { local: local.try_into().ok()?, has_time, zone })
}

/// The text that is still to be read.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn eat(&mut self, expected: char) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    fn digits(&mut self) -> &'a str {
        let digits;
        (digits, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        digits
    }

    fn number(&mut self, widths: std::ops::RangeInclusive<usize>) -> Option<u32> {
        let digits = self.digits();
        widths
            .contains(&digits.len())
            .then(|| digits.bytes().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
    }

    /// The date, and whether it had all three parts.
    fn date(&mut self, year_digits: usize) -> Option<(i32, bool)> {
        let sign = if !self.eat('+') && self.eat('-') { -1 } else { 1 };
        let year = sign * self.number(4..=year_digits)? as i32;
        let month = if self.eat('-') { Some(self.number(1..=2)?) } else { None };
        let day = if month.is_some() && self.eat('-') { Some(self.number(1..=2)?) } else { None };
        Some((CivilDate { year, month: month.unwrap_or(1), day: day.unwrap_or(1) }.to_days()?, day.is_some()))
    }

    fn time(&mut self) -> Option<(i64, Option<TimeZone>)> {
        let mut micros = 0;
        for (position, (limit, seconds)) in [(24, 3600), (60, 60), (60, 1)].into_iter().enumerate() {
            if position > 0 && !self.eat(':') {
                return Some((micros, None));
            }
            micros +=
                i64::from(self.number(1..=2).filter(|value| *value < limit)?) * seconds * MICROS_PER_SECOND;
        }
        if self.eat('.') {
            let padded = self.digits().bytes().chain(std::iter::repeat(b'0')).take(6);
            micros += padded.fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
        }
        let zone = std::mem::take(&mut self.0).trim_start();
        Some((micros, if zone.is_empty() { None } else { Some(TimeZone::parse(zone)?) }))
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
}
