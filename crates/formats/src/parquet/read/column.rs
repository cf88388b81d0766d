//! Reads any rows of one column of a row group. A page that has none of them is not even decompressed.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use arrow_array::{ArrayRef, new_null_array};
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType as Arrow;
use parquet::basic::Encoding;
use parquet::column::page::PageReader;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescPtr;

use super::Rows;
use super::page::{Page, Values};
use super::plain::{Plain, Positions};
use crate::damage::invalid;
use crate::parquet::hybrid::Hybrid;
use crate::parquet::source::Source;

pub struct FlatColumn {
    stored: SerializedPageReader<Source>,
    column: ColumnDescPtr,
    arrow: Arrow,
    dictionary: Option<Plain>,
    /// Those that have rows of the latest step.
    pages: VecDeque<Page>,
    /// The first row of the next stored page.
    next_row: usize,
    rows: usize,
}

/// Whether each entry of a dictionary passes a test, and whether NULL does.
pub struct Verdicts(pub Vec<bool>, pub bool);

impl FlatColumn {
    /// `None` for a type or an encoding that is left to the library.
    pub fn new(
        source: &Source,
        chunk: &ColumnChunkMetaData,
        rows: usize,
        arrow: &Arrow,
    ) -> io::Result<Option<FlatColumn>> {
        use Encoding::*;
        let column = chunk.column_descr_ptr();
        // Old writers list `BIT_PACKED` for levels that a flat column does not have, and `RLE` for those that it has.
        let has_rle_levels = column.max_def_level() == 0 || chunk.encodings().any(|encoding| encoding == RLE);
        #[allow(deprecated)]
        let lists_only_usual = chunk
            .encodings()
            .all(|it| matches!(it, PLAIN | PLAIN_DICTIONARY | RLE_DICTIONARY | RLE | BIT_PACKED));
        #[allow(deprecated)]
        let is_usual = lists_only_usual && (has_rle_levels || chunk.encodings().all(|it| it != BIT_PACKED));
        if !is_usual || column.max_rep_level() > 0 || !Plain::can_decode(column.physical_type(), arrow) {
            return Ok(None);
        }
        let stored = SerializedPageReader::new(Arc::new(source.clone()), chunk, rows, None)?;
        Ok(Some(FlatColumn {
            stored,
            column,
            arrow: arrow.clone(),
            dictionary: None,
            pages: VecDeque::new(),
            next_row: 0,
            rows,
        }))
    }

    /// Reads the pages that have `rows`, and forgets those before them.
    pub fn load(&mut self, rows: &Rows) -> io::Result<()> {
        self.pages.retain(|page| page.rows.end > rows.span.start);
        while self.next_row < rows.span.end {
            let missing = || invalid("a column has fewer rows than its row group");
            let next = self.stored.peek_next_page()?.ok_or_else(missing)?;
            let end = self.next_row + next.num_levels.unwrap_or(0);
            if end > self.rows {
                return Err(invalid("a column has more rows than its row group"));
            }
            if !next.is_dict && end <= rows.span.start {
                self.stored.skip_next_page()?;
            } else {
                let page = self.stored.get_next_page()?.ok_or_else(missing)?;
                if next.is_dict {
                    let (bytes, count) = (page.buffer().clone(), page.num_values() as usize);
                    self.dictionary =
                        Some(Plain::new(bytes, count, self.column.physical_type(), &self.arrow)?);
                } else {
                    self.pages.push_back(Page::new(page, self.next_row, &self.column, &self.arrow)?);
                }
            }
            self.next_row = end;
        }
        Ok(())
    }

    /// Whether any of the loaded pages has a NULL.
    pub fn has_nulls(&self) -> bool {
        self.pages.iter().any(Page::has_nulls)
    }

    /// The values of `rows`, which must have been loaded.
    pub fn read(&mut self, rows: &Rows) -> io::Result<ArrayRef> {
        let mut pieces = Vec::new();
        for page in &mut self.pages {
            let (positions, nulls) = page.locate(rows);
            pieces.push(match (&page.values, &self.dictionary) {
                _ if page.count == 0 => new_null_array(&self.arrow, nulls.map_or(0, |nulls| nulls.len())),
                (Values::Plain(values), _) => values.gather(&positions, nulls),
                (Values::Codes(codes), Some(dictionary)) => {
                    dictionary.gather(&Positions::List(codes_at(codes, positions)), nulls)
                }
                (Values::Codes(_), None) => return Err(invalid("a dictionary is missing")),
            });
        }
        arrow_select::concat::concat(&Vec::from_iter(pieces.iter().map(AsRef::as_ref))).map_err(invalid)
    }

    /// The entries of the dictionary, if the loaded pages all use it, and testing those saves much.
    pub fn small_dictionary(&self) -> Option<&Plain> {
        let is_used = self.pages.iter().all(|page| matches!(page.values, Values::Codes(_)));
        self.dictionary.as_ref().filter(|dictionary| is_used && dictionary.count <= self.rows / 8)
    }

    /// Which of `rows` pass, going by the verdicts on its [small dictionary](Self::small_dictionary).
    pub fn passing(&mut self, rows: &Rows, Verdicts(entries, null): &Verdicts) -> BooleanBuffer {
        let mut passing = arrow_buffer::BooleanBufferBuilder::new(rows.len());
        for page in &mut self.pages {
            let (positions, nulls) = page.locate(rows);
            let Values::Codes(codes) = &page.values else { unreachable!("each page uses the dictionary") };
            let codes = codes_at(codes, positions);
            let passes = BooleanBuffer::collect_bool(codes.len(), |row| entries[codes[row] as usize]);
            passing.append_buffer(&match nulls {
                Some(nulls) if *null => &passes | &!nulls.inner(),
                Some(nulls) => &passes & nulls.inner(),
                None => passes,
            });
        }
        passing.finish()
    }
}

fn codes_at(codes: &Hybrid, positions: Positions) -> Vec<u32> {
    match positions {
        Positions::Range(range) => codes.range(range),
        Positions::List(list) => codes.pick(&list),
    }
}
