//! The columns that the `parquet` crate decodes: nested ones, and those in rare encodings. It reads all of their rows.

use std::io;
use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, UInt32Array};
use catalyst_types::BATCH_ROWS;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReader, RowGroups, RowSelector};
use parquet::arrow::{ProjectionMask, parquet_to_arrow_field_levels};
use parquet::basic::Type as Physical;
use parquet::column::page::{Page, PageIterator, PageMetadata, PageReader};
use parquet::errors::Result;
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::{Rows, delta};
use crate::damage::invalid;
use crate::parquet::source::Source;

pub struct LibraryColumns {
    /// Their positions in the file, in order.
    roots: Vec<usize>,
    reader: ParquetRecordBatchReader,
    /// The rows of the latest step.
    batch: RecordBatch,
}

impl LibraryColumns {
    /// Starts on some `rows` of the row group `index`.
    pub fn open(
        source: &Source,
        metadata: &ArrowReaderMetadata,
        index: usize,
        rows: &Range<usize>,
        mut roots: Vec<usize>,
    ) -> Result<LibraryColumns> {
        roots.sort_unstable();
        roots.dedup();
        let leaves = metadata.parquet_schema();
        let mask = ProjectionMask::roots(leaves, roots.iter().copied());
        let levels = parquet_to_arrow_field_levels(leaves, mask, Some(metadata.schema().fields()))?;
        let batch_rows = rows.len().clamp(1, BATCH_ROWS);
        let group = RowGroup { source, file: metadata.metadata(), index, batch_rows };
        let selection = (rows.start > 0)
            .then(|| vec![RowSelector::skip(rows.start), RowSelector::select(rows.len())].into());
        let reader =
            ParquetRecordBatchReader::try_new_with_row_groups(&levels, &group, batch_rows, selection)?;
        Ok(LibraryColumns { roots, reader, batch: RecordBatch::new_empty(metadata.schema().clone()) })
    }

    /// Decodes the `rows` of the next step.
    pub fn advance(&mut self, rows: &Rows) -> io::Result<()> {
        let batch = self.reader.next().transpose().map_err(invalid)?;
        self.batch = batch
            .filter(|batch| batch.num_rows() >= rows.span.len())
            .ok_or_else(|| invalid("a column has fewer rows than its row group"))?;
        Ok(())
    }

    /// The values of the column `root` in some of those rows.
    pub fn read(&self, root: usize, rows: &Rows) -> catalyst_types::Result<ArrayRef> {
        let all = self.batch.column(self.roots.partition_point(|other| *other < root));
        let Some(picked) = &rows.picked else { return Ok(all.slice(0, rows.len())) };
        let within = UInt32Array::from_iter_values(picked.iter().map(|row| row - rows.span.start as u32));
        Ok(arrow_select::take::take(all, &within, None)?)
    }
}

/// Where the crate gets its pages. Only through this can they be seen between its decompressor and its decoders.
struct RowGroup<'a> {
    source: &'a Source,
    file: &'a ParquetMetaData,
    index: usize,
    batch_rows: usize,
}

impl RowGroups for RowGroup<'_> {
    fn num_rows(&self) -> usize {
        self.file.row_group(self.index).num_rows() as usize
    }

    fn column_chunks(&self, leaf: usize) -> Result<Box<dyn PageIterator>> {
        let chunk = self.file.row_group(self.index).column(leaf);
        let source = self.source.clone();
        // Values of a fixed length get room for a whole batch at once.
        source.spend(fixed_bytes(chunk.column_descr(), self.batch_rows as u64))?;
        let stored = SerializedPageReader::new(Arc::new(source.clone()), chunk, self.num_rows(), None)?;
        Ok(Box::new(OneChunk(Some(CheckedPages { stored, column: chunk.column_descr_ptr(), source }))))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(once(self.file.row_group(self.index)))
    }

    fn metadata(&self) -> &ParquetMetaData {
        self.file
    }
}

/// What `count` values take if the column's have a fixed length, even those that are NULL or in a dictionary.
fn fixed_bytes(column: &ColumnDescriptor, count: u64) -> u64 {
    match column.physical_type() {
        Physical::FIXED_LEN_BYTE_ARRAY => count * u64::from(column.type_length().unsigned_abs()),
        _ => 0,
    }
}

struct OneChunk(Option<CheckedPages>);

impl Iterator for OneChunk {
    type Item = Result<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(Ok(Box::new(self.0.take()?)))
    }
}

impl PageIterator for OneChunk {}

struct CheckedPages {
    stored: SerializedPageReader<Source>,
    column: ColumnDescPtr,
    source: Source,
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(page) = self.stored.get_next_page()? else { return Ok(None) };
        delta::check(&page, &self.column, &self.source)?;
        if self.column.max_rep_level() > 0 {
            self.source.spend(fixed_bytes(&self.column, page.num_values().into()))?;
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.stored.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.stored.skip_next_page()
    }

    fn at_record_boundary(&mut self) -> Result<bool> {
        self.stored.at_record_boundary()
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
