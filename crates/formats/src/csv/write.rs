//! Writes CSV as Spark does: a value is trimmed, and is quoted only if it has to be.

use catalyst_types::{Batch, Result, Schema, text};

use super::Csv;
use crate::error::write_error;
use crate::lines::Column;

pub(super) struct CsvWriter {
    csv: Csv,
    schema: Schema,
    /// The bytes without which a value needs no second look.
    is_special: [bool; 256],
    scratch: Vec<u8>,
}

impl CsvWriter {
    pub fn new(csv: Csv, schema: Schema) -> CsvWriter {
        let mut is_special = [false; 256];
        let firsts = [csv.syntax.separator.as_bytes()[0], csv.layout.line_end()[0], b'\n', b'\r'];
        for byte in firsts.into_iter().chain(csv.syntax.quote).chain(csv.syntax.comment.or(Some(b'#'))) {
            is_special[usize::from(byte)] = true;
        }
        CsvWriter { csv, schema, is_special, scratch: Vec::new() }
    }

    pub fn header(&mut self) -> Result<Vec<u8>> {
        let (mut out, schema) = (Vec::new(), self.schema.clone());
        if self.csv.has_header {
            self.record(&mut out, |_, out, position| {
                out.extend_from_slice(schema[position].name.as_bytes());
                true
            })?;
        }
        Ok(out)
    }

    pub fn write(&mut self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        let schema = self.schema.clone();
        let columns = Column::of_batch(batch, &schema);
        (0..batch.rows).try_for_each(|row| {
            self.record(out, |csv, out, position| {
                let column = &columns[position];
                (!column.is_null(row)).then(|| csv.spelling.write(out, column, row)).is_some()
            })
        })
    }

    /// `write_value` appends the plain text of a field, or says that it is NULL.
    #[inline]
    fn record(
        &mut self,
        out: &mut Vec<u8>,
        write_value: impl Fn(&Csv, &mut Vec<u8>, usize) -> bool,
    ) -> Result<()> {
        let line = out.len();
        for position in 0..self.schema.len() {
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
        // Readers skip a blank line. Spark does not even write an empty one, and so loses a row that is one
        // NULL.
        if let Some(quote) = self.csv.syntax.quote.filter(|_| self.csv.syntax.is_ignored(&out[line..])) {
            out.insert(line, quote);
            out.push(quote);
        }
        out.extend_from_slice(self.csv.layout.line_end());
        Ok(())
    }

    /// Nearly all values have none, so a loop without an early exit is the faster one.
    #[inline]
    fn has_special(&self, text: &[u8]) -> bool {
        text.iter().fold(false, |found, byte| found | self.is_special[usize::from(*byte)])
    }

    /// Writes the text in `scratch`, trimmed and quoted as it needs.
    fn rewrite(&self, out: &mut Vec<u8>, position: usize, is_value: bool) -> Result<()> {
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
        let breaks =
            [syntax.separator.as_bytes(), csv.layout.line_end(), b"\n", b"\r"].into_iter().any(holds);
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
            None if breaks => {
                let name = text::quote(&self.schema[position].name);
                return Err(write_error(format!(
                    "a value of {name} needs quotes, but the option quote is empty."
                )));
            }
            _ => out.extend_from_slice(text),
        }
        Ok(())
    }
}
