//! How Hive's text spells scalars.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use catalyst_records::{Scalars, java_boolean, java_floating};
use catalyst_types::time::{parse_date, parse_timestamp};
use catalyst_types::{DecimalType, IntervalRange, TimeZone};

/// Timestamps are in this zone.
#[derive(Clone, Copy, Debug)]
pub(super) struct HiveScalars(pub TimeZone);

impl Scalars for HiveScalars {
    fn boolean(&self, text: &str) -> Option<bool> {
        java_boolean(text)
    }

    /// A fraction is dropped.
    fn integer(&self, text: &str) -> Option<i64> {
        text.parse().ok().or_else(|| {
            let (whole, fraction) = text.split_once('.')?;
            whole.parse().ok().filter(|_| fraction.bytes().all(|byte| byte.is_ascii_digit()))
        })
    }

    fn float(&self, text: &str) -> Option<f32> {
        java_floating(text)
    }

    fn double(&self, text: &str) -> Option<f64> {
        java_floating(text)
    }

    fn decimal(&self, text: &str, decimal: DecimalType) -> Option<i128> {
        decimal.parse(text)?
    }

    /// Text that is not base 64 stands for itself.
    fn binary<'a>(&self, text: &'a str) -> Option<Cow<'a, [u8]>> {
        let decoded = BASE64_STANDARD.decode(text).or_else(|_| BASE64_STANDARD_NO_PAD.decode(text));
        Some(decoded.map_or(text.as_bytes().into(), Cow::from))
    }

    fn date(&self, text: &str) -> Option<i32> {
        parse_date(text)
            .filter(|_| text.len() >= "2000-1-1".len() && !text.bytes().any(|byte| b" T".contains(&byte)))
    }

    fn timestamp(&self, text: &str) -> Option<i64> {
        self.0.to_instant(self.timestamp_ntz(text)?)
    }

    fn timestamp_ntz(&self, text: &str) -> Option<i64> {
        let is_whole = !text.contains('T') && text.bytes().filter(|byte| *byte == b':').count() == 2;
        parse_timestamp(text).filter(|parsed| is_whole && parsed.zone.is_none()).map(|parsed| parsed.local)
    }

    fn interval(&self, _: &str, _: IntervalRange) -> Option<i64> {
        None
    }
}
