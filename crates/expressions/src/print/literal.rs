//! Constants as text.

use catalyst_tree::join;
use catalyst_types::text::{Style, render, value_text, write_short_decimal};
use catalyst_types::{DataType, TimeZone, Value};

use crate::Literal;

impl Literal {
    pub(super) fn plan_text(&self) -> String {
        match &self.value {
            Value::Map(_) => format!("map({})", stored_text(&self.value)),
            Value::Date(_) | Value::Timestamp(_) | Value::TimestampNtz(_) => self.cast_text(),
            Value::YearMonthInterval(_) | Value::DayTimeInterval(_) => self.cast_text(),
            other => stored_text(other),
        }
    }

    pub(super) fn column_text(&self) -> String {
        match &self.value {
            Value::Null => "NULL".into(),
            Value::Binary(bytes) => format!("X'{}'", hex(bytes)),
            _ if self.data_type.is_datetime() => format!("{} '{}'", self.data_type.sql(), self.cast_text()),
            _ => self.plan_text(),
        }
    }

    fn cast_text(&self) -> String {
        value_text(&self.value, &self.data_type, Style::Cast, self.zone)
    }
}

/// A value as Spark holds it in memory. Inside an array or a struct, a plan shows even a date as a number.
fn stored_text(value: &Value) -> String {
    let list = |values: &mut dyn Iterator<Item = &Value>| format!("[{}]", join(values.map(stored_text), ","));
    match value {
        Value::Null => "null".into(),
        Value::Binary(bytes) => format!("0x{}", hex(bytes)),
        Value::Decimal(decimal) => render(|out| write_short_decimal(out, *decimal)),
        Value::Date(number) | Value::YearMonthInterval(number) => number.to_string(),
        Value::Timestamp(number) | Value::TimestampNtz(number) | Value::DayTimeInterval(number) => {
            number.to_string()
        }
        Value::Array(values) | Value::Struct(values) => list(&mut values.iter()),
        Value::Map(entries) => {
            let keys = list(&mut entries.iter().map(|entry| &entry.0));
            let values = list(&mut entries.iter().map(|entry| &entry.1));
            format!("keys: {keys}, values: {values}")
        }
        simple => value_text(simple, &DataType::Null, Style::Cast, TimeZone::UTC),
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}
