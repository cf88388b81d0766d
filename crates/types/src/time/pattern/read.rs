//! Reading a time as a pattern says. Letter case is ignored, and nothing else is forgiven.

use std::collections::HashMap;
use std::sync::LazyLock;

use chrono_tz::{TZ_VARIANTS, Tz};

use super::{DatetimePattern, Field, Item, Number, OffsetStyle};
use crate::time::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, ParsedTimestamp, TimeZone, zone_names};
use crate::{Error, Result};

impl DatetimePattern {
    /// Reads text that fits the pattern from end to end. What the pattern lacks is as in 1970-01-01 00:00:00.
    pub fn parse(&self, text: &str) -> Option<ParsedTimestamp> {
        self.try_parse(text).ok()?
    }

    /// As [`parse`](Self::parse), but a text that fits and is too far off for a timestamp is an error.
    #[inline]
    pub fn try_parse(&self, text: &str) -> Result<Option<ParsedTimestamp>> {
        match self.stencil.as_ref().and_then(|stencil| stencil.read(text.as_bytes())) {
            Some(local) => {
                Ok(Some(ParsedTimestamp { local, has_time: local % MICROS_PER_DAY != 0, zone: None }))
            }
            None => self.parse_items(text),
        }
    }

    fn parse_items(&self, text: &str) -> Result<Option<ParsedTimestamp>> {
        let mut reader = Reader { text: text.as_bytes(), ..Reader::default() };
        let fits = reader.read(&self.items).filter(|()| reader.text.is_empty());
        let Some(days) = fits.and_then(|()| reader.date()) else { return Ok(None) };
        let time = reader.time();
        let local = i64::try_from(i128::from(days) * i128::from(MICROS_PER_DAY) + i128::from(time)).map_err(
            |_| Error::new("DATETIME_OVERFLOW", format!("'{text}' is outside the range of timestamps.")),
        )?;
        let zone = reader.zone.or(reader.offset.map(TimeZone::Fixed));
        Ok(Some(ParsedTimestamp { local, has_time: time > 0, zone }))
    }
}

/// The text that is left, and what the rest has said.
#[derive(Clone, Copy, Default)]
struct Reader<'a> {
    text: &'a [u8],
    era: Option<i32>,
    year: Option<i32>,
    year_of_era: Option<i32>,
    month: Option<i32>,
    day: Option<i32>,
    day_of_year: Option<i32>,
    half_day: Option<i32>,
    /// From 0 to 11, within the half day.
    hour: Option<i32>,
    minute: Option<i32>,
    second: Option<i32>,
    nanos: Option<i32>,
    /// Seconds ahead of UTC.
    offset: Option<i32>,
    zone: Option<TimeZone>,
}

impl Reader<'_> {
    fn read(&mut self, items: &[Item]) -> Option<()> {
        for item in items {
            match *item {
                Item::Literal(ref literal) => self.skip(literal)?,
                Item::Number(number) => {
                    self.number(number).and_then(|value| self.set(number.field, value))?
                }
                Item::Name { field, is_long } => {
                    let (first, mut names) = field.names(is_long);
                    let position = names.position(|name| self.skip(name).is_some())?;
                    self.set(field, first + position as i32)?;
                }
                Item::Fraction(width) => {
                    let before = self.text.len();
                    let nanos = self.digits(1, width)? * 10i32.pow((9 - (before - self.text.len())) as u32);
                    agree(&mut self.nanos, nanos)?;
                }
                Item::Offset(style) => {
                    self.offset(style).and_then(|offset| agree(&mut self.offset, offset))?
                }
                Item::ZoneId => self.zone = Some(self.zone_id()?),
                Item::ZoneName { is_long } => self.zone = Some(self.zone_id_or_name(is_long)?),
                Item::Optional(ref section) => {
                    let before = *self;
                    if self.read(section).is_none() {
                        *self = before;
                    }
                }
            }
        }
        Some(())
    }

    #[inline]
    fn skip(&mut self, word: &str) -> Option<()> {
        let (start, rest) = self.text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word.as_bytes()).then(|| self.text = rest)
    }

    #[inline]
    fn digits(&mut self, fewest: usize, most: usize) -> Option<i32> {
        let (mut value, mut count) = (0i32, 0);
        for digit in self.text.iter().take(most).take_while(|byte| byte.is_ascii_digit()) {
            (value, count) = (value.checked_mul(10)?.checked_add((digit - b'0').into())?, count + 1);
        }
        self.text = &self.text[count..];
        (count >= fewest).then_some(value)
    }

    #[inline]
    fn number(&mut self, number: Number) -> Option<i32> {
        let Number { width, reserved, .. } = number;
        if number.is_fixed {
            return Some(self.digits(width, width)? + if number.is_year() { 2000 } else { 0 });
        }
        let is_negative = self.skip("-").is_some();
        let has_plus = !is_negative && self.skip("+").is_some();
        let available = self.text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let count = available.saturating_sub(reserved).max(width);
        let value = self.digits(width, count)?;
        match is_negative {
            true => (value > 0).then_some(-value),
            false => (has_plus == (number.marks_excess() && count > width)).then_some(value),
        }
    }

    #[inline]
    fn set(&mut self, field: Field, value: i32) -> Option<()> {
        let slot = match field {
            Field::Era => &mut self.era,
            Field::Year => &mut self.year,
            Field::YearOfEra if value > 0 => &mut self.year_of_era,
            Field::Month => &mut self.month,
            Field::Day => &mut self.day,
            Field::DayOfYear => &mut self.day_of_year,
            Field::HalfDay => &mut self.half_day,
            Field::Hour { hours, is_clock_face }
                if (0..hours.into()).contains(&(value - i32::from(is_clock_face))) =>
            {
                if hours == 24 {
                    agree(&mut self.half_day, value % 24 / 12)?;
                }
                return agree(&mut self.hour, value % 12);
            }
            Field::Minute if (0..60).contains(&value) => &mut self.minute,
            Field::Second if (0..60).contains(&value) => &mut self.second,
            _ => return None,
        };
        agree(slot, value)
    }

    fn offset(&mut self, style: OffsetStyle) -> Option<i32> {
        self.skip(style.prefix)?;
        let Some(sign) = self.skip("-").map(|()| -1).or_else(|| self.skip("+").map(|()| 1)) else {
            return self.skip(style.zero?).map(|()| 0);
        };
        let mut seconds = self.digits(style.hour_digits, 2)? * 3600;
        for (parts, unit) in [(1, 60), (2, 1)].into_iter().take(style.most_parts - 1) {
            let before = self.text;
            match self.skip(style.separator).and_then(|()| self.digits(2, 2)).filter(|count| *count < 60) {
                Some(count) => seconds += count * unit,
                None if parts < style.least_parts => return None,
                None => {
                    self.text = before;
                    break;
                }
            }
        }
        (seconds <= 18 * 3600).then_some(sign * seconds)
    }

    /// Reads a region's name, an offset, or one after `UTC`, `GMT` or `UT`.
    fn zone_id(&mut self) -> Option<TimeZone> {
        let is_universal = ["UTC", "GMT", "UT"].iter().any(|prefix| self.skip(prefix).is_some());
        if matches!(self.text, [b'+' | b'-', ..]) {
            return self.offset(OffsetStyle::numeric(5)).map(TimeZone::Fixed);
        }
        if let Some((region, length)) = longest_region(self.text).filter(|_| !is_universal) {
            self.text = &self.text[length..];
            return Some(TimeZone::Region(region));
        }
        (is_universal || self.skip("Z").is_some()).then_some(TimeZone::UTC)
    }

    /// Of the two readings, takes the one that covers more text. A name wins a tie: `EST` is New York's time.
    fn zone_id_or_name(&mut self, is_long: bool) -> Option<TimeZone> {
        let text = self.text;
        let id = self.zone_id();
        match zone_names::region_named(text, is_long) {
            Some((region, length))
                if id.is_none() || (id != Some(TimeZone::UTC) && text.len() - length <= self.text.len()) =>
            {
                self.text = &text[length..];
                Some(TimeZone::Region(region))
            }
            _ => id,
        }
    }

    fn date(&self) -> Option<i32> {
        let in_era = self.year_of_era.map(|year| if self.era == Some(0) { 1 - year } else { year });
        let year = self.year.or(in_era).unwrap_or(1970);
        let [month, day] = [self.month, self.day].map(|field| field.map(|value| value as u32));
        let Some(day_of_year) = self.day_of_year else {
            return CivilDate { year, month: month.unwrap_or(1), day: day.unwrap_or(1) }.to_days();
        };
        let days = CivilDate { year, month: 1, day: 1 }.to_days()?.checked_add(day_of_year - 1)?;
        let date = CivilDate::from_days(days);
        (date == CivilDate { year, month: month.unwrap_or(date.month), day: day.unwrap_or(date.day) })
            .then_some(days)
    }

    fn time(&self) -> i64 {
        let [half_day, hour, minute, second, nanos] =
            [self.half_day, self.hour, self.minute, self.second, self.nanos]
                .map(|field| i64::from(field.unwrap_or(0)));
        (((half_day * 12 + hour) * 60 + minute) * 60 + second) * MICROS_PER_SECOND + nanos / 1000
    }
}

/// A text may give a field twice, but not with two values.
#[inline]
fn agree(field: &mut Option<i32>, value: i32) -> Option<()> {
    (*field.get_or_insert(value) == value).then_some(())
}

/// The region with the longest name that starts `text`, and that name's length.
fn longest_region(text: &[u8]) -> Option<(Tz, usize)> {
    const LONGEST_NAME: usize = 32;
    static REGIONS: LazyLock<HashMap<Vec<u8>, Tz>> = LazyLock::new(|| {
        TZ_VARIANTS.iter().map(|region| (region.name().to_ascii_lowercase().into_bytes(), *region)).collect()
    });
    let start = text[..text.len().min(LONGEST_NAME)].to_ascii_lowercase();
    (1..=start.len()).rev().find_map(|length| Some((*REGIONS.get(&start[..length])?, length)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{render, write_timestamp};

    /// Reads `text`, and writes the UTC time that it means.
    fn read(text: &str, pattern: &str) -> Option<String> {
        let instant = DatetimePattern::for_parsing(pattern).unwrap().parse(text)?.instant(TimeZone::UTC)?;
        Some(render(|out| write_timestamp(out, instant)))
    }

    #[test]
    fn fields_may_touch_and_sections_may_be_left_out() {
        for (text, pattern, time) in [
            ("2020111", "yMMdd", "0202-01-11 00:00:00"),
            ("930", "Hmm", "1970-01-01 09:30:00"),
            ("+12345", "yyyy", "+12345-01-01 00:00:00"),
            ("2020-3", "yyyy[-MM][-M[-dd]]", "2020-03-01 00:00:00"),
            ("jan 24 1.25", "MMM kk s.SSS", "1970-01-01 00:00:01.25"),
            ("2021-60", "yyyy-D", "2021-03-01 00:00:00"),
        ] {
            assert_eq!(read(text, pattern).as_deref(), Some(time), "{pattern}");
        }
    }

    #[test]
    fn a_zone_is_a_name_an_id_or_an_offset() {
        for (text, pattern) in
            [("EST", "z"), ("america/new_york", "VV"), ("GMT-4", "O"), ("UTC-04:00", "z"), ("-04", "X")]
        {
            let time = read(&format!("2020-07 {text}"), &format!("yyyy-MM {pattern}"));
            assert_eq!(time.as_deref(), Some("2020-07-01 04:00:00"), "{text}");
        }
    }

    #[test]
    fn text_that_is_out_of_range_or_contradicts_itself_is_refused() {
        let cases = [
            ("00", "hh"),
            ("13 AM", "HH a"),
            ("1 2", "d d"),
            ("12345", "yyyy"),
            ("+0100", "XXX"),
            ("2-1", "M-D"),
        ];
        assert_eq!(cases.map(|(text, pattern)| read(text, pattern)), [const { None }; 6]);
    }
}
