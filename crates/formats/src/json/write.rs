//! Writes each row as a JSON object on a line.

use std::io::Write;

use catalyst_types::{Batch, Schema};

use super::Json;
use crate::lines::{Cells, Column};

impl Json {
    pub(super) fn write(&self, batch: &Batch, schema: &Schema, out: &mut Vec<u8>) {
        let columns = Column::of_batch(batch, schema);
        for row in 0..batch.rows {
            self.write_object(out, schema, &columns, row);
            out.extend_from_slice(self.layout.line_end());
        }
    }

    fn write_object(&self, out: &mut Vec<u8>, schema: &Schema, columns: &[Column], row: usize) {
        let fields =
            schema.iter().zip(columns).filter(|(_, column)| !(self.omits_nulls && column.is_null(row)));
        write_list(out, b"{}", fields, |out, (field, column)| {
            write_string(out, field.name.as_bytes());
            out.push(b':');
            self.write_value(out, column, row);
        });
    }

    fn write_value(&self, out: &mut Vec<u8>, column: &Column, row: usize) {
        match &column.cells {
            _ if column.is_null(row) => out.extend_from_slice(b"null"),
            Cells::Array(offsets, elements) => {
                write_list(out, b"[]", offsets.items(row), |out, item| self.write_value(out, elements, item))
            }
            Cells::Map(offsets, entries) => write_list(out, b"{}", offsets.items(row), |out, item| {
                self.write_quoted(out, &entries[0], item);
                out.push(b':');
                self.write_value(out, &entries[1], item);
            }),
            Cells::Struct(schema, columns) => self.write_object(out, schema, columns, row),
            Cells::Float(values) if values[row].is_finite() => self.spelling.write(out, column, row),
            Cells::Double(values) if values[row].is_finite() => self.spelling.write(out, column, row),
            Cells::Boolean(_)
            | Cells::Byte(_)
            | Cells::Short(_)
            | Cells::Int(_)
            | Cells::Long(_)
            | Cells::Decimal(..) => self.spelling.write(out, column, row),
            _ => self.write_quoted(out, column, row),
        }
    }

    fn write_quoted(&self, out: &mut Vec<u8>, column: &Column, row: usize) {
        if let Some(text) = column.string(row) {
            return write_string(out, text.as_bytes());
        }
        let start = out.len();
        out.push(b'"');
        self.spelling.write(out, column, row);
        // Only a datetime pattern can bring in something to escape.
        if out[start + 1..].iter().any(needs_escape) {
            let text = out.split_off(start);
            return write_string(out, &text[1..]);
        }
        out.push(b'"');
    }
}

fn write_list<T>(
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

fn needs_escape(byte: &u8) -> bool {
    matches!(byte, ..b' ' | b'"' | b'\\')
}

fn write_string(out: &mut Vec<u8>, mut text: &[u8]) {
    out.push(b'"');
    while let Some(at) = text.iter().position(needs_escape) {
        out.extend_from_slice(&text[..at]);
        match b"\"\\\x08\x0c\n\r\t".iter().position(|byte| *byte == text[at]) {
            Some(short) => out.extend([b'\\', b"\"\\bfnrt"[short]]),
            None => _ = write!(out, "\\u{:04X}", text[at]),
        }
        text = &text[at + 1..];
    }
    out.extend_from_slice(text);
    out.push(b'"');
}
