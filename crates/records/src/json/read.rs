//! Turns parsed JSON into typed values. As in Spark, keys are matched with their letter case.
//!
//! A value that does not fit its type, a *misfit*, becomes NULL. The caller is told, and its mode decides what
//! that means for the record.

use std::borrow::Cow;
use std::sync::Arc;

use catalyst_types::text::render;
use catalyst_types::time::MICROS_PER_SECOND;
use catalyst_types::{DataType, Schema};
use foldhash::HashMap;
use indexmap::IndexMap;
use smallvec::{SmallVec, smallvec};

use super::document::{Kind, Node};
use super::scanner::non_finite;
use super::{JsonCodec, Medium};
use crate::{Builder, Mode};

/// Reads values of one type.
pub struct JsonReader {
    pub(super) codec: JsonCodec,
    keys: Keys,
    mode: Mode,
}

impl JsonReader {
    /// A reader for `data_type`, which is a struct of the columns if the records are a table's rows.
    pub fn new(codec: JsonCodec, data_type: &DataType, mode: Mode) -> JsonReader {
        JsonReader { codec, keys: Keys::inside(data_type), mode }
    }

    /// The value that `object` has for each field of the struct.
    #[inline]
    pub fn fields<'a>(&self, object: Node<'a>) -> SmallVec<[Option<Node<'a>>; 8]> {
        self.keys.values(object)
    }

    /// The position of the struct's field that has this key.
    pub(super) fn position_of(&self, key: &str) -> Option<usize> {
        self.keys.positions.get(key).copied()
    }

    /// Adds one of the [`fields`](Self::fields), the one at `index`. Gives a misfit, if it held any.
    #[inline]
    pub fn push_field<'a>(
        &self,
        column: &mut Builder,
        index: usize,
        value: Option<Node<'a>>,
    ) -> Option<Node<'a>> {
        let mut misfit = None;
        self.push(column, &self.keys.nested[index], value, &mut misfit);
        misfit
    }

    /// Adds a whole value. Gives a misfit, if it held any.
    pub fn push_value<'a>(&self, column: &mut Builder, value: Node<'a>) -> Option<Node<'a>> {
        let mut misfit = None;
        match (&column.data_type, value.kind()) {
            // A lone object serves as an array of one struct.
            (DataType::Array(array), Kind::Object) if matches!(array.element, DataType::Struct(_)) => {
                self.push(&mut column.children[0], &self.keys, Some(value), &mut misfit);
                column.close();
            }
            _ => _ = self.push(column, &self.keys, Some(value), &mut misfit),
        }
        misfit
    }

    /// Adds a value, and says whether it could be read. A struct can be even if its fields cannot.
    fn push<'a>(
        &self,
        column: &mut Builder,
        keys: &Keys,
        value: Option<Node<'a>>,
        misfit: &mut Option<Node<'a>>,
    ) -> bool {
        let Some(value) = value.filter(|value| value.kind() != Kind::Null) else {
            column.push_null();
            return true;
        };
        let mut items_fit = true;
        match (&column.data_type, value.kind(), &mut column.children[..]) {
            (DataType::Array(_), Kind::Array, [elements]) => {
                value.children().for_each(|item| items_fit &= self.push(elements, keys, Some(item), misfit))
            }
            (DataType::Map(_), Kind::Object, [names, values]) => {
                for (name, item) in self.distinct_entries(value, misfit) {
                    match names.try_push(&name, &self.codec.spelling) {
                        Some(()) => items_fit &= self.push(values, keys, Some(item), misfit),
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
                if self.try_push_scalar(column, value).is_some() {
                    return true;
                }
                column.push_null();
                // Empty text is a common way to write NULL, and nothing is lost by taking it so.
                if self.mode != Mode::Careful || !value.text().is_empty() {
                    *misfit = Some(value);
                }
                return false;
            }
        }
        // `from_json` gives up a whole array or map for one bad item. A file keeps what can be read.
        let is_kept = items_fit || self.codec.medium == Medium::File;
        if is_kept {
            column.close()
        } else {
            column.discard()
        }
        is_kept
    }

    /// A map holds each key once. `from_json` takes the last value, and in a file a repeated key is a misfit.
    fn distinct_entries<'a>(
        &self,
        object: Node<'a>,
        misfit: &mut Option<Node<'a>>,
    ) -> IndexMap<Cow<'a, str>, Node<'a>> {
        let mut entries = IndexMap::new();
        for (name, value) in object.entries() {
            let (index, earlier) = entries.insert_full(name, value);
            if let Some(earlier) = earlier.filter(|_| self.codec.medium == Medium::File) {
                (entries[index], *misfit) = (earlier, Some(object));
            }
        }
        entries
    }

    fn try_push_scalar(&self, column: &mut Builder, value: Node) -> Option<()> {
        use DataType::*;
        let (codec, text) = (&self.codec, value.text());
        let text = match (&column.data_type, value.kind()) {
            (Float | Double, Kind::String) if codec.grammar.non_finite => non_finite(&text)?,
            (Float | Double, Kind::Integer | Kind::Fraction) => non_finite(&text).unwrap_or(&text),
            (Timestamp, Kind::Integer) => return push_seconds(column, &text),
            // Only a file gives a string column the original text of another kind of value.
            (String, kind) if kind != Kind::String && codec.medium == Medium::Column => {
                &render(|out| value.write_compact(out))
            }
            (data_type, kind) if spells(kind, data_type) => &text,
            _ => return None,
        };
        column.try_push(text, &codec.spelling)
    }
}

/// Whether the text of this kind of value can be a scalar of this type.
#[inline(always)]
pub(super) fn spells(kind: Kind, data_type: &DataType) -> bool {
    use DataType::*;
    match data_type {
        String => true,
        Boolean => kind == Kind::Boolean,
        Byte | Short | Int | Long => kind == Kind::Integer,
        Float | Double => matches!(kind, Kind::Integer | Kind::Fraction),
        Decimal(_) => matches!(kind, Kind::Integer | Kind::Fraction | Kind::String),
        _ => kind == Kind::String,
    }
}

/// A number in a timestamp column counts seconds since 1970.
fn push_seconds(column: &mut Builder, seconds: &str) -> Option<()> {
    column.push_integer(seconds.parse::<i64>().ok()?.checked_mul(MICROS_PER_SECOND)?)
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
    fn values<'a>(&self, object: Node<'a>) -> SmallVec<[Option<Node<'a>>; 8]> {
        let mut values = smallvec![None; self.names.len()];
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
