//! Writing a time as a pattern says.

use super::{DatetimePattern, Field, Item, OffsetStyle};
use crate::text::write_integer;
use crate::time::{CivilDate, MICROS_PER_SECOND, TimeZone, split_day, weekday, zone_names};
use crate::{Error, Result};

impl DatetimePattern {
    /// Appends what the clocks of `zone` show at an instant. It fails if the pattern wants a name that the zone
    /// has not been given.
    #[inline]
    pub fn write_instant(&self, out: &mut Vec<u8>, instant: i64, zone: TimeZone) -> Result<()> {
        let offset = zone.offset_at(instant);
        let local = instant.saturating_add(i64::from(offset) * MICROS_PER_SECOND);
        if self.write_by_stencil(out, split_day(local)) {
            return Ok(());
        }
        Moment { instant, zone, ..Moment::new(split_day(local), offset) }.write(out, &self.items)
    }

    /// Appends the wall-clock time that is `time` microseconds into the day `days`, `offset` seconds ahead of
    /// UTC.
    pub fn write(&self, out: &mut Vec<u8>, (days, time): (i32, i64), offset: i32) {
        if !self.write_by_stencil(out, (days, time)) {
            Moment::new((days, time), offset).write(out, &self.items).expect("an offset is its own name");
        }
    }

    #[inline]
    fn write_by_stencil(&self, out: &mut Vec<u8>, time: (i32, i64)) -> bool {
        self.stencil.as_ref().and_then(|stencil| stencil.write(out, time)).is_some()
    }
}

/// A time, taken apart once for all the items.
struct Moment {
    days: i32,
    date: CivilDate,
    seconds: u32,
    micros: u32,
    offset: i32,
    zone: TimeZone,
    /// Only a region's name depends on it.
    instant: i64,
}

impl Moment {
    #[inline]
    fn new((days, time): (i32, i64), offset: i32) -> Moment {
        let seconds = (time / MICROS_PER_SECOND) as u32;
        let micros = (time % MICROS_PER_SECOND) as u32;
        let (date, zone) = (CivilDate::from_days(days), TimeZone::Fixed(offset));
        Moment { days, date, seconds, micros, offset, zone, instant: 0 }
    }

    #[inline]
    fn get(&self, field: Field) -> i32 {
        let Moment { date, seconds, .. } = *self;
        let unsigned = match field {
            Field::Year => return date.year,
            Field::YearOfEra => return date.year.max(1 - date.year),
            Field::DayOfWeek => return weekday(self.days),
            Field::Era => (date.year > 0).into(),
            Field::Quarter => date.month.div_ceil(3),
            Field::Month => date.month,
            Field::Day => date.day,
            Field::DayOfYear => date.day_of_year(),
            Field::AlignedDay => (date.day - 1) % 7 + 1,
            Field::HalfDay => seconds / (12 * 3600),
            Field::Hour { hours, is_clock_face } => {
                match if hours == 12 { seconds / 3600 % 12 } else { seconds / 3600 } {
                    0 if is_clock_face => hours.into(),
                    hour => hour,
                }
            }
            Field::Minute => seconds / 60 % 60,
            Field::Second => seconds % 60,
        };
        unsigned as i32
    }

    fn write(&self, out: &mut Vec<u8>, items: &[Item]) -> Result<()> {
        for item in items {
            match *item {
                Item::Literal(ref text) => text.bytes().for_each(|byte| out.push(byte)),
                Item::Number(number) if number.is_fixed && number.width == 2 => {
                    write_padded(out, self.get(number.field).unsigned_abs() % 100, 2)
                }
                Item::Number(number) => {
                    let value = self.get(number.field);
                    if value < 0 {
                        out.push(b'-');
                    } else if value > 9999 && number.marks_excess() && value.ilog10() as usize >= number.width
                    {
                        out.push(b'+');
                    }
                    write_padded(out, value.unsigned_abs(), number.width);
                }
                Item::Name { field, is_long } => {
                    let (first, mut names) = field.names(is_long);
                    let name = names.nth((self.get(field) - first) as usize);
                    out.extend_from_slice(name.unwrap_or_default().as_bytes());
                }
                Item::Fraction(width) => {
                    write_padded(out, self.micros * 1000 / 10u32.pow(9 - width as u32), width)
                }
                Item::Offset(style) => style.write(out, self.offset),
                Item::ZoneId => out.extend(self.zone.to_string().bytes()),
                Item::ZoneName { is_long } => {
                    match (zone_names::name_of(self.zone, self.instant, is_long), self.zone) {
                        (Some(name), _) => out.extend(name.bytes()),
                        (None, TimeZone::Fixed(_)) => out.extend(self.zone.to_string().bytes()),
                        (None, region) => {
                            return Err(Error::not_implemented(format!(
                                "the English name of the zone {region}"
                            )));
                        }
                    }
                }
                Item::Optional(ref section) => self.write(out, section)?,
            }
        }
        Ok(())
    }
}

impl OffsetStyle {
    fn write(self, out: &mut Vec<u8>, offset: i32) {
        out.extend_from_slice(self.prefix.as_bytes());
        if let Some(zero) = self.zero.filter(|_| offset == 0) {
            return out.extend_from_slice(zero.as_bytes());
        }
        out.push(if offset < 0 { b'-' } else { b'+' });
        let size = offset.unsigned_abs();
        let parts = &[size / 3600, size / 60 % 60, size % 60][..self.most_parts];
        let needed = parts.iter().rposition(|part| *part > 0).map_or(0, |last| last + 1);
        write_padded(out, parts[0], self.hour_digits);
        for part in &parts[1..needed.max(self.least_parts)] {
            out.extend_from_slice(self.separator.as_bytes());
            write_padded(out, *part, 2);
        }
    }
}

#[inline]
fn write_padded(out: &mut Vec<u8>, value: u32, width: usize) {
    let digit = |place: u32| b'0' + (value / place % 10) as u8;
    match (width, value) {
        (2, ..100) => out.extend_from_slice(&[10, 1].map(digit)),
        (4, ..10_000) => out.extend_from_slice(&[1000, 100, 10, 1].map(digit)),
        _ => {
            let digits = value.checked_ilog10().unwrap_or(0) as usize + 1;
            out.resize(out.len() + width.saturating_sub(digits), b'0');
            write_integer(out, i64::from(value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::render;
    use crate::time::parse_instant;

    fn written(time: &str, pattern: &str) -> String {
        let zone = TimeZone::parse("America/Los_Angeles").unwrap();
        let instant = parse_instant(time, zone).unwrap();
        let pattern = DatetimePattern::new(pattern).unwrap();
        render(|out| pattern.write_instant(out, instant, zone).unwrap())
    }

    #[test]
    fn a_year_counts_backwards_only_beside_an_era() {
        assert_eq!(written("-0044-03-15", "y yy yyyy"), "-44 44 -0044");
        assert_eq!(written("-0044-03-15", "y G GGGG"), "45 BC Before Christ");
        assert_eq!(written("+12345-03-15", "yyy yyyy yyyyy"), "12345 +12345 12345");
    }

    #[test]
    fn words_hours_and_quotes() {
        assert_eq!(written("2020-03-15", "EEE[, MMMM] QQQ DDD F"), "Sun, March Q1 075 1");
        assert_eq!(
            written("2020-03-15 00:00:00.25", "H k K h a SSS 'o''clock' ''''"),
            "0 24 0 12 AM 250 o'clock '"
        );
    }

    #[test]
    fn zones_and_offsets() {
        assert_eq!(
            written("2020-07-01", "z X xxx O OOOO VV"),
            "PDT -07 -07:00 GMT-7 GMT-07:00 America/Los_Angeles"
        );
        assert_eq!(written("1800-03-15", "X XXX XXXX ZZZZ"), "-0752 -07:52 -075258 GMT-07:52:58");
    }
}
