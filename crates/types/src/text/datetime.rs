//! Dates and timestamps as `CAST(... AS STRING)` prints them.

use std::io::Write;

use crate::time::{CivilDate, MICROS_PER_SECOND, split_day};

#[inline]
fn two_digits(value: u32) -> [u8; 2] {
    [b'0' + (value / 10) as u8, b'0' + (value % 10) as u8]
}

/// Appends `yyyy-MM-dd`. A year outside 0 to 9999 has a sign.
#[inline]
pub fn write_date(out: &mut Vec<u8>, days: i32) {
    let CivilDate { year, month, day } = CivilDate::from_days(days);
    let ([m1, m2], [d1, d2]) = (two_digits(month), two_digits(day));
    if let Ok(year @ 0..=9999) = u32::try_from(year) {
        let ([y1, y2], [y3, y4]) = (two_digits(year / 100), two_digits(year % 100));
        out.extend_from_slice(&[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2]);
    } else {
        let _ = write!(out, "{year:+05}-{month:02}-{day:02}");
    }
}

/// Appends a wall-clock time as `yyyy-MM-dd HH:mm:ss`, with as many fraction digits as it needs.
pub fn write_timestamp(out: &mut Vec<u8>, local: i64) {
    let (days, time) = split_day(local);
    write_date(out, days);
    let seconds = (time / MICROS_PER_SECOND) as u32;
    let micros = (time % MICROS_PER_SECOND) as u32;
    let [[h1, h2], [m1, m2], [s1, s2]] = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(two_digits);
    out.extend_from_slice(&[b' ', h1, h2, b':', m1, m2, b':', s1, s2]);
    if micros > 0 {
        out.push(b'.');
        out.extend_from_slice(
            [micros / 10_000, micros / 100 % 100, micros % 100].map(two_digits).as_flattened(),
        );
        while out.pop_if(|digit| *digit == b'0').is_some() {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::render;
    use crate::time::parse_timestamp;

    #[test]
    fn timestamps_read_back() {
        for text in [
            "1969-12-31 23:59:59.999999",
            "2024-02-29 13:14:10.12",
            "-0001-01-01 00:00:00",
            "+10000-01-01 00:00:00",
        ] {
            assert_eq!(render(|out| write_timestamp(out, parse_timestamp(text).unwrap().local)), text);
        }
    }
}
