//! Reads rows as LazySimpleSerDe does. A field that is missing or does not fit its type is NULL, and extra
//! fields are ignored.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use catalyst_records::Builder;
use catalyst_types::{DataType, Schema};

use super::container::Records;
use super::delimiters::Delimiters;
use super::scalars::HiveScalars;
use super::text::NulledFields;
use crate::Batches;
use crate::limits::check_values;
use crate::lines::Rows;

pub(super) struct LazyReader {
    pub delimiters: Delimiters,
    pub scalars: HiveScalars,
    pub schema: Schema,
    pub projection: Vec<usize>,
    /// How many fields of a line reach as far as the last wanted column.
    pub wanted: usize,
    pub nulled: NulledFields,
}

impl LazyReader {
    pub fn new(
        delimiters: Delimiters,
        scalars: HiveScalars,
        schema: &Schema,
        projection: &[usize],
        nulled: NulledFields,
    ) -> LazyReader {
        let wanted = projection.iter().max().map_or(0, |last| last + 1);
        LazyReader {
            delimiters,
            scalars,
            schema: schema.clone(),
            projection: projection.into(),
            wanted,
            nulled,
        }
    }

    pub fn into_batches(self, records: Records) -> Batches {
        let schema = self.schema.clone();
        let projection = self.projection.clone();
        let mut fields = Vec::new();
        let has_items = projection.iter().any(|index| schema[*index].data_type.is_nested());
        Rows::batches_by_block(
            &schema,
            &projection,
            (self, records),
            |(reader, records)| match records {
                Records::Lines(lines) => lines.parse_block(|text| reader.read_block(text)),
                Records::Sequence(_) => Ok(None),
            },
            move |(reader, records), rows| {
                if !records.advance()? {
                    return Ok(false);
                }
                if has_items {
                    check_values(records.file(), records.bytes(), &reader.delimiters.separators)
                        .map_err(|problem| records.error(problem))?;
                }
                reader.read(records.bytes(), &mut fields, rows);
                Ok(true)
            },
        )
    }

    fn read(&self, line: &[u8], fields: &mut Vec<Range<usize>>, rows: &mut Rows) {
        fields.clear();
        fields.extend(parts(&self.delimiters, line, 0).take(self.wanted));
        if let Some(last) =
            fields.get_mut(self.schema.len().saturating_sub(1)).filter(|_| self.delimiters.last_takes_rest)
        {
            last.end = line.len();
        }
        // Checking the line once is much faster than checking each field.
        let text = str::from_utf8(line).ok().filter(|_| self.delimiters.escape.is_none());
        for (index, column) in &mut rows.columns {
            let field = fields.get(*index).cloned();
            let text = text.zip(field.clone()).and_then(|(text, field)| text.get(field));
            let scalar = text.filter(|text| !self.is_marker(text.as_bytes()));
            if scalar.and_then(|text| column.try_push(text, &self.scalars)).is_none() {
                self.push(column, field.map(|field| &line[field]), 1);
            }
        }
        rows.keep(line);
    }

    #[inline]
    fn is_marker(&self, field: &[u8]) -> bool {
        field.first() == self.delimiters.null_marker.first() && field == self.delimiters.null_marker
    }

    pub fn push(&self, column: &mut Builder, field: Option<&[u8]>, level: usize) {
        if field.and_then(|field| self.try_push(column, field, level)).is_none() {
            column.push_null();
            self.nulled.add(field.is_none_or(|field| !field.is_empty() && !self.is_marker(field)).into());
        }
    }

    /// Adds a value whose own parts are separated at `level`, or nothing if it is NULL.
    fn try_push(&self, column: &mut Builder, field: &[u8], level: usize) -> Option<()> {
        if self.is_marker(field) {
            return None;
        }
        let items = || parts(&self.delimiters, field, level).map(|part| &field[part]);
        match column.data_type {
            DataType::Array(_) | DataType::Map(_) if field.is_empty() => {}
            DataType::Array(_) => {
                items().for_each(|item| self.push(&mut column.children[0], Some(item), level + 1))
            }
            DataType::Map(_) => {
                let mut keys = HashSet::new();
                for entry in items() {
                    let key = &entry[parts(&self.delimiters, entry, level + 1).next()?];
                    if keys.insert(key) && self.try_push(&mut column.children[0], key, level + 2).is_some() {
                        self.push(&mut column.children[1], entry.get(key.len() + 1..), level + 2);
                    }
                }
            }
            DataType::Struct(_) => {
                let mut items = items();
                column.children.iter_mut().for_each(|child| self.push(child, items.next(), level + 1));
            }
            DataType::String => {
                return column.try_push(&String::from_utf8_lossy(&self.unescape(field)), &self.scalars);
            }
            DataType::Binary if str::from_utf8(field).is_err() => {
                column.push_bytes(field);
                return Some(());
            }
            _ => return column.try_push(str::from_utf8(field).ok()?, &self.scalars),
        }
        column.close();
        Some(())
    }

    fn unescape<'a>(&self, field: &'a [u8]) -> Cow<'a, [u8]> {
        let Some(escape) = self.delimiters.escape.filter(|escape| field.contains(escape)) else {
            return field.into();
        };
        let mut bytes = field.iter().copied();
        let next = || match bytes.next()? {
            byte if byte != escape => Some(byte),
            _ => Some(match bytes.next().unwrap_or(escape) {
                byte if byte == escape || self.delimiters.separators.contains(&byte) => byte,
                b'n' => b'\n',
                b'r' => b'\r',
                byte => byte,
            }),
        };
        std::iter::from_fn(next).collect()
    }
}

/// Where the parts of `text` are, between the unescaped separators of `level`. There is always at least one.
#[inline]
fn parts(delimiters: &Delimiters, text: &[u8], level: usize) -> impl Iterator<Item = Range<usize>> {
    let separator = delimiters.separators[level];
    let mut found = memchr::memchr2_iter(separator, delimiters.escape.unwrap_or(separator), text);
    let (mut start, mut escaped) = (0, usize::MAX);
    std::iter::from_fn(move || {
        let is_cut = |at: &usize| match text[*at] {
            _ if *at == escaped => false,
            byte if byte == separator => true,
            _ => {
                escaped = at + 1;
                false
            }
        };
        let part = start..found.find(is_cut).unwrap_or(text.len());
        start = part.end + 1;
        (part.start <= text.len()).then_some(part)
    })
}
