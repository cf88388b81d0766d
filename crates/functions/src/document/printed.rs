//! How plans show the JSON and CSV functions.
//!
//! In Spark a schema and a map of options are Scala values inside the call, not its arguments. So a plan shows
//! them as Scala would, and a column's name leaves them out.

use catalyst_expressions::{Form, Shown};
use catalyst_tree::join;
use catalyst_types::{DataType, Field, IntervalField};

use super::options::pairs;
use super::schema::declared_schema;

/// Spark cuts a call short after this many parts.
const MOST_PARTS: usize = 25;

/// `name(parts)` in a plan, and `name(first argument)` as a column's name.
pub(super) fn call_of(call: &Shown, parts: impl IntoIterator<Item = Vec<String>>) -> String {
    if call.form == Form::ColumnName {
        return format!("{}({})", call.name, call.args[0]);
    }
    let mut parts: Vec<_> = parts.into_iter().flatten().collect();
    if let hidden @ 1.. = parts.len().saturating_sub(MOST_PARTS) {
        parts.splice(MOST_PARTS.., [format!("... {hidden} more fields")]);
    }
    format!("{}({})", call.name, parts.join(", "))
}

/// The second argument, which is a schema. A struct is shown as its fields.
pub(super) fn schema(call: &Shown) -> Vec<String> {
    match declared_schema(&call.exprs[1]) {
        Ok(DataType::Struct(fields)) => fields.iter().map(scala_field).collect(),
        Ok(other) => vec![scala_type(&other)],
        Err(_) => vec![call.args[1].clone()],
    }
}

/// Each option in the argument at `index`.
pub(super) fn options(call: &Shown, index: usize) -> Vec<String> {
    let pairs = pairs(call.exprs.get(index)).unwrap_or_default();
    pairs.iter().map(|(key, value)| format!("({key},{value})")).collect()
}

/// The first argument, and the zone that its timestamps are in.
pub(super) fn input_and_zone(call: &Shown) -> Vec<String> {
    vec![call.args[0].clone(), format!("Some({})", call.dialect.zone)]
}

/// The form of `to_json` and `to_csv`.
pub(super) fn writing(call: &Shown) -> String {
    call_of(call, [options(call, 1), input_and_zone(call)])
}

/// The form of `schema_of_json` and `schema_of_csv`.
pub(super) fn inferring(call: &Shown) -> String {
    call_of(call, [vec![call.args[0].clone()], options(call, 1)])
}

pub(super) fn scala_type(data_type: &DataType) -> String {
    match data_type {
        DataType::Int => "IntegerType".into(),
        DataType::TimestampNtz => "TimestampNTZType".into(),
        DataType::Decimal(decimal) => format!("DecimalType({},{})", decimal.precision, decimal.scale),
        DataType::YearMonthInterval(range) => {
            format!("YearMonthIntervalType({},{})", range.start as u8, range.end as u8)
        }
        DataType::DayTimeInterval(range) => {
            let [start, end] = [range.start, range.end].map(|field| field as u8 - IntervalField::Day as u8);
            format!("DayTimeIntervalType({start},{end})")
        }
        DataType::Array(array) => {
            format!("ArrayType({},{})", scala_type(&array.element), array.contains_null)
        }
        DataType::Map(map) => {
            format!(
                "MapType({},{},{})",
                scala_type(&map.key),
                scala_type(&map.value),
                map.value_contains_null
            )
        }
        DataType::Struct(fields) => format!("StructType({})", join(fields.iter().map(scala_field), ",")),
        named_alike => format!("{named_alike:?}Type"),
    }
}

fn scala_field(field: &Field) -> String {
    format!("StructField({},{},{})", field.name, scala_type(&field.data_type), field.nullable)
}
