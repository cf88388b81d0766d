//! The Avro schema for a table's columns. Every type is a union of `null` and itself.

use std::ops::RangeFrom;

use catalyst_types::{DataType, Field, Result, Schema, bail, text};
use serde_json::{Value as Json, json};

use super::Avro;
use crate::column_types::SPARK_TYPE;

impl Avro {
    pub(super) fn describe(&self, schema: &Schema) -> Json {
        let [name, namespace] = &self.record_name;
        let fields = self.describe_fields(schema, &mut (0..));
        json!({"type": "record", "name": name, "namespace": namespace, "fields": fields})
    }

    fn describe_fields(&self, fields: &Schema, numbers: &mut RangeFrom<usize>) -> Json {
        let describe = |field: &Field| {
            let name = if self.is_hive { field.name.to_lowercase() } else { field.name.to_string() };
            json!({"name": name, "type": self.describe_type(&field.data_type, numbers), "default": null})
        };
        fields.iter().map(describe).collect()
    }

    /// Each record must have a name of its own, and so takes one of `numbers`.
    fn describe_type(&self, data_type: &DataType, numbers: &mut RangeFrom<usize>) -> Json {
        let logical = |stored: &str, name: &str| json!({"type": stored, "logicalType": name});
        let plain = match data_type {
            DataType::Null | DataType::CalendarInterval => return json!("null"),
            DataType::Boolean => json!("boolean"),
            DataType::Byte | DataType::Short | DataType::Int => json!("int"),
            DataType::Long => json!("long"),
            DataType::Float => json!("float"),
            DataType::Double => json!("double"),
            DataType::Decimal(of) => {
                json!({"type": "bytes", "logicalType": "decimal", "precision": of.precision, "scale": of.scale})
            }
            DataType::String => json!("string"),
            DataType::Binary => json!("bytes"),
            DataType::Date => logical("int", "date"),
            DataType::Timestamp if self.is_hive => logical("long", "timestamp-millis"),
            DataType::Timestamp => logical("long", "timestamp-micros"),
            DataType::TimestampNtz => logical("long", "local-timestamp-micros"),
            DataType::YearMonthInterval(_) => json!({"type": "int", SPARK_TYPE: data_type.to_string()}),
            DataType::DayTimeInterval(_) => json!({"type": "long", SPARK_TYPE: data_type.to_string()}),
            DataType::Array(of) => {
                json!({"type": "array", "items": self.describe_type(&of.element, numbers)})
            }
            DataType::Map(of) => json!({"type": "map", "values": self.describe_type(&of.value, numbers)}),
            DataType::Struct(fields) => {
                let fields = self.describe_fields(fields, numbers);
                json!({"type": "record", "name": format!("record_{}", numbers.next().unwrap_or(0)), "fields": fields})
            }
        };
        json!(["null", plain])
    }
}

/// Checks that Avro allows the name of every field in a type.
pub(super) fn check_names(data_type: &DataType) -> Result<()> {
    match data_type {
        DataType::Array(of) => check_names(&of.element),
        DataType::Map(of) => check_names(&of.value),
        DataType::Struct(fields) => fields.iter().try_for_each(|Field { name, data_type, .. }| {
            let is_allowed = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && name.chars().all(|character| character.is_alphanumeric() || character == '_');
            if !is_allowed {
                bail!(
                    "INVALID_COLUMN_NAME_AS_PATH",
                    "Avro allows only letters, digits and underscores in a name. Give {} an alias.",
                    text::quote(name)
                );
            }
            check_names(data_type)
        }),
        _ => Ok(()),
    }
}
