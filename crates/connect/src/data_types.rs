//! Data types, to and from their messages.

use catalyst_parser::parse_schema;
use catalyst_session::types::IntervalField::{self, *};
use catalyst_session::types::{
    DataType, DecimalType, Error, Field, IntervalRange, Result, Schema, SqlConf, bail,
};

use crate::proto::data_type::{self as wire, Kind};
use crate::proto::{self, invalid, required};

/// The units of each kind of interval, in the order that the protocol numbers them.
const MONTH_UNITS: &[IntervalField] = &[Year, Month];
const DAY_UNITS: &[IntervalField] = &[Day, Hour, Minute, Second];

pub fn from_proto(message: &proto::DataType) -> Result<DataType> {
    let unbuilt = |name| Err(Error::not_implemented(format!("the type {name}")));
    Ok(match required(&message.kind)? {
        Kind::Null(_) => DataType::Null,
        Kind::Boolean(_) => DataType::Boolean,
        Kind::Byte(_) => DataType::Byte,
        Kind::Short(_) => DataType::Short,
        Kind::Integer(_) => DataType::Int,
        Kind::Long(_) => DataType::Long,
        Kind::Float(_) => DataType::Float,
        Kind::Double(_) => DataType::Double,
        Kind::Decimal(of) => {
            DataType::Decimal(DecimalType::new(of.precision.unwrap_or(10) as u32, of.scale() as u32)?)
        }
        Kind::String(of) if !["", "UTF8_BINARY"].contains(&&*of.collation) => {
            return unbuilt("STRING with a collation");
        }
        Kind::String(_) | Kind::Char(_) | Kind::VarChar(_) => DataType::String,
        Kind::Binary(_) => DataType::Binary,
        Kind::Date(_) => DataType::Date,
        Kind::Timestamp(_) => DataType::Timestamp,
        Kind::TimestampNtz(_) => DataType::TimestampNtz,
        Kind::CalendarInterval(_) => DataType::CalendarInterval,
        Kind::YearMonthInterval(of) => interval(MONTH_UNITS, of.start_field, of.end_field)?,
        Kind::DayTimeInterval(of) => interval(DAY_UNITS, of.start_field, of.end_field)?,
        Kind::Array(of) => DataType::array(from_proto(required(&of.element_type)?)?, of.contains_null),
        Kind::Map(of) => {
            let key = from_proto(required(&of.key_type)?)?;
            let value = from_proto(required(&of.value_type)?)?;
            DataType::map(key, value, of.value_contains_null)
        }
        Kind::Struct(of) => {
            let field = |field: &wire::StructField| {
                Ok(Field::new(&*field.name, from_proto(required(&field.data_type)?)?, field.nullable))
            };
            DataType::Struct(of.fields.iter().map(field).collect::<Result<_>>()?)
        }
        Kind::Unparsed(of) => from_text(&of.data_type_string, &SqlConf::default())?,
        Kind::Variant(_) => return unbuilt("VARIANT"),
        Kind::Time(_) => return unbuilt("TIME"),
        Kind::Geometry(_) | Kind::Geography(_) => return unbuilt("GEOMETRY or GEOGRAPHY"),
        Kind::TimestampNtzNanos(_) | Kind::TimestampLtzNanos(_) => {
            return unbuilt("TIMESTAMP with nanoseconds");
        }
        Kind::Udt(_) => return Err(Error::not_implemented("user-defined types")),
    })
}

fn interval(units: &[IntervalField], start: Option<i32>, end: Option<i32>) -> Result<DataType> {
    let start = start.map_or(units.first(), |at| units.get(at as usize));
    let end = end.map_or(units.last(), |at| units.get(at as usize));
    let range = start.zip(end).and_then(|(start, end)| IntervalRange::new(*start, *end));
    range.map(IntervalRange::data_type).ok_or_else(|| invalid("No interval has these units."))
}

pub fn to_proto(data_type: &DataType) -> proto::DataType {
    let boxed = |part| Some(Box::new(to_proto(part)));
    let number =
        |units: &[_], unit: IntervalField| units.iter().position(|own| *own == unit).map(|at| at as i32);
    let type_variation_reference = 0;
    let kind = match data_type {
        DataType::Null => Kind::Null(Default::default()),
        DataType::Boolean => Kind::Boolean(Default::default()),
        DataType::Byte => Kind::Byte(Default::default()),
        DataType::Short => Kind::Short(Default::default()),
        DataType::Int => Kind::Integer(Default::default()),
        DataType::Long => Kind::Long(Default::default()),
        DataType::Float => Kind::Float(Default::default()),
        DataType::Double => Kind::Double(Default::default()),
        DataType::Decimal(of) => Kind::Decimal(wire::Decimal {
            precision: Some(of.precision.into()),
            scale: Some(of.scale.into()),
            type_variation_reference,
        }),
        DataType::String => Kind::String(Default::default()),
        DataType::Binary => Kind::Binary(Default::default()),
        DataType::Date => Kind::Date(Default::default()),
        DataType::Timestamp => Kind::Timestamp(Default::default()),
        DataType::TimestampNtz => Kind::TimestampNtz(Default::default()),
        DataType::CalendarInterval => Kind::CalendarInterval(Default::default()),
        DataType::YearMonthInterval(range) => {
            let [start_field, end_field] = [range.start, range.end].map(|unit| number(MONTH_UNITS, unit));
            Kind::YearMonthInterval(wire::YearMonthInterval {
                start_field,
                end_field,
                type_variation_reference,
            })
        }
        DataType::DayTimeInterval(range) => {
            let [start_field, end_field] = [range.start, range.end].map(|unit| number(DAY_UNITS, unit));
            Kind::DayTimeInterval(wire::DayTimeInterval { start_field, end_field, type_variation_reference })
        }
        DataType::Array(of) => Kind::Array(Box::new(wire::Array {
            element_type: boxed(&of.element),
            contains_null: of.contains_null,
            type_variation_reference,
        })),
        DataType::Map(of) => Kind::Map(Box::new(wire::Map {
            key_type: boxed(&of.key),
            value_type: boxed(&of.value),
            value_contains_null: of.value_contains_null,
            type_variation_reference,
        })),
        DataType::Struct(fields) => {
            let field = |field: &Field| wire::StructField {
                name: field.name.to_string(),
                data_type: Some(to_proto(&field.data_type)),
                nullable: field.nullable,
                metadata: None,
            };
            Kind::Struct(wire::Struct {
                fields: fields.iter().map(field).collect(),
                type_variation_reference,
            })
        }
    };
    proto::DataType { kind: Some(kind) }
}

/// Reads Spark's JSON form of a type, or DDL such as `item STRING, price DOUBLE` and `item: string`.
pub fn from_text(text: &str, conf: &SqlConf) -> Result<DataType> {
    let Ok(json) = serde_json::from_str(text) else {
        let as_fields = || parse_schema(&format!("struct<{text}>"), conf);
        return parse_schema(text, conf).or_else(|error| as_fields().map_err(|_| error));
    };
    // A collation is kept among a field's metadata.
    let built = DataType::from_json(&json).filter(|_| !text.contains("\"__COLLATIONS\""));
    built.ok_or_else(|| Error::not_implemented(format!("one of the types in {text}")))
}

/// The columns of a schema.
pub fn fields(schema: DataType) -> Result<Schema> {
    let DataType::Struct(fields) = schema else {
        bail!("INVALID_SCHEMA.NON_STRUCT_TYPE", "A schema is a list of columns, and not {}.", schema.sql())
    };
    Ok(fields)
}
