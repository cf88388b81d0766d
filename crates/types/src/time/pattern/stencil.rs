//! The short cut for patterns such as `yyyy-MM-dd HH:mm`, in which every digit has a fixed place.
//!
//! Most patterns are like this. A time that does not fit the stencil takes the long way, through the pattern's items.

use std::ops::Range;

use super::{Field, Item};
use crate::time::{CivilDate, MICROS_PER_DAY, MICROS_PER_SECOND};

/// The fields that a stencil can have, and their digits.
const FIELDS: [(Field, usize); 6] = [
    (Field::Year, 4),
    (Field::Month, 2),
    (Field::Day, 2),
    (Field::Hour { hours: 24, is_clock_face: false }, 2),
    (Field::Minute, 2),
    (Field::Second, 2),
];

#[derive(Clone, Debug)]
pub(super) struct Stencil {
    /// The pattern's text, with a `0` for each digit.
    text: Vec<u8>,
    /// Where each of [`FIELDS`] starts.
    starts: [Option<usize>; 6],
}

impl Stencil {
    pub fn of(items: &[Item]) -> Option<Stencil> {
        let mut stencil = Stencil { text: Vec::new(), starts: [None; 6] };
        for item in items {
            match item {
                Item::Literal(text) if !text.contains(|c: char| c.is_ascii_digit()) => {
                    stencil.text.extend(text.bytes())
                }
                Item::Number(number) => {
                    let field = FIELDS.iter().position(|known| *known == (number.field, number.width))?;
                    stencil.starts[field].replace(stencil.text.len()).is_none().then_some(())?;
                    stencil.text.extend(std::iter::repeat_n(b'0', number.width));
                }
                _ => return None,
            }
        }
        Some(stencil)
    }

    #[inline(always)]
    fn place(&self, field: usize) -> Option<Range<usize>> {
        self.starts[field].map(|start| start..start + FIELDS[field].1)
    }

    /// Appends the wall-clock time that is `time` microseconds into the day `days`, if its year has four digits.
    #[inline]
    pub fn write(&self, out: &mut Vec<u8>, (days, time): (i32, i64)) -> Option<()> {
        let date = CivilDate::from_days(days);
        let seconds = (time / MICROS_PER_SECOND) as u32;
        let year = u32::try_from(date.year).ok().filter(|year| *year <= 9999)?;
        let start = out.len();
        out.extend_from_slice(&self.text);
        let text = &mut out[start..];
        let values = [year, date.month, date.day, seconds / 3600, seconds / 60 % 60, seconds % 60];
        for (field, mut value) in values.into_iter().enumerate() {
            let Some(place) = self.place(field) else { continue };
            for digit in text[place].iter_mut().rev() {
                (*digit, value) = (b'0' + (value % 10) as u8, value / 10);
            }
        }
        Some(())
    }

    /// The wall-clock time in `text`, if that is written just as the stencil is and exists.
    #[inline]
    pub fn read(&self, text: &[u8]) -> Option<i64> {
        let fits =
            |(byte, wanted): (&u8, &u8)| byte.wrapping_sub(*wanted) <= if *wanted == b'0' { 9 } else { 0 };
        if text.len() != self.text.len()
            || !text.iter().zip(&self.text).fold(true, |all, pair| all & fits(pair))
        {
            return None;
        }
        let number =
            |digits: &[u8]| digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
        let get = |field, absent| self.place(field).map_or(absent, |place| number(&text[place]));
        let days = CivilDate { year: get(0, 1970) as i32, month: get(1, 1), day: get(2, 1) }.to_days()?;
        let (hour, minute, second) = (get(3, 0), get(4, 0), get(5, 0));
        let time = i64::from((hour * 60 + minute) * 60 + second) * MICROS_PER_SECOND;
        (hour < 24 && minute < 60 && second < 60).then_some(i64::from(days) * MICROS_PER_DAY + time)
    }
}

#[cfg(test)]
mod tests {
    use super::super::DatetimePattern;
    use crate::text::render;

    #[test]
    fn the_short_cut_changes_no_answer() {
        for pattern in ["yyyy-MM-dd HH:mm:ss", "yyyyMMdd", "ddMMyyyyHH", "HH'h'mm", "MM/dd"] {
            let short = DatetimePattern::new(pattern).unwrap();
            let long = DatetimePattern { stencil: None, ..short.clone() };
            assert!(short.stencil.is_some(), "{pattern}");
            for days in (-800_000..3_000_000).step_by(9_973) {
                let time = (days, i64::from(days).rem_euclid(86_400) * 1_000_000);
                let [text, expected] =
                    [&short, &long].map(|pattern| render(|out| pattern.write(out, time, 0)));
                assert_eq!(text, expected);
                for text in [text.replace('1', "6"), text.replace('2', "/"), text.to_uppercase(), text] {
                    let [read, expected] = [&short, &long]
                        .map(|pattern| pattern.parse(&text).map(|time| (time.local, time.has_time)));
                    assert_eq!(read, expected, "{text}");
                }
            }
        }
    }
}
