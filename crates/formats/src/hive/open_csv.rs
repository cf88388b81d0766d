//! OpenCSVSerde: strings in quotes, as in `"a,b","say ""hi"""`. A record never spans lines, and NULL is
//! written as an empty field, which reads back as empty text.

use catalyst_records::{Column, Options};
use catalyst_types::{Batch, DataType, Result, Schema, text};

use super::container::Records;
use super::scalars::HiveScalars;
use super::text::NulledFields;
use super::unreadable;
use crate::Batches;
use crate::error::write_error;
use crate::lines::Rows;

#[derive(Clone, Copy, Debug)]
pub(super) struct OpenCsv {
    separator: u8,
    quote: u8,
    escape: u8,
}

impl OpenCsv {
    pub fn new(properties: &Options) -> Result<OpenCsv> {
        let character = |key, default| properties.character(key, Some(default)).map(|byte| byte.unwrap_or(0));
        Ok(OpenCsv {
            separator: character("separatorChar", b',')?,
            quote: character("quoteChar", b'"')?,
            escape: character("escapeChar", b'"')?,
        })
    }

    pub fn check_schema(schema: &Schema) -> Result<()> {
        let Some(field) = schema.iter().find(|field| field.data_type != DataType::String) else {
            return Ok(());
        };
        let name = text::quote(&field.name);
        Err(write_error(format!(
            "OpenCSVSerde takes only strings. Cast {name} to STRING, or write USING csv."
        )))
    }

    /// Hive reads with a backslash as the escape when it writes with the default one.
    fn escape_when_reading(self) -> u8 {
        if self.escape == b'"' { b'\\' } else { self.escape }
    }

    pub fn write(self, batch: &Batch, schema: &Schema, lossy: bool, out: &mut Vec<u8>) -> Result<()> {
        let columns = Column::of_batch(batch, schema);
        (0..batch.rows)
            .try_for_each(|row| self.write_row(&columns, row, schema, lossy, out).map(|()| out.push(b'\n')))
    }

    /// Appends one row, with no line ending.
    pub fn write_row(
        self,
        columns: &[Column],
        row: usize,
        schema: &Schema,
        lossy: bool,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let mut fields = Fields::default();
        for (position, column) in columns.iter().enumerate() {
            out.extend((position > 0).then_some(self.separator));
            let (start, Some(value)) = (out.len(), column.string(row)) else { continue };
            self.write_field(out, value);
            let name = &schema[position].name;
            if !lossy && value.contains(['\n', '\r']) {
                return Err(unreadable(name, "it holds a line break", "Write USING csv"));
            }
            let is_closed = self.split(&out[start..], &mut fields);
            if !lossy && (!is_closed || fields.get(0) != Some(value.as_bytes())) {
                let remedy = "Set the serde properties 'quoteChar' = '\"' and 'escapeChar' = '\\\\'";
                return Err(unreadable(
                    name,
                    "it holds a separator, quote or backslash that is not escaped",
                    remedy,
                ));
            }
        }
        Ok(())
    }

    /// The character 0 stands for no quote, or no escape.
    fn write_field(self, out: &mut Vec<u8>, value: &str) {
        let quote = (self.quote != 0).then_some(self.quote);
        out.extend(quote);
        for byte in value.bytes() {
            out.extend(
                (self.escape != 0 && (byte == self.quote || byte == self.escape)).then_some(self.escape),
            );
            out.push(byte);
        }
        out.extend(quote);
    }

    pub fn read(
        self,
        mut lines: Records,
        scalars: HiveScalars,
        schema: &Schema,
        projection: &[usize],
        nulled: NulledFields,
    ) -> Batches {
        let mut fields = Fields::default();
        Rows::batches(schema, projection, move |rows| {
            if !lines.advance()? {
                return Ok(false);
            }
            if !self.split(lines.bytes(), &mut fields) {
                return Err(
                    lines.error("a quote is not closed. For quoted line breaks, read the file USING csv.")
                );
            }
            for (index, column) in &mut rows.columns {
                let field = fields.get(*index).filter(|_| !lines.bytes().is_empty());
                if field
                    .and_then(|field| column.try_push(&String::from_utf8_lossy(field), &scalars))
                    .is_none()
                {
                    column.push_null();
                    nulled.add(field.is_none_or(|field| !field.is_empty()).into());
                }
            }
            rows.keep(lines.bytes());
            Ok(true)
        })
    }

    /// Gives whether every quote was closed. An escape before an ordinary character is kept, where Hive drops
    /// it.
    fn split(self, mut line: &[u8], fields: &mut Fields) -> bool {
        let Fields { bytes, ends } = fields;
        bytes.clear();
        ends.clear();
        let (escape, mut quoted) = (self.escape_when_reading(), false);
        while let [byte, rest @ ..] = line {
            let start = ends.last().copied().unwrap_or(0);
            line = rest;
            match (*byte, rest.first().copied()) {
                (byte, Some(next))
                    if (byte == escape && byte != self.quote && (next == self.quote || next == escape))
                        || (quoted && byte == self.quote && next == self.quote) =>
                {
                    bytes.push(next);
                    line = &rest[1..];
                }
                (byte, next) if byte == self.quote => {
                    if !quoted && bytes[start..].trim_ascii().is_empty() {
                        bytes.truncate(start);
                    } else if next.is_some_and(|next| next != self.separator) {
                        bytes.push(byte);
                    }
                    quoted = !quoted;
                }
                (byte, _) if byte == self.separator && !quoted => ends.push(bytes.len()),
                (byte, _) => bytes.push(byte),
            }
        }
        ends.push(bytes.len());
        !quoted
    }
}

/// The values of a line, end to end.
#[derive(Default)]
struct Fields {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Fields {
    fn get(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends.get(index)?;
        Some(&self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }
}
