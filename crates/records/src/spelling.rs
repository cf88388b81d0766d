//! How CSV and JSON spell scalars, and which type a spelling suggests.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use catalyst_types::text::BinaryStyle;
use catalyst_types::time::{DatetimePattern, ParsedTimestamp, parse_date, parse_timestamp, split_day};
use catalyst_types::{
    DataType, Decimal, DecimalType, Dialect, Error, IntervalRange, Result, Switch, TimeZone,
};

use crate::java::{java_boolean, java_floating, write_java_decimal};
use crate::locale::Locale;
use crate::{Cells, Column, Options, Scalars};

#[derive(Clone, Debug)]
pub(crate) struct Spelling {
    zone: TimeZone,
    locale: Locale,
    /// Whether inference takes a timestamp that names no zone for a `TIMESTAMP_NTZ`.
    prefers_ntz: bool,
    /// Whether a long number alone is no date. A cast takes it for a year, but in a file it is a count of days.
    pub doubts_years: bool,
    date: Format,
    timestamp: Format,
    timestamp_ntz: Format,
    /// What is read as NaN, infinity and minus infinity, besides Java's words.
    non_finite: [(String, f64); 3],
    binary_is_base64: bool,
    /// How binary values are written otherwise.
    binary_style: BinaryStyle,
}

/// A datetime pattern. Unless the user chose it, it serves only for writing, and all that a cast takes is
/// read.
#[derive(Clone, Debug)]
struct Format {
    pattern: DatetimePattern,
    chosen: bool,
    /// The option `enableDateTimeParsingFallback`: whether what does not fit the pattern is read as a cast would.
    falls_back: Option<bool>,
    /// An error if the pattern has a part, such as a day of the week, that can only be written.
    readable: Result<()>,
}

impl Format {
    fn parse(&self, text: &str) -> Option<ParsedTimestamp> {
        let fitting = self.chosen.then(|| self.pattern.parse(text)).flatten();
        fitting.or_else(|| (!self.chosen || self.falls_back == Some(true)).then(|| parse_timestamp(text))?)
    }
}

impl Spelling {
    pub fn new(options: &Options, dialect: Dialect, is_json: bool) -> Result<Spelling> {
        let format = |key, default| -> Result<Format> {
            Ok(Format {
                pattern: DatetimePattern::new(options.get(key).unwrap_or(default))?,
                chosen: options.get(key).is_some(),
                falls_back: options.flag("enableDateTimeParsingFallback")?,
                readable: options
                    .get(key)
                    .map_or(Ok(()), |chosen| DatetimePattern::for_parsing(chosen).map(drop)),
            })
        };
        let word = |key, default: &str, value| (options.get(key).unwrap_or(default).to_owned(), value);
        let zone = |name| {
            TimeZone::parse(name).ok_or_else(|| {
                Error::new("INVALID_TIMEZONE", format!("timeZone must be a time zone, not {name:?}."))
            })
        };
        let spelling = Spelling {
            zone: options.get("timeZone").map_or(Ok(dialect.zone), zone)?,
            locale: Locale::new(options, !is_json)?,
            prefers_ntz: dialect.has(Switch::TimestampIsNtz),
            doubts_years: false,
            date: format("dateFormat", "yyyy-MM-dd")?,
            timestamp: format("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXXXX")?,
            timestamp_ntz: Format {
                falls_back: None,
                ..format("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSS")?
            },
            non_finite: [
                word("nanValue", "NaN", f64::NAN),
                word("positiveInf", "Inf", f64::INFINITY),
                word("negativeInf", "-Inf", f64::NEG_INFINITY),
            ],
            binary_is_base64: is_json,
            binary_style: dialect.binary_style.unwrap_or(BinaryStyle::Utf8),
        };
        // A pattern may want a name that the zone lacks. That is the same for every instant, so one will tell.
        if spelling.timestamp.chosen {
            spelling.timestamp.pattern.write_instant(&mut Vec::new(), 0, spelling.zone)?;
        }
        Ok(spelling)
    }

    /// Fails if `data_type` holds a date or a timestamp whose pattern cannot be used for reading.
    pub fn check_readable(&self, data_type: &DataType) -> Result<()> {
        [
            (DataType::Date, &self.date),
            (DataType::Timestamp, &self.timestamp),
            (DataType::TimestampNtz, &self.timestamp_ntz),
        ]
        .into_iter()
        .filter(|(of, _)| data_type.any(&|part| part == of))
        .try_for_each(|(_, format)| format.readable.clone())
    }

    /// Appends a value that is neither NULL nor nested.
    #[inline]
    pub fn write(&self, out: &mut Vec<u8>, column: &Column, row: usize) {
        match column.cells {
            Cells::Decimal(values, scale @ 7..) => {
                write_java_decimal(out, Decimal { unscaled: values[row], scale })
            }
            Cells::Binary(values) if !self.binary_is_base64 => match self.binary_style {
                BinaryStyle::Utf8 => {
                    out.extend_from_slice(String::from_utf8_lossy(values.value(row)).as_bytes())
                }
                style => style.write(out, values.value(row)),
            },
            Cells::Date(values) if self.date.chosen => self.date.pattern.write(out, (values[row], 0), 0),
            Cells::Timestamp(values) => {
                let written = self.timestamp.pattern.write_instant(out, values[row], self.zone);
                written.expect("the pattern has been tried in this zone")
            }
            Cells::TimestampNtz(values) => self.timestamp_ntz.pattern.write(out, split_day(values[row]), 0),
            _ => column.write_scalar(out, row, self.zone),
        }
    }

    /// Whether `text` is a date and nothing more, which is all that inference takes for one.
    pub fn is_date(&self, text: &str) -> bool {
        self.date.pattern.parse(text).is_some()
    }

    /// The kind of timestamp that `text` is, if it is one.
    pub fn timestamp_type(&self, text: &str) -> Option<DataType> {
        if self.prefers_ntz && self.timestamp_ntz(text).is_some() {
            return Some(DataType::TimestampNtz);
        }
        self.timestamp(text).map(|_| DataType::Timestamp)
    }

    /// The type of a whole number whose thousands are grouped as only another locale than English would.
    pub fn grouped_type(&self, text: &str) -> Option<DataType> {
        let digits =
            (self.locale.point != '.').then(|| self.locale.normalize(text))??.parse::<i128>().ok()?;
        DecimalType::new(digits.unsigned_abs().checked_ilog10().unwrap_or(0) + 1, 0)
            .ok()
            .map(DataType::Decimal)
    }

    /// A spreadsheet's `45293` is 2 January 2024, and `202401` is a month.
    fn is_doubted(&self, text: &str, format: &Format) -> bool {
        self.doubts_years
            && !format.chosen
            && text.len() > 4
            && text.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn non_finite(&self, text: &str) -> Option<f64> {
        self.non_finite.iter().find(|(word, _)| word == text).map(|(_, value)| *value)
    }
}

impl Scalars for Spelling {
    fn has_plain(&self, data_type: &DataType) -> bool {
        match data_type {
            DataType::Double if self.locale.point != '.' => false,
            DataType::Double => {
                let has_digits = |(word, _): &(String, f64)| word.contains(|c: char| c.is_ascii_digit());
                !self.non_finite.iter().any(has_digits)
            }
            DataType::Decimal(_) => self.locale.point == '.',
            DataType::Date => !self.date.chosen,
            _ => true,
        }
    }

    fn boolean(&self, text: &str) -> Option<bool> {
        java_boolean(text)
    }

    fn integer(&self, text: &str) -> Option<i64> {
        text.parse().ok()
    }

    fn float(&self, text: &str) -> Option<f32> {
        self.non_finite(text).map(|value| value as f32).or_else(|| java_floating(text))
    }

    fn double(&self, text: &str) -> Option<f64> {
        self.non_finite(text).or_else(|| java_floating(text))
    }

    fn decimal(&self, text: &str, decimal: DecimalType) -> Option<i128> {
        let is_bare = self.locale.point == '.' && !text.contains(',');
        if is_bare { decimal.parse(text)? } else { decimal.parse(&self.locale.normalize(text)?)? }
    }

    fn binary<'a>(&self, text: &'a str) -> Option<Cow<'a, [u8]>> {
        Some(if self.binary_is_base64 {
            BASE64_STANDARD.decode(text).ok()?.into()
        } else {
            text.as_bytes().into()
        })
    }

    fn date(&self, text: &str) -> Option<i32> {
        let by_pattern = || Some(split_day(self.date.pattern.parse(text)?.local).0);
        match (self.date.chosen, self.date.falls_back) {
            _ if self.is_doubted(text, &self.date) => None,
            (false, None | Some(true)) => parse_date(text),
            (true, Some(true)) => by_pattern().or_else(|| parse_date(text)),
            _ => by_pattern(),
        }
    }

    fn timestamp(&self, text: &str) -> Option<i64> {
        self.timestamp.parse(text).filter(|_| !self.is_doubted(text, &self.timestamp))?.instant(self.zone)
    }

    fn timestamp_ntz(&self, text: &str) -> Option<i64> {
        let parsed =
            self.timestamp_ntz.parse(text).filter(|_| !self.is_doubted(text, &self.timestamp_ntz))?;
        parsed.zone.is_none().then_some(parsed.local)
    }

    fn interval(&self, text: &str, range: IntervalRange) -> Option<i64> {
        range.parse_literal(text)?.try_into().ok()
    }
}
