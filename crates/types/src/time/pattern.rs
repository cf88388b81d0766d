//! The common part of Spark's datetime patterns, such as `dd/MM/yyyy HH:mm`, for options like `dateFormat`.

use catalyst_types::text::write_integer;
use catalyst_types::time::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND, ParsedTimestamp, split_day};
use catalyst_types::{Error, Result, TimeZone};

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

#[derive(Clone, Debug)]
pub(super) struct Pattern(Vec<Item>);

#[derive(Clone, Debug)]
enum Item {
    Literal(String),
    /// A letter, and how often it is repeated.
    Field(char, usize),
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Pattern> {
        let mut items = Vec::new();
        for (position, part) in pattern.split('\'').enumerate() {
            if position % 2 == 1 {
                items.push(Item::Literal(if part.is_empty() { "'" } else { part }.into()));
                continue;
            }
            for run in part.chars().collect::<Vec<_>>().chunk_by(|a, b| a == b) {
                items.push(match (run[0], run.len()) {
                    (letter @ ('y' | 'M'), count @ 1..=4)
                    | (letter @ ('d' | 'H' | 'h' | 'm' | 's'), count @ 1..=2)
                    | (letter @ 'S', count @ 1..=9)
                    | (letter @ ('X' | 'Z'), count @ 1..=3)
                    | (letter @ 'a', count @ 1) => Item::Field(letter, count),
                    (other, _) if other.is_ascii_alphabetic() || "[]{}#".contains(other) => {
                        return Err(Error::not_implemented(format!(
                            "'{other}' in the datetime pattern {pattern}"
                        )));
                    }
                    _ => Item::Literal(run.iter().collect()),
                });
            }
        }
        Ok(Pattern(items))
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
        let (mut date, mut time, mut zone) = (CivilDate { year: 1970, month: 1, day: 1 }, 0, None);
        let text = &mut text;
        let has_half_days = self.0.iter().any(|item| matches!(item, Item::Field('h', _)));
        for item in &self.0 {
            let clock = |text: &mut &str, width, limit| number(text, width, 2).filter(|value| *value < limit);
            match *item {
                Item::Literal(ref literal) => skip(text, literal)?,
                Item::Field('y', 2) => date.year = 2000 + number(text, 2, 2)? as i32,
                Item::Field('y', width) => date.year = number(text, width, 4)? as i32,
                Item::Field('M', width @ 3..) => {
                    date.month = (1..=12).find(|month| skip(text, month_name(*month, width)).is_some())?
                }
                Item::Field('M', width) => date.month = number(text, width, 2)? as u32,
                Item::Field('d', width) => date.day = number(text, width, 2)? as u32,
                Item::Field('H', width) => time += clock(text, width, 24)? * 3600 * MICROS_PER_SECOND,
                Item::Field('h', width) => time += clock(text, width, 13)? % 12 * 3600 * MICROS_PER_SECOND,
                Item::Field('m', width) => time += clock(text, width, 60)? * 60 * MICROS_PER_SECOND,
                Item::Field('s', width) => time += clock(text, width, 60)? * MICROS_PER_SECOND,
                Item::Field('S', width) => {
                    let before = text.len();
                    time +=
                        number(text, 1, width)? * MICROS_PER_SECOND / 10i64.pow((before - text.len()) as u32);
                }
                Item::Field('a', _) => {
                    let half = ["AM", "PM"].iter().position(|half| skip(text, half).is_some())?;
                    time += i64::from(has_half_days && half == 1) * MICROS_PER_DAY / 2;
                }
                Item::Field(..) => {
                    let (name, rest) =
                        text.split_at(text.bytes().take_while(|b| b"Z+-:0123456789".contains(b)).count());
                    (zone, *text) = (Some(TimeZone::parse(name)?), rest);
                }
            }
        }
        let local = i64::from(date.to_days()?) * MICROS_PER_DAY + time;
        text.is_empty().then_some(ParsedTimestamp { local, has_time: split_day(local).1 > 0, zone })
    }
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
