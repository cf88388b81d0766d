//! Any value as text. Spark has several styles, which differ in their punctuation.

use std::io::Write;

use super::{
    BinaryStyle, render, write_date, write_decimal, write_double, write_float, write_integer,
    write_short_decimal, write_timestamp,
};
use crate::{DataType, Dialect, TimeZone, Value};

/// Who the text is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// `CAST(... AS STRING)`: `[1, null]`, `{a -> 1}`, `{1, x}`.
    Cast,
    /// A cast outside ANSI mode, which gives a tiny decimal an exponent: `1E-8`.
    LegacyCast,
    /// `DataFrame::show`: like a cast, but with `NULL`, and binary in hexadecimal.
    Show,
    /// The rows that `spark-sql` prints: `[1,null]`, `{"a":1}`, `{"n":1,"s":"x"}`.
    Hive,
}

/// The text of `value`, which has the type `data_type`.
pub fn value_text(value: &Value, data_type: &DataType, style: Style, zone: TimeZone) -> String {
    render(|out| write_value(out, value, data_type, style, zone))
}

/// Appends the text of `value`. The bytes of a binary value are copied as they are, except in [`Style::Show`].
pub fn write_value(out: &mut Vec<u8>, value: &Value, data_type: &DataType, style: Style, zone: TimeZone) {
    write_output(out, value, data_type, style, Dialect { zone, ..Dialect::default() });
}

/// Like [`write_value`], but binary values follow `spark.sql.binaryOutputStyle` if that is set.
pub fn write_output(out: &mut Vec<u8>, value: &Value, data_type: &DataType, style: Style, dialect: Dialect) {
    let usual = if style == Style::Show { BinaryStyle::HexDiscrete } else { BinaryStyle::Utf8 };
    let binary = dialect.binary_style.unwrap_or(usual);
    Printer { out, style, zone: dialect.zone, binary }.value(value, data_type);
}

struct Printer<'a> {
    out: &'a mut Vec<u8>,
    style: Style,
    zone: TimeZone,
    binary: BinaryStyle,
}

impl Printer<'_> {
    fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn value(&mut self, value: &Value, data_type: &DataType) {
        match (value, data_type) {
            (Value::Boolean(value), _) => self.text(if *value { "true" } else { "false" }),
            (Value::Byte(value), _) => write_integer(self.out, *value),
            (Value::Short(value), _) => write_integer(self.out, *value),
            (Value::Int(value), _) => write_integer(self.out, *value),
            (Value::Long(value), _) => write_integer(self.out, *value),
            (Value::Float(value), _) => write_float(self.out, *value),
            (Value::Double(value), _) => write_double(self.out, *value),
            (Value::Decimal(value), _) if self.style == Style::LegacyCast => {
                write_short_decimal(self.out, *value)
            }
            (Value::Decimal(value), _) => write_decimal(self.out, *value),
            (Value::String(text), _) => self.text(text),
            (Value::Binary(bytes), _) => self.binary.write(self.out, bytes),
            (Value::Date(days), _) => write_date(self.out, *days),
            (Value::Timestamp(instant), _) => write_timestamp(self.out, self.zone.to_local(*instant)),
            (Value::TimestampNtz(local), _) => write_timestamp(self.out, *local),
            (Value::YearMonthInterval(months), DataType::YearMonthInterval(range)) => {
                self.interval((*months).into(), range)
            }
            (Value::DayTimeInterval(micros), DataType::DayTimeInterval(range)) => {
                self.interval(*micros, range)
            }
            (Value::CalendarInterval(interval), _) => self.text(&interval.to_string()),
            (Value::Array(items), DataType::Array(array)) => {
                self.list(["[", "]"], items.iter(), |printer, item| printer.nested(item, &array.element));
            }
            (Value::Map(entries), DataType::Map(map)) if self.style == Style::Hive => {
                // Entries are sorted by their text, so that equal maps print alike.
                let entry = |(key, value): &(Value, Value)| {
                    render(|out| {
                        let mut printer = Printer { out, ..*self };
                        printer.nested(key, &map.key);
                        printer.text(":");
                        printer.nested(value, &map.value);
                    })
                };
                let mut entries: Vec<String> = entries.iter().map(entry).collect();
                entries.sort();
                self.list(["{", "}"], entries.iter(), |printer, entry| printer.text(entry));
            }
            (Value::Map(entries), DataType::Map(map)) => {
                self.list(["{", "}"], entries.iter(), |printer, (key, value)| {
                    printer.nested(key, &map.key);
                    printer.text(" -> ");
                    printer.nested(value, &map.value);
                })
            }
            (Value::Struct(values), DataType::Struct(fields)) => {
                self.list(["{", "}"], values.iter().zip(fields.iter()), |printer, (value, field)| {
                    if printer.style == Style::Hive {
                        let _ = write!(printer.out, "\"{}\":", field.name);
                    }
                    printer.nested(value, &field.data_type);
                });
            }
            _ => self.text("NULL"),
        }
    }

    fn nested(&mut self, value: &Value, data_type: &DataType) {
        match (value, self.style) {
            (Value::Null, Style::Cast | Style::LegacyCast | Style::Hive) => self.text("null"),
            (Value::String(text), Style::Hive) => {
                ["\"", text, "\""].into_iter().for_each(|part| self.text(part))
            }
            _ => self.value(value, data_type),
        }
    }

    fn interval(&mut self, amount: i64, range: &crate::IntervalRange) {
        self.text(&if self.style == Style::Hive { range.hive_text(amount) } else { range.literal(amount) });
    }

    fn list<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = T>,
        item: impl Fn(&mut Self, T),
    ) {
        self.text(open);
        for (position, next) in items.enumerate() {
            if position > 0 {
                self.text(if self.style == Style::Hive { "," } else { ", " });
            }
            item(self, next);
        }
        self.text(close);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Field;

    #[test]
    fn the_three_styles() {
        let tags = Value::Map([("b".into(), Value::Null), ("a".into(), Value::Binary([65].into()))].into());
        let record = Value::Struct([tags].into());
        let data_type = DataType::Struct(
            [Field::new("tags", DataType::map(DataType::String, DataType::Binary, true), true)].into(),
        );
        let text = |style| value_text(&record, &data_type, style, TimeZone::UTC);
        assert_eq!(text(Style::Cast), "{{b -> null, a -> A}}");
        assert_eq!(text(Style::Show), "{{b -> NULL, a -> [41]}}");
        assert_eq!(text(Style::Hive), r#"{"tags":{"a":A,"b":null}}"#);
    }
}
