//! Reads a block of regular CSV records through a [`Grid`].

use arrow_array::ArrayRef;
use catalyst_types::{BATCH_ROWS, DataType};
use memchr::memchr2;

use super::CsvCodec;
use crate::{Grid, Marks, Scalars};

impl CsvCodec {
    /// Finds the first `wanted` fields of the records that start `text`, which is whole lines. It stops at one that has
    /// other than `width` fields, or an odd quote, or a line break inside quotes unless that is allowed.
    pub fn cut<'a>(&'a self, text: &'a str, width: usize, wanted: usize, multi_line: bool) -> Grid<'a> {
        let mut grid = Grid::new(text, wanted, Some(self.null_value.as_bytes()));
        if let Some(separator) = self.syntax.plain_separator().filter(|_| self.empty_value.is_none()) {
            self.cut_rows(text, separator, width, multi_line, &mut grid);
        }
        grid
    }

    fn cut_rows(
        &self,
        text: &str,
        separator: u8,
        width: usize,
        multi_line: bool,
        grid: &mut Grid,
    ) -> Option<()> {
        let (syntax, bytes, mut start) = (&self.syntax, text.as_bytes(), 0);
        let [quote, escape] = [syntax.quote, syntax.escape].map(|byte| byte.unwrap_or(separator));
        let mut marks = Marks::new(bytes, [separator, b'\n', b'\r', quote, escape]);
        while grid.extent.rows < BATCH_ROWS {
            let first = *bytes.get(start)?;
            if first <= b' ' || Some(first) == syntax.comment {
                let end = start + memchr2(b'\n', b'\r', &bytes[start..])?;
                if syntax.is_ignored(&bytes[start..end]) {
                    start = end + 1;
                    marks.skip_to(start);
                    continue;
                }
            }
            let mut end = loop {
                let mut end = marks.next()?;
                if bytes[end] == separator || bytes[end] == b'\n' || bytes[end] == b'\r' {
                    if start == end { grid.push_absent() } else { grid.push(start..end) }
                } else if bytes[end] == quote && end == start {
                    let mut has_escapes = false;
                    let close = loop {
                        let at = marks.next()?;
                        match bytes[at] {
                            _ if syntax.starts_with_escape(&bytes[at..]) => {
                                has_escapes = marks.next().is_some()
                            }
                            byte if byte == quote => break at,
                            b'\n' | b'\r' if !multi_line => return None,
                            _ => {}
                        }
                    };
                    let mut value = start + 1..close;
                    if has_escapes {
                        value = grid.keep(|unescaped| syntax.unescape(&text[value], unescaped));
                    }
                    grid.push(value);
                    end = marks.next().filter(|end| *end == close + 1)?;
                } else {
                    continue;
                }
                start = end + 1;
                if bytes[end] != separator {
                    break end;
                }
            };
            if bytes[end..].starts_with(b"\r\n") {
                end = marks.next()?;
            }
            if grid.open_fields() != width || !matches!(bytes[end], b'\n' | b'\r') {
                return None;
            }
            start = end + 1;
            grid.end_row(start);
        }
        Some(())
    }

    /// One column of a grid, unless a field does not fit.
    pub fn column(&self, grid: &Grid, column: usize, data_type: &DataType) -> Option<ArrayRef> {
        let mut fits = true;
        Some(grid.column(column, data_type, &self.spelling, &mut |_| fits = false)).filter(|_| fits)
    }

    /// As [`widen`](Self::widen), for each record of a grid. It passes over the fields that plainly fit already.
    pub fn widen_by_grid(&self, types: &mut [DataType], grid: &Grid) {
        for (column, so_far) in types.iter_mut().enumerate() {
            let mut from = 0;
            while let Some((row, text)) = match so_far {
                DataType::String => None,
                _ if !self.spelling.has_plain(so_far) => grid.unusual_field(column, from, |_| false),
                DataType::Int => grid.unusual_field(column, from, |it| {
                    it.integer().is_some_and(|it| i32::try_from(it).is_ok())
                }),
                DataType::Long => grid.unusual_field(column, from, |it| it.integer().is_some()),
                DataType::Double => grid.unusual_field(column, from, |it| it.double().is_some()),
                DataType::Date => grid.unusual_field(column, from, |it| it.date().is_some()),
                _ => grid.unusual_field(column, from, |_| false),
            } {
                self.widen_one(so_far, text);
                from = row + 1;
            }
        }
    }
}
