//! Spark's JSON form of a data type, as stored in Parquet footers and in the catalog.
//!
//! The catalog adds the lengths of `CHAR` and `VARCHAR` columns, in a form of its own, to a field's `metadata`.

use serde_json::{Value as Json, json};

use crate::{DataType, DecimalType, Field, IntervalRange, Lengths};

impl DataType {
    /// The type as Spark writes it in JSON.
    pub fn to_json(&self) -> Json {
        match self {
            DataType::Byte => json!("byte"),
            DataType::Short => json!("short"),
            DataType::Int => json!("integer"),
            DataType::Long => json!("long"),
            DataType::Array(array) => {
                json!({"type": "array", "elementType": array.element.to_json(), "containsNull": array.contains_null})
            }
            DataType::Map(map) => json!({
                "type": "map",
                "keyType": map.key.to_json(),
                "valueType": map.value.to_json(),
                "valueContainsNull": map.value_contains_null,
            }),
            DataType::Struct(fields) => {
                let field = |field: &Field| {
                    let (name, data_type) = (&*field.name, field.data_type.to_json());
                    let lengths = field.lengths.iter().map(|lengths| ("lengths", lengths.to_json()));
                    let metadata: Json = lengths.collect();
                    json!({"name": name, "type": data_type, "nullable": field.nullable, "metadata": metadata})
                };
                json!({"type": "struct", "fields": fields.iter().map(field).collect::<Vec<_>>()})
            }
            other => json!(other.to_string()),
        }
    }

    /// Reads what [`to_json`](Self::to_json) wrote. Gives `None` for a type that this engine does not have.
    pub fn from_json(json: &Json) -> Option<DataType> {
        if let Some(name) = json.as_str() {
            return from_name(name);
        }
        let nested = |key: &str| DataType::from_json(&json[key]);
        Some(match json["type"].as_str()? {
            "array" => DataType::array(nested("elementType")?, json["containsNull"].as_bool()?),
            "map" => {
                DataType::map(nested("keyType")?, nested("valueType")?, json["valueContainsNull"].as_bool()?)
            }
            "struct" => {
                let field = |field: &Json| {
                    let data_type = DataType::from_json(&field["type"])?;
                    let plain = Field::new(
                        field["name"].as_str()?,
                        data_type,
                        field["nullable"].as_bool().unwrap_or(true),
                    );
                    Some(Field { lengths: Lengths::from_json(&field["metadata"]["lengths"]), ..plain })
                };
                DataType::Struct(json["fields"].as_array()?.iter().map(field).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

fn from_name(name: &str) -> Option<DataType> {
    use DataType::*;
    if let Some(arguments) = name.strip_prefix("decimal(") {
        let (precision, scale) = arguments.strip_suffix(')')?.split_once(',')?;
        return DecimalType::new(precision.parse().ok()?, scale.parse().ok()?).ok().map(Decimal);
    }
    if let Some(fields) = name.strip_prefix("interval ") {
        let (start, end) = fields.split_once(" to ").unwrap_or((fields, fields));
        return Some(IntervalRange::new(start.parse().ok()?, end.parse().ok()?)?.data_type());
    }
    [
        Null,
        Boolean,
        Byte,
        Short,
        Int,
        Long,
        Float,
        Double,
        String,
        Binary,
        Date,
        Timestamp,
        TimestampNtz,
        CalendarInterval,
    ]
    .into_iter()
    .find(|simple| simple.to_json() == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_type_survives_a_round_trip() {
        let price = DataType::Decimal(DecimalType::new(10, 2).unwrap());
        let wait = IntervalRange::DAY_TO_SECOND.data_type();
        let record =
            DataType::Struct([Field::new("a b", price, false), Field::new("wait", wait, true)].into());
        let data_type = DataType::map(DataType::Long, DataType::array(record, false), true);
        assert_eq!(DataType::from_json(&data_type.to_json()), Some(data_type));
        assert_eq!(DataType::from_json(&json!("variant")), None);
    }
}
