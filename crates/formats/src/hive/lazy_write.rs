//! Writes rows as LazySimpleSerDe does, but refuses a value that would not read back.
//!
//! Looking at every value for delimiters would cost as much as writing it. So a batch of plain columns is
//! first written blindly. If the text then has exactly as many delimiters as were put between fields, no
//! value held one. Only otherwise is the batch written again, with care.

use catalyst_records::{Cells, Column, Delimited};
use catalyst_types::{Batch, Result, Schema, TimeZone};

use super::delimiters::Delimiters;
use super::unreadable;

pub(super) struct LazyWriter {
    delimiters: Delimiters,
    schema: Schema,
    zone: TimeZone,
    lossy: bool,
    /// The bytes that need an escape inside a string.
    escaped: [bool; 256],
}

/// Why a value would not read back.
enum Loss {
    /// A string holds a delimiter, which an escape would protect.
    Unescaped(u8),
    /// A delimiter is part of something that Hive never escapes, such as a number.
    Clash(u8),
    NullMarker,
    /// A collection of one NULL or empty item has the same text as this.
    LoneItem(&'static str),
}

/// The levels whose separators would cut a value short, as a set of bits.
type Levels = u32;

impl LazyWriter {
    pub fn new(delimiters: Delimiters, schema: Schema, zone: TimeZone, lossy: bool) -> LazyWriter {
        let mut escaped = [false; 256];
        let line_breaks = b"\r\n".iter().filter(|_| delimiters.escapes_line_breaks);
        for byte in delimiters.separators.iter().chain(&delimiters.escape).chain(line_breaks) {
            escaped[usize::from(*byte)] = true;
        }
        LazyWriter { delimiters, schema, zone, lossy, escaped }
    }

    pub fn write(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        let (columns, start) = (Column::of_batch(batch, &self.schema), out.len());
        let is_plain =
            self.delimiters.escape.is_none() && !self.schema.iter().any(|field| field.data_type.is_nested());
        if is_plain && !columns.is_empty() && self.write_blindly(&columns, batch.rows, out) {
            return Ok(());
        }
        out.truncate(start);
        for row in 0..batch.rows {
            self.write_row(&columns, row, out)?;
            out.push(b'\n');
        }
        Ok(())
    }

    /// Appends one row, with no line ending.
    pub fn write_row(&self, columns: &[Column], row: usize, out: &mut Vec<u8>) -> Result<()> {
        for (position, (column, field)) in columns.iter().zip(self.schema.iter()).enumerate() {
            let written =
                self.separate(out, position, 0, 0).and_then(|()| self.value(out, column, row, 1, 1));
            written.map_err(|loss| loss.error(&field.name))?;
        }
        Ok(())
    }

    /// Gives whether the text turned out to be sound.
    fn write_blindly(&self, columns: &[Column], rows: usize, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        let separator = self.delimiters.separators[0];
        let null = &self.delimiters.null_marker;
        let has_marker =
            Delimited { separator, null, zone: self.zone }.write(columns, rows, out) && self.is_marker(null);
        let is_sound = || count_delimiters(&out[start..], separator) == rows * columns.len();
        self.lossy || (!has_marker && !b"\r\n".contains(&separator) && is_sound())
    }

    /// An empty marker is exempt: whoever chose it has asked for NULL and empty text to be one.
    #[inline]
    fn is_marker(&self, text: &[u8]) -> bool {
        let marker = &self.delimiters.null_marker;
        !text.is_empty() && text.first() == marker.first() && text == marker
    }

    /// Writes a value whose own parts, if it has any, are separated at `level`.
    fn value(
        &self,
        out: &mut Vec<u8>,
        column: &Column,
        row: usize,
        level: usize,
        outer: Levels,
    ) -> Result<(), Loss> {
        let start = out.len();
        if column.is_null(row) {
            out.extend_from_slice(&self.delimiters.null_marker);
            return self.check(&out[start..], outer, Loss::Clash);
        }
        self.contents(out, column, row, level, outer)?;
        // Nothing marks where a collection starts, so `[NULL]` is written like NULL, and `['']` like `[]`.
        let text = &out[start..];
        match &column.cells {
            _ if self.lossy => Ok(()),
            Cells::Array(..) | Cells::Struct(..) if self.is_marker(text) => Err(Loss::LoneItem("NULL")),
            Cells::Array(offsets, _) if text.is_empty() && offsets.items(row).next().is_some() => {
                Err(Loss::LoneItem("an empty array"))
            }
            _ if self.is_marker(text) => Err(Loss::NullMarker),
            _ => Ok(()),
        }
    }

    fn contents(
        &self,
        out: &mut Vec<u8>,
        column: &Column,
        row: usize,
        level: usize,
        outer: Levels,
    ) -> Result<(), Loss> {
        let (start, inner) = (out.len(), outer | 1 << level);
        match &column.cells {
            Cells::Array(offsets, elements) => {
                offsets.items(row).enumerate().try_for_each(|(position, item)| {
                    self.separate(out, position, level, outer)?;
                    self.value(out, elements, item, level + 1, inner)
                })
            }
            Cells::Map(offsets, entries) => {
                offsets.items(row).enumerate().try_for_each(|(position, item)| {
                    self.separate(out, position, level, outer)?;
                    self.value(out, &entries[0], item, level + 2, inner | 1 << (level + 1))?;
                    self.separate(out, 1, level + 1, inner)?;
                    // Only the first key separator counts, so a value may hold more.
                    self.value(out, &entries[1], item, level + 2, inner)
                })
            }
            Cells::Struct(_, fields) => fields.iter().enumerate().try_for_each(|(position, field)| {
                self.separate(out, position, level, outer)?;
                self.value(out, field, row, level + 1, inner)
            }),
            Cells::String(strings) if let Some(escape) = self.delimiters.escape => {
                self.escape(out, strings.value(row), escape);
                self.check(&out[start..], 0, Loss::Unescaped)
            }
            Cells::String(strings) => {
                out.extend_from_slice(strings.value(row).as_bytes());
                self.check(&out[start..], outer, Loss::Unescaped)
            }
            _ => {
                column.write_scalar(out, row, self.zone);
                match self.delimiters.escape {
                    Some(escape) if !self.lossy && out[start..].contains(&escape) => Err(Loss::Clash(escape)),
                    _ => self.check(&out[start..], outer, Loss::Clash),
                }
            }
        }
    }

    /// Writes the separator of `level` before each item but the first.
    fn separate(&self, out: &mut Vec<u8>, position: usize, level: usize, outer: Levels) -> Result<(), Loss> {
        if position == 0 {
            return Ok(());
        }
        out.push(self.delimiters.separators[level]);
        self.check(&out[out.len() - 1..], outer, Loss::Clash)
    }

    fn escape(&self, out: &mut Vec<u8>, text: &str, escape: u8) {
        for byte in text.bytes() {
            match byte {
                _ if !self.escaped[usize::from(byte)] => out.push(byte),
                b'\n' => out.extend([escape, b'n']),
                b'\r' => out.extend([escape, b'r']),
                _ => out.extend([escape, byte]),
            }
        }
    }

    /// Checks that `text` has no line break, and no separator of the `outer` levels.
    fn check(&self, text: &[u8], outer: Levels, loss: fn(u8) -> Loss) -> Result<(), Loss> {
        let separators = &self.delimiters.separators;
        let cuts = |byte: u8| {
            let is_outer =
                || separators.iter().enumerate().any(|(level, it)| *it == byte && outer >> level & 1 == 1);
            (matches!(byte, b'\n' | b'\r') && self.delimiters.is_in_lines)
                || (self.escaped[usize::from(byte)] && is_outer())
        };
        text.iter().copied().find(|byte| !self.lossy && cuts(*byte)).map_or(Ok(()), |byte| Err(loss(byte)))
    }
}

/// How many bytes are `separator` or a line break. Sums that fit in a byte let the loop use vector
/// instructions.
fn count_delimiters(text: &[u8], separator: u8) -> usize {
    let is_delimiter = |byte: &u8| u8::from((*byte == separator) | (*byte == b'\n') | (*byte == b'\r'));
    text.chunks(192).map(|chunk| usize::from(chunk.iter().map(is_delimiter).sum::<u8>())).sum()
}

impl Loss {
    fn error(self, column: &str) -> catalyst_types::Error {
        let (problem, remedy) = match self {
            Loss::Unescaped(b'\n' | b'\r') => (
                "it holds a line break".into(),
                "Set the serde properties 'escape.delim' = '\\\\' and 'serialization.escape.crlf' = 'true'",
            ),
            Loss::Unescaped(byte) => (
                format!("it holds the delimiter '{}'", byte.escape_ascii()),
                "Add ESCAPED BY '\\\\' after FIELDS TERMINATED BY, choose another delimiter",
            ),
            Loss::Clash(byte) => (
                format!(
                    "the delimiter '{}' is part of its text, where Hive cannot escape it",
                    byte.escape_ascii()
                ),
                "Choose delimiters that differ from each other and from the data",
            ),
            Loss::LoneItem(lookalike) => (
                format!("its only item is NULL or empty, so it would read back as {lookalike}"),
                "Write the directory as Parquet or JSON",
            ),
            Loss::NullMarker => {
                ("its text is the NULL marker".into(), "Choose another marker with NULL DEFINED AS")
            }
        };
        unreadable(column, &problem, remedy)
    }
}
