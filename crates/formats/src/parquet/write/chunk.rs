//! Encodes one column of a row group, if it is not nested.
//!
//! The `parquet` crate goes a value at a time, and compares each with the page's bounds. This goes a batch at a time,
//! takes the bounds from the dictionary, and gives up a dictionary as soon as it is seen not to help. That is twice as
//! fast.

use std::io;

use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::NullBufferBuilder;
use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::values::{Dictionary, Plain, Values};
use crate::parquet::hybrid;
use crate::varint::write_unsigned;

/// A page ends at this many rows or bytes.
const PAGE_ROWS: usize = 20_000;
const PAGE_BYTES: usize = 512 << 10;
/// A dictionary is given up at this many entries, or at the size of a page.
const MOST_ENTRIES: u32 = 1 << 15;

pub struct FlatChunk {
    column: ColumnDescPtr,
    codec: Compression,
    /// While it is in use, `plain` has its entries, and the open page is `codes`. After that, it is `plain`.
    dictionary: Option<Dictionary>,
    plain: Plain,
    codes: Vec<u32>,
    /// The rows of the open page.
    present: NullBufferBuilder,
    pages: Vec<CompressedPage>,
    page_bytes: usize,
    rows: u64,
    nulls: u64,
}

impl FlatChunk {
    /// `None` for a type or a codec that is left to the library. `empty` is an array of the column's type.
    pub fn new(column: ColumnDescPtr, empty: &ArrayRef, codec: Compression) -> Option<FlatChunk> {
        Values::of(empty).filter(|_| {
            matches!(codec, Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::ZSTD(_))
        })?;
        Some(FlatChunk {
            plain: Plain::new(column.physical_type()),
            column,
            codec,
            dictionary: Some(Dictionary::default()),
            codes: Vec::new(),
            present: NullBufferBuilder::new(0),
            pages: Vec::new(),
            page_bytes: 0,
            rows: 0,
            nulls: 0,
        })
    }

    /// About how much memory it fills.
    pub fn bytes(&self) -> usize {
        self.page_bytes + self.plain.bytes.len() + size_of_val(&self.codes[..])
    }

    pub fn write(&mut self, array: &ArrayRef) -> Result<()> {
        let present = match array.nulls() {
            Some(nulls) => {
                &arrow_select::filter::filter(array, &BooleanArray::new(nulls.inner().clone(), None))?
            }
            None => array,
        };
        let values = Values::of(present).expect("each batch has the column's type");
        if matches!(&values, Values::Strings(strings) if strings.total_bytes_len() > 16 * PAGE_BYTES)
            && array.len() > 1
        {
            let half = array.len() / 2;
            return self
                .write(&array.slice(0, half))
                .and_then(|()| self.write(&array.slice(half, array.len() - half)));
        }
        match &mut self.dictionary {
            Some(dictionary) => {
                dictionary.encode(&values, &mut self.codes, &mut self.plain);
                let hardly_repeats =
                    present.len() >= 1000 && dictionary.entries as usize > present.len() / 20 * 19;
                if self.rows == 0 && hardly_repeats {
                    (self.dictionary, self.codes) = (None, Vec::new());
                    self.plain.bytes.clear();
                    self.plain.extend(&values);
                }
            }
            None => self.plain.extend(&values),
        }
        match array.nulls() {
            Some(nulls) => self.present.append_buffer(nulls),
            None => self.present.append_n_non_nulls(array.len()),
        }
        self.rows += array.len() as u64;
        self.nulls += array.null_count() as u64;
        let is_full = self.plain.bytes.len() >= PAGE_BYTES;
        match &self.dictionary {
            Some(dictionary) if is_full || dictionary.entries >= MOST_ENTRIES => self.end_dictionary(),
            _ if is_full || self.present.len() >= PAGE_ROWS => self.end_page(),
            _ => Ok(()),
        }
    }

    fn end_page(&mut self) -> Result<()> {
        let (rows, mut levels) = (self.present.len(), Vec::new());
        if rows == 0 {
            return Ok(());
        }
        // One run of the hybrid encoding says which rows are not NULL: bits as Arrow has them, or else all ones.
        match self.present.finish() {
            Some(nulls) => {
                write_unsigned(&mut levels, 2 * rows.div_ceil(8) as u128 + 1);
                levels.extend_from_slice(&nulls.validity()[..rows.div_ceil(8)]);
            }
            None => {
                write_unsigned(&mut levels, 2 * rows as u128);
                levels.push(1);
            }
        }
        let mut bytes = [&(levels.len() as u32).to_le_bytes(), &levels[..]].concat();
        let encoding = match &self.dictionary {
            Some(dictionary) => {
                let bits = dictionary.entries.max(2).next_power_of_two().ilog2();
                bytes.push(bits as u8);
                hybrid::encode(&self.codes, bits as usize, &mut bytes);
                self.codes.clear();
                Encoding::RLE_DICTIONARY
            }
            None => {
                bytes.append(&mut self.plain.bytes);
                Encoding::PLAIN
            }
        };
        let page = Page::DataPage {
            buf: self.compress(&bytes)?,
            num_values: rows as u32,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        self.pages.push(CompressedPage::new(page, bytes.len()));
        Ok(())
    }

    /// Any later pages are plain.
    fn end_dictionary(&mut self) -> Result<()> {
        self.end_page()?;
        if let Some(dictionary) = self.dictionary.take() {
            let entries = std::mem::take(&mut self.plain.bytes);
            let (buf, num_values) = (self.compress(&entries)?, dictionary.entries);
            let page = Page::DictionaryPage { buf, num_values, encoding: Encoding::PLAIN, is_sorted: false };
            self.pages.insert(0, CompressedPage::new(page, entries.len()));
        }
        Ok(())
    }

    fn compress(&mut self, bytes: &[u8]) -> io::Result<Bytes> {
        let mut compressed = match self.codec {
            Compression::SNAPPY => snap::raw::Encoder::new().compress_vec(bytes)?,
            Compression::ZSTD(level) => zstd::bulk::compress(bytes, level.compression_level())?,
            _ => bytes.to_vec(),
        };
        compressed.shrink_to_fit();
        self.page_bytes += compressed.len();
        Ok(compressed.into())
    }

    /// Its bytes, and what the footer says of them.
    pub fn finish(mut self) -> Result<(Bytes, ColumnCloseResult)> {
        self.end_dictionary()?;
        let mut sink = TrackedWrite::new(Vec::with_capacity(self.page_bytes + 32 * self.pages.len()));
        let mut writer = SerializedPageWriter::new(&mut sink);
        let mut encodings = vec![Encoding::RLE];
        let (mut uncompressed, mut first_data_page) = (0, None);
        for page in self.pages {
            encodings.push(page.encoding());
            let has_rows = page.compressed_page().is_data_page();
            let written = writer.write_page(page)?;
            uncompressed += written.uncompressed_size;
            first_data_page = first_data_page.or(has_rows.then_some(written.offset as i64));
        }
        let bytes = Bytes::from(sink.into_inner()?);
        let first_data_page = first_data_page.unwrap_or(0);
        let metadata = ColumnChunkMetaData::builder(self.column)
            .set_compression(self.codec)
            .set_encodings(encodings)
            .set_num_values(self.rows as i64)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(uncompressed as i64)
            .set_dictionary_page_offset((first_data_page > 0).then_some(0))
            .set_data_page_offset(first_data_page)
            .set_statistics(self.plain.statistics(self.nulls))
            .build()?;
        let (bytes_written, rows_written) = (bytes.len() as u64, self.rows);
        let (bloom_filter, column_index, offset_index) = Default::default();
        Ok((
            bytes,
            ColumnCloseResult {
                bytes_written,
                rows_written,
                metadata,
                bloom_filter,
                column_index,
                offset_index,
            },
        ))
    }
}
