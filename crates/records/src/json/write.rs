//! Writes typed values as JSON.

use catalyst_types::Schema;
use catalyst_types::limits::MOST_BYTES;
use catalyst_types::text::{render, write_integer};

use super::{JsonCodec, Medium};
use crate::{Cells, Column};

/// A field's name, or a row of a map's keys.
#[derive(Clone, Copy)]
enum Key<'a> {
    Name(&'a str),
    Cell(&'a Column<'a>, usize),
}

/// A key, and the column and the row of its value.
type Entry<'a> = (Key<'a>, &'a Column<'a>, usize);

impl JsonCodec {
    /// Appends one row of `columns` as an object.
    pub fn write_row(&self, out: &mut Vec<u8>, schema: &Schema, columns: &[Column], row: usize) {
        self.write_fields(out, schema, columns, row, 0);
    }

    /// Appends one value of `column`.
    pub fn write(&self, out: &mut Vec<u8>, column: &Column, row: usize) {
        self.write_value(out, column, row, 0);
    }

    /// `depth` counts the objects around the value, which is how far a pretty one is indented.
    fn write_value(&self, out: &mut Vec<u8>, column: &Column, row: usize, depth: usize) {
        match &column.cells {
            _ if column.is_null(row) => out.extend_from_slice(b"null"),
            Cells::Array(offsets, elements) => {
                write_list(out, b"[]", offsets.items(row), |out, item| {
                    out.extend(self.is_pretty.then_some(b' '));
                    self.write_value(out, elements, item, depth);
                });
                if self.is_pretty {
                    out.insert(out.len() - 1, b' ');
                }
            }
            Cells::Map(offsets, entries) => {
                let [keys, values] = &**entries;
                self.write_object(
                    out,
                    offsets.items(row).map(|item| (Key::Cell(keys, item), values, item)),
                    depth,
                );
            }
            Cells::Struct(schema, columns) => self.write_fields(out, schema, columns, row, depth),
            Cells::Float(values) if values[row].is_finite() => self.spelling.write(out, column, row),
            Cells::Double(values) if values[row].is_finite() => self.spelling.write(out, column, row),
            Cells::Boolean(_)
            | Cells::Byte(_)
            | Cells::Short(_)
            | Cells::Int(_)
            | Cells::Long(_)
            | Cells::Decimal(..) => self.spelling.write(out, column, row),
            Cells::String(values) => self.unescaped.write_string(out, values.value(row)),
            _ => self.write_quoted(out, |out| self.spelling.write(out, column, row)),
        }
    }

    fn write_fields(&self, out: &mut Vec<u8>, schema: &Schema, columns: &[Column], row: usize, depth: usize) {
        let fields =
            schema.iter().zip(columns).filter(|(_, column)| !(self.omits_nulls && column.is_null(row)));
        self.write_object(out, fields.map(|(field, column)| (Key::Name(&field.name), column, row)), depth);
    }

    #[inline]
    fn write_object<'a>(&self, out: &mut Vec<u8>, entries: impl Iterator<Item = Entry<'a>>, depth: usize) {
        let start = out.len();
        // Each element of an array repeats the names. `to_json` refuses a text this long, so the rest is not wanted.
        if start > MOST_BYTES && self.medium != Medium::File {
            return;
        }
        let write_entry = |out: &mut Vec<u8>, (key, values, row): Entry| {
            if self.is_pretty {
                new_line(out, depth + 1);
            }
            match key {
                Key::Name(name) => self.unescaped.write_string(out, name),
                Key::Cell(..) => self.write_quoted(out, |out| self.write_key(out, key)),
            }
            if self.is_pretty {
                out.extend_from_slice(b" : ")
            } else {
                out.push(b':')
            }
            self.write_value(out, values, row, depth + 1);
        };
        if self.sorts_keys {
            let mut entries: Vec<_> = entries.collect();
            entries.sort_by_cached_key(|(key, ..)| render(|out| self.write_key(out, *key)));
            write_list(out, b"{}", entries.into_iter(), write_entry);
        } else {
            write_list(out, b"{}", entries, write_entry);
        }
        if self.is_pretty {
            out.pop();
            if out.len() == start + 1 {
                out.push(b' ')
            } else {
                new_line(out, depth)
            }
            out.push(b'}');
        }
    }

    /// Appends the text of a key, without quotes.
    fn write_key(&self, out: &mut Vec<u8>, key: Key) {
        match key {
            Key::Name(name) => out.extend_from_slice(name.as_bytes()),
            Key::Cell(keys, row) if self.medium == Medium::File => self.spelling.write(out, keys, row),
            Key::Cell(keys, row) => self.write_stored(out, keys, row),
        }
    }

    /// `to_json` shows a map's key as Spark holds it in memory: a date is a number, and a struct is a list.
    fn write_stored(&self, out: &mut Vec<u8>, column: &Column, row: usize) {
        match &column.cells {
            _ if column.is_null(row) => out.extend_from_slice(b"null"),
            Cells::Array(offsets, items) => {
                write_list(out, b"[]", offsets.items(row), |out, item| self.write_stored(out, items, item))
            }
            Cells::Struct(_, fields) => {
                write_list(out, b"[]", fields.iter(), |out, field| self.write_stored(out, field, row))
            }
            Cells::Map(..) => self.write(out, column, row),
            Cells::Date(values) | Cells::Months(values, _) => write_integer(out, values[row]),
            Cells::Timestamp(values) | Cells::TimestampNtz(values) | Cells::Micros(values, _) => {
                write_integer(out, values[row])
            }
            _ => self.spelling.write(out, column, row),
        }
    }

    /// Makes a string of what `write` appends, which seldom has anything to escape.
    #[inline]
    fn write_quoted(&self, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        let start = out.len();
        out.push(b'"');
        write(out);
        if self.unescaped.covers(&out[start + 1..]) {
            return out.push(b'"');
        }
        let text = out.split_off(start);
        self.unescaped.write_string(out, &String::from_utf8_lossy(&text[1..]));
    }
}

fn new_line(out: &mut Vec<u8>, depth: usize) {
    out.push(b'\n');
    out.resize(out.len() + 2 * depth, b' ');
}

pub(super) fn write_list<T>(
    out: &mut Vec<u8>,
    ends: &[u8; 2],
    items: impl Iterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    out.push(ends[0]);
    for (position, item) in items.enumerate() {
        if position > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(ends[1]);
}
