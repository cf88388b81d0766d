//! Reads a block of LazySimpleSerDe's lines through a [`Grid`].

use catalyst_records::{Builder, Extent, Grid, Marks};
use catalyst_types::{BATCH_ROWS, Batch};

use super::lazy_read::LazyReader;

impl LazyReader {
    /// The rows that start `text`, which is whole lines, as far as the first that has an escape.
    pub(super) fn read_block(&self, text: &str) -> Option<(Batch, Extent)> {
        let (grid, has_short_rows) = self.cut(text)?;
        let column = |index: &usize| {
            let data_type = &self.schema[*index].data_type;
            if data_type.is_nested() {
                let mut column = Builder::new(data_type, grid.extent.rows);
                grid.fields(*index).for_each(|field| self.push(&mut column, field.map(str::as_bytes), 1));
                return column.finish();
            }
            let mut nulled =
                if has_short_rows { grid.fields(*index).filter(Option::is_none).count() } else { 0 };
            let array = grid.column(*index, data_type, &self.scalars, &mut |text| {
                nulled += usize::from(!text.is_empty())
            });
            self.nulled.add(nulled as u64);
            array
        };
        Some((Batch::new(self.projection.iter().map(column).collect(), grid.extent.rows), grid.extent))
    }

    /// Also gives whether a row lacked a field that is wanted.
    fn cut<'a>(&'a self, text: &'a str) -> Option<(Grid<'a>, bool)> {
        let (delimiters, bytes) = (&self.delimiters, text.as_bytes());
        let separator = delimiters.separators[0];
        let marker = &delimiters.null_marker[..];
        let escape = delimiters.escape.unwrap_or(separator);
        let is_usual = |byte: u8| byte.is_ascii() && byte != b'\n' && byte != b'\r';
        if !is_usual(separator) || !is_usual(escape) || delimiters.last_takes_rest {
            return None;
        }
        let is_marker_at = |start: usize| {
            let after = bytes[start..].strip_prefix(marker).and_then(<[u8]>::first);
            marker.len() == 2 && after.is_some_and(|byte| [separator, b'\n', b'\r'].contains(byte))
        };
        let mut grid = Grid::new(text, self.wanted, Some(marker));
        let mut has_short_rows = false;
        let mut marks = Marks::new(bytes, [separator, b'\n', b'\r', escape]);
        let mut start = 0;
        while let Some(mut end) = marks.next() {
            if bytes[end] == separator {
                grid.push(start..end);
            } else if bytes[end] == escape {
                if end == start && is_marker_at(start) && bytes[start + 1].is_ascii_alphabetic() {
                    continue;
                }
                break;
            } else {
                grid.push(start..end);
                if bytes[end..].starts_with(b"\r\n") {
                    end = marks.next()?;
                }
                has_short_rows |= grid.open_fields() < self.wanted;
                grid.end_row(end + 1);
                if grid.extent.rows == BATCH_ROWS {
                    break;
                }
            }
            start = end + 1;
        }
        Some((grid, has_short_rows))
    }
}
