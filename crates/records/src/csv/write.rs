//! Writes CSV as Spark does: a value is trimmed, and is quoted only if it has to be.

use catalyst_types::{Schema, text};

use super::CsvCodec;
use crate::{Cells, Column};

/// Writes records, without their line endings.
pub struct CsvWriter {
    csv: CsvCodec,
    line_end: Vec<u8>,
    /// The bytes without which a value needs no second look.
    is_special: [bool; 256],
    scratch: Vec<u8>,
}

/// The position of a field that cannot be written, because quotes are turned off.
pub struct NeedsQuotes(usize);

impl NeedsQuotes {
    /// Says what is wrong, for a record with these columns.
    pub fn explain(self, schema: &Schema) -> String {
        format!(
            "a value of {} needs quotes, but the option quote is empty.",
            text::quote(&schema[self.0].name)
        )
    }
}

impl CsvWriter {
    /// A writer that quotes any value that holds `line_end`, which is not empty.
    pub fn new(csv: CsvCodec, line_end: &[u8]) -> CsvWriter {
        let mut is_special = [false; 256];
        let firsts = [csv.syntax.separator.as_bytes()[0], line_end[0], b'\n', b'\r'];
        for byte in firsts.into_iter().chain(csv.syntax.quote).chain(csv.syntax.comment.or(Some(b'#'))) {
            is_special[usize::from(byte)] = true;
        }
        CsvWriter { csv, line_end: line_end.into(), is_special, scratch: Vec::new() }
    }

    /// Appends the names of the columns.
    pub fn write_header(&mut self, out: &mut Vec<u8>, schema: &Schema) -> Result<(), NeedsQuotes> {
        self.record(out, schema.len(), |_, out, position| {
            out.extend_from_slice(schema[position].name.as_bytes());
            true
        })
    }

    /// Appends one row of `columns`.
    #[inline]
    pub fn write_row(
        &mut self,
        out: &mut Vec<u8>,
        columns: &[Column],
        row: usize,
    ) -> Result<(), NeedsQuotes> {
        self.record(out, columns.len(), |csv, out, position| {
            let column = &columns[position];
            let is_value = !column.is_null(row);
            if is_value {
                csv.write_value(out, column, row);
            }
            is_value
        })
    }

    /// `write_value` appends the plain text of a field, or says that it is NULL.
    #[inline]
    fn record(
        &mut self,
        out: &mut Vec<u8>,
        width: usize,
        write_value: impl Fn(&CsvCodec, &mut Vec<u8>, usize) -> bool,
    ) -> Result<(), NeedsQuotes> {
        for position in 0..width {
            match self.csv.syntax.separator.as_bytes() {
                _ if position == 0 => {}
                [separator] => out.push(*separator),
                separator => out.extend_from_slice(separator),
            }
            let start = out.len();
            let is_value = write_value(&self.csv, out, position);
            if !is_value {
                out.extend_from_slice(self.csv.null_value.as_bytes());
            }
            let text = &out[start..];
            let is_trimmed = text.first().is_some_and(|first| *first > b' ') && text[text.len() - 1] > b' ';
            if self.csv.quotes_all || !is_trimmed || self.has_special(text) {
                self.scratch.clear();
                self.scratch.extend_from_slice(text);
                out.truncate(start);
                self.rewrite(out, position, is_value)?;
            }
        }
        Ok(())
    }

    /// Nearly all values have none, so a loop without an early exit is the faster one.
    #[inline]
    fn has_special(&self, text: &[u8]) -> bool {
        text.iter().fold(false, |found, byte| found | self.is_special[usize::from(*byte)])
    }

    /// Writes the text in `scratch`, trimmed and quoted as it needs.
    fn rewrite(&self, out: &mut Vec<u8>, position: usize, is_value: bool) -> Result<(), NeedsQuotes> {
        let (csv, syntax, mut text) = (&self.csv, &self.csv.syntax, &self.scratch[..]);
        while let ([0..=b' ', rest @ ..], [true, _]) | ([rest @ .., 0..=b' '], [_, true]) =
            (text, csv.trims_output)
        {
            text = rest;
        }
        if text.is_empty() && is_value {
            match csv.empty_value.as_deref().filter(|empty| *empty != "\"\"") {
                Some(empty) => text = empty.as_bytes(),
                None if csv.quotes_all => {}
                None => {
                    out.extend_from_slice(b"\"\"");
                    return Ok(());
                }
            }
        }
        let holds = |part: &[u8]| text.windows(part.len()).any(|window| window == part);
        let breaks = [syntax.separator.as_bytes(), &self.line_end, b"\n", b"\r"].into_iter().any(holds);
        let is_comment = position == 0 && text.first() == Some(&syntax.comment.unwrap_or(b'#'));
        let has_quote = |quote| text.first() == Some(&quote) || (csv.escapes_quotes && text.contains(&quote));
        match syntax.quote {
            Some(quote) if csv.quotes_all || breaks || is_comment || has_quote(quote) => {
                out.push(quote);
                for byte in text {
                    let is_escaped = *byte == quote || Some(*byte) == syntax.escape;
                    out.extend(is_escaped.then_some(syntax.escape.unwrap_or(quote)));
                    out.push(*byte);
                }
                out.push(quote);
            }
            None if breaks => return Err(NeedsQuotes(position)),
            _ => out.extend_from_slice(text),
        }
        Ok(())
    }
}

impl CsvCodec {
    /// Appends the plain text of a value that is not NULL.
    #[inline]
    fn write_value(&self, out: &mut Vec<u8>, column: &Column, row: usize) {
        match column.cells {
            Cells::Array(..) | Cells::Map(..) | Cells::Struct(..) => self.write_nested(out, column, row),
            _ => self.spelling.write(out, column, row),
        }
    }

    /// Only `to_csv` takes nested values. They look as in a cast to a string, and cannot be read back.
    fn write_nested(&self, out: &mut Vec<u8>, column: &Column, row: usize) {
        let part = |out: &mut Vec<u8>, before: &str, column: &Column, row| {
            let is_blank = column.is_null(row) && self.null_value.is_empty();
            out.extend_from_slice(if is_blank { before.trim_end() } else { before }.as_bytes());
            match column.is_null(row) {
                true => out.extend_from_slice(self.null_value.as_bytes()),
                false => self.write_value(out, column, row),
            }
        };
        let separators = std::iter::once("").chain(std::iter::repeat(", "));
        let brackets = if let Cells::Array(..) = column.cells { b"[]" } else { b"{}" };
        out.push(brackets[0]);
        match &column.cells {
            Cells::Array(offsets, items) => {
                separators.zip(offsets.items(row)).for_each(|(before, item)| part(out, before, items, item))
            }
            Cells::Map(offsets, entries) => separators.zip(offsets.items(row)).for_each(|(before, item)| {
                part(out, before, &entries[0], item);
                part(out, " -> ", &entries[1], item);
            }),
            Cells::Struct(_, fields) => {
                separators.zip(fields).for_each(|(before, field)| part(out, before, field, row))
            }
            _ => unreachable!("the value is nested"),
        }
        out.push(brackets[1]);
    }
}
