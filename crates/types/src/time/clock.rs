//! The words that name a time by the present moment.

use super::{MICROS_PER_DAY, TimeZone, split_day};
use crate::{DataType, Value};

/// What `epoch`, `now`, `today`, `tomorrow` or `yesterday` means as a date or a timestamp, at the instant `now`.
/// Any of them but `now` may have a zone after it, which changes nothing.
pub fn special_datetime(text: &str, data_type: &DataType, zone: TimeZone, now: i64) -> Option<Value> {
    let (word, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    let word = word.to_ascii_lowercase();
    if !rest.is_empty() && (word == "now" || TimeZone::parse(rest.trim()).is_none()) {
        return None;
    }
    let midnight = |days_later: i32| {
        let local = i64::from(split_day(zone.to_local(now)).0 + days_later) * MICROS_PER_DAY;
        Some((local, zone.to_instant(local)?))
    };
    let (local, instant) = match word.as_str() {
        "epoch" => (0, 0),
        "now" => (zone.to_local(now), now),
        "yesterday" => midnight(-1)?,
        "today" => midnight(0)?,
        "tomorrow" => midnight(1)?,
        _ => return None,
    };
    match data_type {
        DataType::Date => Some(Value::Date(split_day(local).0)),
        DataType::Timestamp => Some(Value::Timestamp(instant)),
        DataType::TimestampNtz => Some(Value::TimestampNtz(local)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_begin_on_the_clocks_of_the_given_zone() {
        let hour = MICROS_PER_DAY / 24;
        let read = |text, to| special_datetime(text, &to, TimeZone::Fixed(-8 * 3600), 50 * hour);
        assert_eq!(read(" Today ", DataType::Date), Some(Value::Date(1)));
        assert_eq!(read("tomorrow UTC", DataType::Timestamp), Some(Value::Timestamp(56 * hour)));
        assert_eq!(read("now", DataType::TimestampNtz), Some(Value::TimestampNtz(42 * hour)));
        assert_eq!(read("epoch", DataType::Date), Some(Value::Date(0)));
        assert_eq!(["now UTC", "today x", "soon"].map(|text| read(text, DataType::Date)), [None, None, None]);
    }
}
