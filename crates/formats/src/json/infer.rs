//! Works out the columns of JSON files from all of their data. Fields are sorted by name, and one whose
//! values disagree in kind is a string.

use std::collections::BTreeMap;

use catalyst_storage::DataFile;
use catalyst_types::{DataType, Field, Result, Schema};

use super::document::{Document, Kind, Node};
use super::{Json, Record};
use crate::format::first_file;
use crate::lines::{Mode, whole_number_type, wider_scalar};

/// What has been seen in one place so far.
enum Shape {
    Scalar(DataType),
    Array(Box<Shape>),
    Object(BTreeMap<String, Shape>),
}

const UNKNOWN: Shape = Shape::Scalar(DataType::Null);

impl Json {
    pub(super) fn infer(&self, files: &[DataFile]) -> Result<Schema> {
        first_file("JSON", files)?;
        let (mut columns, mut document) = (BTreeMap::new(), Document::default());
        for file in files {
            let mut lines = self.layout.read_all(file)?;
            while lines.advance_by(self.multi_line)? {
                match self.parse(&lines, &mut document)? {
                    Record::Rows(rows) => {
                        rows.into_iter().for_each(|row| self.widen_fields(&mut columns, row))
                    }
                    Record::Malformed if self.policy.mode == Mode::DropMalformed => {}
                    Record::Malformed => {
                        columns.insert(self.policy.corrupt_name.clone(), Shape::Scalar(DataType::String));
                    }
                }
            }
        }
        Ok(schema_of(columns))
    }

    fn widen_fields(&self, fields: &mut BTreeMap<String, Shape>, object: Node) {
        for (name, value) in object.entries() {
            match fields.get_mut(&*name) {
                Some(shape) => self.widen(shape, value),
                None => self.widen(fields.entry(name.into()).or_insert(UNKNOWN), value),
            }
        }
    }

    fn widen(&self, shape: &mut Shape, value: Node) {
        match (&*shape, value.kind()) {
            (Shape::Scalar(DataType::Null), Kind::Array) => *shape = Shape::Array(Box::new(UNKNOWN)),
            (Shape::Scalar(DataType::Null), Kind::Object) => *shape = Shape::Object(BTreeMap::new()),
            _ => {}
        }
        match (shape, value.kind()) {
            (_, Kind::Null) => {}
            (_, Kind::String) if value.text().is_empty() => {}
            (Shape::Array(element), Kind::Array) => {
                value.children().for_each(|item| self.widen(element, item))
            }
            (Shape::Object(fields), Kind::Object) => self.widen_fields(fields, value),
            (Shape::Scalar(so_far), kind) => {
                let seen = match kind {
                    _ if self.primitives_as_string => DataType::String,
                    Kind::Boolean => DataType::Boolean,
                    Kind::Integer => whole_number_type(&value.text()).unwrap_or(DataType::Double),
                    Kind::Fraction => DataType::Double,
                    _ => DataType::String,
                };
                *so_far = wider_scalar(so_far.clone(), seen);
            }
            (shape, _) => *shape = Shape::Scalar(DataType::String),
        }
    }
}

fn schema_of(fields: BTreeMap<String, Shape>) -> Schema {
    fields.into_iter().filter_map(|(name, shape)| Some(Field::new(name, type_of(shape)?, true))).collect()
}

/// `None` for objects that never had a field, which make no column.
fn type_of(shape: Shape) -> Option<DataType> {
    match shape {
        Shape::Scalar(DataType::Null) => Some(DataType::String),
        Shape::Scalar(data_type) => Some(data_type),
        Shape::Array(element) => Some(DataType::array(type_of(*element)?, true)),
        Shape::Object(fields) => {
            Some(schema_of(fields)).filter(|fields| !fields.is_empty()).map(DataType::Struct)
        }
    }
}
