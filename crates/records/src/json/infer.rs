//! Works out a type from JSON values. Fields are sorted by name, and one whose values disagree in kind is a
//! string.

use std::collections::BTreeMap;

use catalyst_types::{DataType, Decimal, Field, Schema};

use super::JsonCodec;
use super::document::{Kind, Node};
use super::members::Members;
use crate::Extent;
use crate::widening::{whole_number_type, wider_scalar};

/// What has been seen in one place so far.
pub enum Shape {
    /// Values that all fit this type.
    Scalar(DataType),
    /// Arrays, with one shape for all of their elements.
    Array(Box<Shape>),
    /// Objects, with every key that any of them had.
    Object(BTreeMap<String, Shape>),
}

const UNKNOWN: Shape = Shape::Scalar(DataType::Null);

impl Shape {
    /// Makes room in `fields` for what `others` has seen.
    pub fn merge_fields(fields: &mut BTreeMap<String, Shape>, others: BTreeMap<String, Shape>) {
        others.into_iter().for_each(|(name, other)| fields.entry(name).or_insert(UNKNOWN).merge(other));
    }

    fn merge(&mut self, other: Shape) {
        match (self, other) {
            (_, Shape::Scalar(DataType::Null)) => {}
            (shape @ Shape::Scalar(DataType::Null), other) => *shape = other,
            (Shape::Scalar(so_far), Shape::Scalar(other)) => *so_far = wider_scalar(so_far.clone(), other),
            (Shape::Array(element), Shape::Array(other)) => element.merge(*other),
            (Shape::Object(fields), Shape::Object(others)) => Shape::merge_fields(fields, others),
            (shape, _) => *shape = Shape::Scalar(DataType::String),
        }
    }
}

impl JsonCodec {
    /// Passes over the lines that start `text` and plainly fit `fields` already, as nearly all do.
    pub fn skip_fitting(&self, fields: &BTreeMap<String, Shape>, text: &str) -> Extent {
        let mut members = Members::new(text, self.grammar, |name| fields.get(name));
        while members
            .next_object(
                #[inline(always)]
                |shape, value| self.fits(shape?, value).then_some(()),
            )
            .is_some()
        {}
        members.extent
    }

    #[inline(always)]
    fn fits(&self, shape: &Shape, value: Node) -> bool {
        let is_short = || value.plain_place().is_some_and(|place| place.len() <= 18);
        match (shape, value.kind()) {
            (Shape::Scalar(DataType::String), _) | (_, Kind::Null) => true,
            (Shape::Scalar(DataType::Double), Kind::Integer | Kind::Fraction) => true,
            (Shape::Scalar(DataType::Long), Kind::Integer) if is_short() => true,
            _ => self.fits_closely(shape, value),
        }
    }

    fn fits_closely(&self, shape: &Shape, value: Node) -> bool {
        match (shape, value.kind()) {
            (_, Kind::String) if value.text().is_empty() => true,
            (Shape::Scalar(so_far), _) => wider_scalar(so_far.clone(), self.scalar_type(value)) == *so_far,
            (Shape::Array(element), Kind::Array) => value.children().all(|item| self.fits(element, item)),
            (Shape::Object(fields), Kind::Object) => value
                .entries()
                .all(|(name, item)| fields.get(&*name).is_some_and(|shape| self.fits(shape, item))),
            _ => false,
        }
    }

    /// The type of one value, which was parsed [for inference](super::Grammar::for_inference).
    pub fn infer(&self, value: Node) -> DataType {
        let mut shape = UNKNOWN;
        self.widen(&mut shape, value);
        match shape {
            Shape::Object(fields) => DataType::Struct(self.schema_of(fields)),
            Shape::Array(element) if let Shape::Object(_) = *element => {
                DataType::array(self.type_of(*element).unwrap_or(DataType::Struct([].into())), true)
            }
            other => self.type_of(other).unwrap_or(DataType::String),
        }
    }

    /// Makes room in `fields` for what `object` holds.
    pub fn widen_fields(&self, fields: &mut BTreeMap<String, Shape>, object: Node) {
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
            (Shape::Scalar(so_far), _) => *so_far = wider_scalar(so_far.clone(), self.scalar_type(value)),
            (shape, _) => *shape = Shape::Scalar(DataType::String),
        }
    }

    fn scalar_type(&self, value: Node) -> DataType {
        let text = value.text();
        let decimal = || {
            let exact = self.prefers_decimal.then(|| Decimal::parse_exact(&text))??;
            Some(DataType::Decimal(exact.data_type()))
        };
        let timestamp = || self.infers_timestamps.then(|| self.spelling.timestamp_type(&text))?;
        match value.kind() {
            Kind::String => decimal().or_else(timestamp).unwrap_or(DataType::String),
            _ if self.primitives_as_string => DataType::String,
            Kind::Boolean => DataType::Boolean,
            Kind::Integer => whole_number_type(&text).unwrap_or(DataType::Double),
            Kind::Fraction => decimal().unwrap_or(DataType::Double),
            _ => DataType::String,
        }
    }

    /// The columns for the fields that have been seen.
    pub fn schema_of(&self, fields: BTreeMap<String, Shape>) -> Schema {
        let field = |(name, shape)| Some(Field::new(name, self.type_of(shape)?, true));
        fields.into_iter().filter_map(field).collect()
    }

    /// `None` for what makes no column, such as objects that never had a field.
    fn type_of(&self, shape: Shape) -> Option<DataType> {
        match shape {
            Shape::Scalar(DataType::Null) => (!self.drops_unknown).then_some(DataType::String),
            Shape::Scalar(data_type) => Some(data_type),
            Shape::Array(element) => Some(DataType::array(self.type_of(*element)?, true)),
            Shape::Object(fields) => {
                Some(self.schema_of(fields)).filter(|fields| !fields.is_empty()).map(DataType::Struct)
            }
        }
    }
}
