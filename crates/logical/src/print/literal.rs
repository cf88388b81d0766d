//! A value as SQL that gives it back.

use catalyst_tree::join;
use catalyst_types::text::{Style, value_text};
use catalyst_types::{DataType, TimeZone, Value};

/// A constant expression for `value`, such as `'it\'s'`, `1L` or `ARRAY(DATE '2024-01-02')`.
pub fn literal_sql(value: &Value, data_type: &DataType, zone: TimeZone) -> String {
    let sql = |value: &Value, data_type: &DataType| literal_sql(value, data_type, zone);
    let text = || value_text(value, data_type, Style::Cast, zone);
    match (value, data_type) {
        (Value::Null, DataType::Null) => "NULL".into(),
        (Value::Null, _) => format!("CAST(NULL AS {})", data_type.sql()),
        (Value::String(text), _) => format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'")),
        (Value::Binary(bytes), _) => {
            format!("X'{}'", join(bytes.iter().map(|byte| format!("{byte:02X}")), ""))
        }
        (Value::Byte(_), _) => text() + "Y",
        (Value::Short(_), _) => text() + "S",
        (Value::Long(_), _) => text() + "L",
        (Value::Decimal(_), _) => text() + "BD",
        (Value::Double(number), _) if number.is_finite() => text() + "D",
        (Value::Float(_) | Value::Double(_), _) => format!("CAST('{}' AS {})", text(), data_type.sql()),
        (Value::Date(_) | Value::Timestamp(_) | Value::TimestampNtz(_) | Value::CalendarInterval(_), _) => {
            format!("{} '{}'", data_type.sql(), text())
        }
        (Value::Array(items), DataType::Array(array)) => {
            format!("ARRAY({})", join(items.iter().map(|item| sql(item, &array.element)), ", "))
        }
        (Value::Map(entries), DataType::Map(map)) => {
            let parts = entries.iter().flat_map(|(key, value)| [sql(key, &map.key), sql(value, &map.value)]);
            format!("MAP({})", join(parts, ", "))
        }
        (Value::Struct(values), DataType::Struct(fields)) => {
            let parts = fields.iter().zip(values.iter()).flat_map(|(field, value)| {
                [sql(&(*field.name).into(), &DataType::String), sql(value, &field.data_type)]
            });
            format!("NAMED_STRUCT({})", join(parts, ", "))
        }
        _ => text(),
    }
}
