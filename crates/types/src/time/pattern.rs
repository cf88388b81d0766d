//! The common part of Spark's datetime patterns, such as `dd/MM/yyyy HH:mm`. Functions like `date_format` and
//! options like `dateFormat` take them.

use std::ops::Range;

use super::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, ParsedTimestamp, TimeZone};
use crate::text::write_integer;
use crate::{Error, Result};

const MONTHS: [&str; 12] = [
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

/// A pattern, ready to write and read any number of times.
#[derive(Clone, Debug)]
pub struct DatetimePattern(Vec<Item>);

#[derive(Clone, Debug)]
enum Item {
    Literal(String),
    /// A letter, and how often it is repeated.
    Field(char, usize),
}

impl DatetimePattern {
    pub fn new(pattern: &str) -> Result<DatetimePattern> {
        let (mut items, mut is_quoted) = (Vec::new(), false);
        for run in pattern.chars().collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            items.push(match (run[0], run.len()) {
                // Two quotes in a row stand for one, both inside quoted text and outside it.
                ('\'', count) => {
                    is_quoted ^= count % 2 == 1;
                    Item::Literal("'".repeat(count / 2))
                }
                _ if is_quoted => Item::Literal(run.iter().collect()),
                (letter @ ('y' | 'M'), count @ 1..=4)
                | (letter @ ('d' | 'H' | 'h' | 'm' | 's'), count @ 1..=2)
                | (letter @ 'S', count @ 1..=9)
                | (letter @ ('X' | 'Z'), count @ 1..=3)
                | (letter @ 'a', count @ 1) => Item::Field(letter, count),
                (other, _) if other.is_ascii_alphabetic() || "[]{}#".contains(other) => {
                    let run = String::from_iter(run);
                    return Err(Error::not_implemented(format!("'{run}' in the datetime pattern {pattern}")));
                }
                _ => Item::Literal(run.iter().collect()),
            });
        }
        if is_quoted {
            let message = format!("A quote is left open in the datetime pattern {pattern}.");
            return Err(Error::new("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", message));
        }
        Ok(DatetimePattern(items))
    }

    /// Appends the wall-clock time that is `time` microseconds into the day `days`, `offset` seconds ahead of
    /// UTC.
    pub fn write(&self, out: &mut Vec<u8>, (days, time): (i32, i64), offset: i32) {
        let (date, seconds) = (CivilDate::from_days(days), time / MICROS_PER_SECOND);
        for item in &self.0 {
            match *item {
                Item::Literal(ref text) => out.extend_from_slice(text.as_bytes()),
                Item::Field('y', 2) => write_padded(out, date.year.rem_euclid(100).into(), 2),
                Item::Field('y', width) => {
                    out.extend(
                        (date.year < 0).then_some(b'-').or((date.year > 9999 && width == 4).then_some(b'+')),
                    );
                    write_padded(out, date.year.abs().into(), width);
                }
                Item::Field('M', width @ 3..) => out.extend(month_name(date.month, width).bytes()),
                Item::Field('M', width) => write_padded(out, date.month.into(), width),
                Item::Field('d', width) => write_padded(out, date.day.into(), width),
                Item::Field('H', width) => write_padded(out, seconds / 3600, width),
                Item::Field('h', width) => write_padded(out, (seconds / 3600 + 11) % 12 + 1, width),
                Item::Field('m', width) => write_padded(out, seconds / 60 % 60, width),
                Item::Field('s', width) => write_padded(out, seconds % 60, width),
                Item::Field('S', width) => {
                    write_padded(out, time % MICROS_PER_SECOND * 1000 / 10i64.pow(9 - width as u32), width)
                }
                Item::Field('a', _) => out.extend_from_slice(if seconds < 12 * 3600 { b"AM" } else { b"PM" }),
                Item::Field('X', _) if offset == 0 => out.push(b'Z'),
                Item::Field(letter, width) => {
                    let size = i64::from(offset.abs());
                    out.push(if offset < 0 { b'-' } else { b'+' });
                    let (colons, hours_only) = ((letter, width) == ('X', 3), (letter, width) == ('X', 1));
                    write_padded(out, size / 3600, 2);
                    let rest = [
                        (size / 60 % 60, !hours_only || size % 3600 > 0),
                        (size % 60, colons && size % 60 > 0),
                    ];
                    for (part, _) in rest.into_iter().filter(|(_, shown)| *shown) {
                        out.extend(colons.then_some(b':'));
                        write_padded(out, part, 2);
                    }
                }
            }
        }
    }

    /// Reads text that fits the pattern from end to end. What the pattern lacks is as in 1970-01-01 00:00:00.
    pub fn parse(&self, mut text: &str) -> Option<ParsedTimestamp> {
        let text = &mut text;
        let mut fields = Fields::default();
        for (position, item) in self.0.iter().enumerate() {
            let (letter, width) = match *item {
                Item::Literal(ref literal) => {
                    skip(text, literal)?;
                    continue;
                }
                Item::Field(letter, width) => (letter, width),
            };
            let mut within = |range: Range<i64>| number(text, width, 2).filter(|value| range.contains(value));
            let (field, value) = match (letter, width) {
                ('y', 2) => (&mut fields.year, 2000 + within(0..100)?),
                ('y', _) => (&mut fields.year, year(text, width, self.digits_after(position))?),
                ('M', 3..) => {
                    let month = (1..=12).find(|month| skip(text, month_name(*month, width)).is_some())?;
                    (&mut fields.month, month.into())
                }
                ('M', _) => (&mut fields.month, within(1..13)?),
                ('d', _) => (&mut fields.day, within(1..32)?),
                ('H', _) => {
                    let hour = within(0..24)?;
                    agree(&mut fields.half_day, hour / 12)?;
                    (&mut fields.hour, hour % 12)
                }
                ('h', _) => (&mut fields.hour, within(1..13)? % 12),
                ('m', _) => (&mut fields.minute, within(0..60)?),
                ('s', _) => (&mut fields.second, within(0..60)?),
                ('S', _) => {
                    let before = text.len();
                    let digits = number(text, 1, width)?;
                    (&mut fields.micros, digits * MICROS_PER_SECOND / 10i64.pow((before - text.len()) as u32))
                }
                ('a', _) => {
                    let half = ["AM", "PM"].iter().position(|half| skip(text, half).is_some())?;
                    (&mut fields.half_day, half as i64)
                }
                _ => (&mut fields.offset, offset(text, letter, width)?),
            };
            agree(field, value)?;
        }
        fields.timestamp().filter(|_| text.is_empty())
    }

    /// How many digits the fields that directly follow an item take, as `MMdd` takes four.
    fn digits_after(&self, position: usize) -> usize {
        let widths = self.0[position + 1..].iter().map_while(|item| match *item {
            Item::Field('M' | 'd' | 'H' | 'h' | 'm' | 's', width @ ..=2) | Item::Field('S', width) => {
                Some(width)
            }
            _ => None,
        });
        widths.sum()
    }
}

/// What a text has said so far.
#[derive(Default)]
struct Fields {
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    half_day: Option<i64>,
    /// From 0 to 11, within the half day.
    hour: Option<i64>,
    minute: Option<i64>,
    second: Option<i64>,
    micros: Option<i64>,
    /// Seconds ahead of UTC.
    offset: Option<i64>,
}

impl Fields {
    fn timestamp(self) -> Option<ParsedTimestamp> {
        let [month, day] = [self.month, self.day].map(|field| field.unwrap_or(1) as u32);
        let days = CivilDate { year: self.year.unwrap_or(1970) as i32, month, day }.to_days()?;
        let [half_day, hour, minute, second, micros] =
            [self.half_day, self.hour, self.minute, self.second, self.micros].map(Option::unwrap_or_default);
        let time = (((half_day * 12 + hour) * 60 + minute) * 60 + second) * MICROS_PER_SECOND + micros;
        let local = i64::from(days).checked_mul(MICROS_PER_DAY)?.checked_add(time)?;
        let zone = self.offset.map(|seconds| TimeZone::Fixed(seconds as i32));
        Some(ParsedTimestamp { local, has_time: time > 0, zone })
    }
}

/// A text may give a field twice, but not with two values.
fn agree(field: &mut Option<i64>, value: i64) -> Option<()> {
    (*field.get_or_insert(value) == value).then_some(())
}

/// Reads a year, and leaves `reserved` digits for the next fields. `yyyy` wants a `+` before five digits.
fn year(text: &mut &str, width: usize, reserved: usize) -> Option<i64> {
    let is_negative = skip(text, "-").is_some();
    let has_plus = !is_negative && skip(text, "+").is_some();
    let digits = text.bytes().take_while(u8::is_ascii_digit).count().saturating_sub(reserved).clamp(width, 9);
    let year = number(text, width, digits)?;
    if is_negative { Some(-year) } else { (has_plus == (width == 4 && digits > 4)).then_some(year) }
}

/// Reads `+01` or `+0130` for `X`, `+01:30` for `XXX`, and `+0130` for the others. `X` also takes `Z`.
fn offset(text: &mut &str, letter: char, width: usize) -> Option<i64> {
    if letter == 'X' && skip(text, "Z").is_some() {
        return Some(0);
    }
    let sign = skip(text, "-").map(|()| -1).or_else(|| skip(text, "+").map(|()| 1))?;
    let hours = number(text, 2, 2)?;
    let minutes = match (letter, width) {
        ('X', 1) if !text.starts_with(|next: char| next.is_ascii_digit()) => 0,
        ('X', 3) => skip(text, ":").and_then(|()| number(text, 2, 2))?,
        _ => number(text, 2, 2)?,
    };
    (minutes < 60 && hours * 60 + minutes <= 18 * 60).then_some(sign * (hours * 60 + minutes) * 60)
}

fn month_name(month: u32, width: usize) -> &'static str {
    let name = MONTHS[month as usize - 1];
    if width == 3 { &name[..3] } else { name }
}

fn write_padded(out: &mut Vec<u8>, value: i64, width: usize) {
    let digits = value.checked_ilog10().unwrap_or(0) as usize + 1;
    out.resize(out.len() + width.saturating_sub(digits), b'0');
    write_integer(out, value);
}

fn skip(text: &mut &str, word: &str) -> Option<()> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then(|| *text = rest)
}

fn number(text: &mut &str, fewest: usize, most: usize) -> Option<i64> {
    let digits;
    (digits, *text) = text.split_at(text.bytes().take(most).take_while(u8::is_ascii_digit).count());
    digits.parse().ok().filter(|_| digits.len() >= fewest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::render;
    use crate::time::split_day;

    /// Reads `text`, and writes the UTC time that it means.
    fn read(text: &str, pattern: &str) -> Option<String> {
        let instant = DatetimePattern::new(pattern).unwrap().parse(text)?.instant(TimeZone::UTC)?;
        let plain = DatetimePattern::new("y-MM-dd HH:mm").unwrap();
        Some(render(|out| plain.write(out, split_day(instant), 0)))
    }

    #[test]
    fn fields_may_touch_and_text_may_be_quoted() {
        assert_eq!(read("2020111", "yMMdd").unwrap(), "202-01-11 00:00");
        assert_eq!(read("3 o'clock PM +01:30", "h 'o''clock' a XXX").unwrap(), "1970-01-01 13:30");
        assert_eq!(read("+12345", "yyyy").unwrap(), "12345-01-01 00:00");
    }

    #[test]
    fn text_that_is_out_of_range_or_contradicts_itself_is_refused() {
        let cases = [("00", "hh"), ("13 AM", "HH a"), ("1 2", "d d"), ("12345", "yyyy"), ("+0100", "XXX")];
        assert_eq!(cases.map(|(text, pattern)| read(text, pattern)), [const { None }; 5]);
    }
}
