//! Reads an Avro schema as the SQL types that Spark gives it, and the *shape* in which their values are stored.

use std::collections::HashMap;

use catalyst_types::limits::MOST_LEVELS;
use catalyst_types::{DataType, DecimalType, Error, Field, Result, Schema};
use serde_json::Value as Json;

use crate::column_types::{SPARK_TYPE, annotated_type};
use crate::limits::VALUE_BYTES;

/// A type can be used again by its name, so a short schema can stand for a huge one.
const MOST_PARTS: usize = 100_000;
const MOST_NAME_BYTES: usize = 64 << 20;

pub(super) enum Shape {
    Null,
    Boolean,
    /// Any integer, date or time. It is multiplied by this, to make microseconds of milliseconds.
    Integer(i64),
    Float,
    Double,
    /// A string, binary, or the digits of a decimal. The length comes first, unless it is fixed.
    Bytes(Option<u64>),
    Enum(Vec<String>),
    /// An array or a map. An item's parts are an element, or a key and a value, and have this footprint together.
    Items(Vec<Shape>, u64),
    Record(Vec<Shape>),
    /// The number of a branch, and then its value. Where the branches have no common type, the union is a struct,
    /// and each has its position there.
    Union(Vec<(Shape, Option<usize>)>),
}

impl Shape {
    fn items(parts: Vec<Shape>) -> Shape {
        let footprint = parts.iter().map(Shape::footprint).sum();
        Shape::Items(parts, footprint)
    }

    /// About how much memory a value takes, however few bytes it has in the file. Items are counted apart.
    pub fn footprint(&self) -> u64 {
        match self {
            Shape::Null => 1,
            Shape::Enum(symbols) => VALUE_BYTES + symbols.iter().map(String::len).max().unwrap_or(0) as u64,
            Shape::Record(fields) => VALUE_BYTES + fields.iter().map(Shape::footprint).sum::<u64>(),
            Shape::Union(branches) => branches.iter().map(|(shape, _)| shape.footprint()).sum(),
            _ => VALUE_BYTES,
        }
    }
}

/// The type of a file's rows.
pub(super) struct Row {
    pub fields: Schema,
    pub shapes: Vec<Shape>,
}

impl Row {
    pub fn parse(text: &str) -> Result<Row> {
        let json = serde_json::from_str(text).map_err(|error| bad_schema(&error.to_string()))?;
        match Parser::default().parse(&json, "", 0)? {
            (Shape::Record(shapes), DataType::Struct(fields)) => Ok(Row { fields, shapes }),
            _ => Err(bad_schema("its rows are not records")),
        }
    }
}

fn bad_schema(problem: &str) -> Error {
    Error::new("FAILED_READ_FILE.NO_HINT", format!("The Avro schema cannot be read: {problem}."))
}

#[derive(Default)]
struct Parser<'a> {
    /// The definition of each named type, by its full name, with the namespace that it was in.
    named: HashMap<String, (&'a Json, String)>,
    parts: usize,
    name_bytes: usize,
}

impl<'a> Parser<'a> {
    fn parse(&mut self, json: &'a Json, namespace: &str, level: usize) -> Result<(Shape, DataType)> {
        self.parts += 1;
        if level > MOST_LEVELS || self.parts > MOST_PARTS {
            let problem = format!("it holds itself, or has over {MOST_LEVELS} levels or {MOST_PARTS} parts");
            return Err(bad_schema(&problem));
        }
        let name = match (json, &json["type"]) {
            (Json::Array(branches), _) => return self.union(branches, namespace, level),
            (Json::String(name), _) | (_, Json::String(name)) => name.as_str(),
            (_, Json::Null) => return Err(bad_schema("a type is missing")),
            (_, inner) => return self.parse(inner, namespace, level + 1),
        };
        let namespace = &match name {
            "record" | "error" | "enum" | "fixed" => self.define(json, namespace),
            _ => namespace.into(),
        };
        let annotated = |plain| annotated_type(plain, json[SPARK_TYPE].as_str());
        let list =
            |key| json[key].as_array().ok_or_else(|| bad_schema(&format!("a list of {key} is missing")));
        Ok(match (name, json["logicalType"].as_str().unwrap_or("")) {
            ("null", _) => (Shape::Null, DataType::Null),
            ("boolean", _) => (Shape::Boolean, DataType::Boolean),
            ("int", "date") => (Shape::Integer(1), DataType::Date),
            ("int", _) => (Shape::Integer(1), annotated(DataType::Int)?),
            ("long", "timestamp-millis") => (Shape::Integer(1000), DataType::Timestamp),
            ("long", "timestamp-micros") => (Shape::Integer(1), DataType::Timestamp),
            ("long", "local-timestamp-millis") => (Shape::Integer(1000), DataType::TimestampNtz),
            ("long", "local-timestamp-micros") => (Shape::Integer(1), DataType::TimestampNtz),
            ("long", _) => (Shape::Integer(1), annotated(DataType::Long)?),
            ("float", _) => (Shape::Float, DataType::Float),
            ("double", _) => (Shape::Double, DataType::Double),
            ("string", _) => (Shape::Bytes(None), DataType::String),
            ("bytes", logical) => (Shape::Bytes(None), bytes_type(json, logical)?),
            ("fixed", logical) => {
                let size = json["size"].as_u64().ok_or_else(|| bad_schema("a size is missing"))?;
                (Shape::Bytes(Some(size)), bytes_type(json, logical)?)
            }
            ("enum", _) => {
                let symbols = list("symbols")?.iter().map(|symbol| self.copy_name(symbol));
                (Shape::Enum(symbols.collect::<Result<_>>()?), DataType::String)
            }
            ("array", _) => {
                let (shape, element) = self.parse(&json["items"], namespace, level + 1)?;
                (Shape::items(vec![shape]), DataType::array(element, true))
            }
            ("map", _) => {
                let (shape, value) = self.parse(&json["values"], namespace, level + 1)?;
                (Shape::items(vec![Shape::Bytes(None), shape]), DataType::map(DataType::String, value, true))
            }
            ("record" | "error", _) => {
                let field = |field: &'a Json| {
                    let (shape, data_type) = self.parse(&field["type"], namespace, level + 1)?;
                    Ok((shape, Field::new(self.copy_name(&field["name"])?, data_type, true)))
                };
                let (shapes, fields): (_, Vec<_>) =
                    list("fields")?.iter().map(field).collect::<Result<_>>()?;
                (Shape::Record(shapes), DataType::Struct(fields.into()))
            }
            _ => {
                let known = self.named.get(&full_name(namespace, name)).or(self.named.get(name)).cloned();
                let (json, namespace) =
                    known.ok_or_else(|| bad_schema(&format!("no type is called {name}")))?;
                self.parse(json, &namespace, level + 1)?
            }
        })
    }

    fn copy_name(&mut self, json: &Json) -> Result<String> {
        let name = json.as_str().unwrap_or("");
        self.name_bytes += size_of::<String>() + name.len();
        if self.name_bytes > MOST_NAME_BYTES {
            return Err(bad_schema(&format!(
                "its names take more than the limit of {MOST_NAME_BYTES} bytes"
            )));
        }
        Ok(name.into())
    }

    /// Remembers a named type, and gives the namespace of what is inside it.
    fn define(&mut self, json: &'a Json, outer: &str) -> String {
        let name =
            full_name(json["namespace"].as_str().unwrap_or(outer), json["name"].as_str().unwrap_or(""));
        let inner = name.rsplit_once('.').map_or("", |(namespace, _)| namespace).to_owned();
        self.named.insert(name, (json, outer.into()));
        inner
    }

    fn union(&mut self, branches: &'a [Json], namespace: &str, level: usize) -> Result<(Shape, DataType)> {
        use DataType::*;
        let branches = branches.iter().map(|branch| self.parse(branch, namespace, level + 1));
        let (shapes, types): (Vec<_>, Vec<_>) = branches.collect::<Result<_>>()?;
        let members: Vec<_> = types.into_iter().filter(|data_type| *data_type != Null).collect();
        let common = match &members[..] {
            [] => Some(Null),
            [only] => Some(only.clone()),
            [Int, Long] | [Long, Int] => Some(Long),
            [Float, Double] | [Double, Float] => Some(Double),
            _ => None,
        };
        let mut positions = 0..if common.is_some() { 0 } else { members.len() };
        let branch = |shape| match shape {
            Shape::Null => (shape, None),
            _ => (shape, positions.next()),
        };
        let shape = Shape::Union(shapes.into_iter().map(branch).collect());
        let field = |(position, member)| Field::new(format!("member{position}"), member, true);
        Ok((shape, common.unwrap_or_else(|| Struct(members.into_iter().enumerate().map(field).collect()))))
    }
}

fn full_name(namespace: &str, name: &str) -> String {
    if name.contains('.') || namespace.is_empty() { name.into() } else { format!("{namespace}.{name}") }
}

fn bytes_type(json: &Json, logical: &str) -> Result<DataType> {
    let number = |key| json[key].as_u64().map(|number| number.try_into().unwrap_or(u32::MAX));
    match (logical, number("precision")) {
        ("decimal", Some(precision)) => {
            DecimalType::new(precision, number("scale").unwrap_or(0)).map(DataType::Decimal)
        }
        _ => Ok(DataType::Binary),
    }
}
