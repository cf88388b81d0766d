//! Turns JSON objects into batches. As in Spark, keys are matched with their letter case.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use catalyst_types::time::MICROS_PER_SECOND;
use catalyst_types::{DataType, Field, Result, Schema, text};

use super::document::{Document, Kind, Node, non_finite};
use super::{Json, Record};
use crate::error::excerpt;
use crate::lines::{Builder, Mode, Rows};
use crate::{Batches, Split};

impl Json {
    pub(super) fn into_batches(
        self,
        split: &Split,
        schema: &Schema,
        projection: &[usize],
    ) -> Result<Batches> {
        let (mut lines, mut document, table) =
            (self.layout.read(split)?, Document::default(), schema.clone());
        let (keys, corrupt) = (Keys::new(schema), self.policy.corrupt_column);
        Ok(Rows::batches(schema, projection, move |rows| {
            if !lines.advance_by(self.multi_line)? {
                return Ok(false);
            }
            let Record::Rows(objects) = self.parse(&lines, &mut document)? else {
                let columns = rows.columns.iter_mut().filter(|(index, _)| Some(*index) != corrupt);
                columns.for_each(|(_, column)| column.push_null());
                return self.policy.end_row(rows, &lines, Some("malformed")).and(Ok(true));
            };
            for object in objects {
                let (values, mut problem) = (keys.values(object), None);
                for (index, column) in rows.columns.iter_mut().filter(|(index, _)| Some(*index) != corrupt) {
                    let mut misfit = None;
                    self.push(column, &keys.nested[*index], values[*index], &mut misfit);
                    problem = problem.or_else(|| Some(describe(misfit?, &table[*index])));
                }
                self.policy.end_row(rows, &lines, problem.as_deref())?;
            }
            Ok(true)
        }))
    }

    /// Adds a value. A part of it that does not fit its type is NULL, and is left in `misfit`.
    fn push<'a>(
        &self,
        column: &mut Builder,
        keys: &Keys,
        value: Option<Node<'a>>,
        misfit: &mut Option<Node<'a>>,
    ) {
        let Some(value) = value.filter(|value| value.kind() != Kind::Null) else { return column.push_null() };
        match (&column.data_type, value.kind(), &mut column.children[..]) {
            (DataType::Array(_), Kind::Array, [elements]) => {
                value.children().for_each(|item| self.push(elements, keys, Some(item), misfit))
            }
            (DataType::Map(_), Kind::Object, [names, values]) => {
                let mut seen = HashSet::new();
                for (name, item) in value.entries() {
                    match seen.insert(name.clone()).then(|| names.try_push(&name, &self.spelling)).flatten() {
                        Some(()) => self.push(values, keys, Some(item), misfit),
                        None => *misfit = Some(value),
                    }
                }
            }
            (DataType::Struct(_), Kind::Object, fields) => {
                for ((field, keys), item) in fields.iter_mut().zip(&keys.nested).zip(keys.values(value)) {
                    self.push(field, keys, item, misfit);
                }
            }
            _ => {
                if self.try_push_scalar(column, value).is_none() {
                    column.push_null();
                    // Empty text is a common way to write NULL, and nothing is lost by taking it so.
                    if self.policy.mode != Mode::Careful || !value.text().is_empty() {
                        *misfit = Some(value);
                    }
                }
                return;
            }
        }
        column.close();
    }

    fn try_push_scalar(&self, column: &mut Builder, value: Node) -> Option<()> {
        use DataType::*;
        let text = value.text();
        let text = match (&column.data_type, value.kind()) {
            (Float | Double, Kind::String) => non_finite(&text)?,
            (Float | Double, Kind::Integer | Kind::Fraction) => non_finite(&text).unwrap_or(&text),
            (Timestamp, Kind::Integer) => return push_seconds(column, &text),
            (String, _)
            | (Boolean, Kind::Boolean)
            | (Byte | Short | Int | Long, Kind::Integer)
            | (Decimal(_), Kind::Integer | Kind::Fraction | Kind::String)
            | (
                Binary | Date | Timestamp | TimestampNtz | YearMonthInterval(_) | DayTimeInterval(_),
                Kind::String,
            ) => &text,
            _ => return None,
        };
        column.try_push(text, &self.spelling)
    }
}

/// A number in a timestamp column counts seconds since 1970.
fn push_seconds(column: &mut Builder, seconds: &str) -> Option<()> {
    column.push_instant(seconds.parse::<i64>().ok()?.checked_mul(MICROS_PER_SECOND)?)
}

#[cold]
fn describe(value: Node, field: &Field) -> String {
    let (value, name, data_type) = (excerpt(&value.text()), text::quote(&field.name), field.data_type.sql());
    format!("{value} does not fit the {data_type} column {name}. Declare it as STRING to get its text")
}

/// The position of each field of a struct by name, and the same for the structs inside each.
#[derive(Default)]
struct Keys {
    names: Vec<Arc<str>>,
    positions: HashMap<Arc<str>, usize>,
    nested: Vec<Keys>,
}

impl Keys {
    fn new(fields: &Schema) -> Keys {
        let names: Vec<_> = fields.iter().map(|field| field.name.clone()).collect();
        let nested = fields.iter().map(|field| Keys::inside(&field.data_type)).collect();
        Keys { positions: names.iter().cloned().zip(0..).collect(), names, nested }
    }

    fn inside(data_type: &DataType) -> Keys {
        match data_type {
            DataType::Array(array) => Keys::inside(&array.element),
            DataType::Map(map) => Keys::inside(&map.value),
            DataType::Struct(fields) => Keys::new(fields),
            _ => Keys::default(),
        }
    }

    /// The value that `object` has for each field.
    fn values<'a>(&self, object: Node<'a>) -> Vec<Option<Node<'a>>> {
        let mut values = vec![None; self.names.len()];
        for (place, (name, value)) in object.entries().enumerate() {
            // Keys usually come in the order of the columns, which saves hashing them.
            let in_order = self.names.get(place).is_some_and(|expected| **expected == *name).then_some(place);
            if let Some(position) = in_order.or_else(|| self.positions.get(&*name).copied()) {
                values[position] = Some(value);
            }
        }
        values
    }
}
