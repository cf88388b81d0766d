//! Hands the pages of a row group to the `parquet` crate, once each has been checked.
//!
//! That crate sets aside as much memory as a page's header asks for, and lets some codecs run on past that. It reads
//! a header with `get_read`, and then the bytes that follow it with `get_bytes`. So this is where both can be seen.

use std::collections::BTreeSet;
use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use catalyst_storage::{DataFile, InputFile};
use catalyst_types::Result;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{ChunkReader, Length};

use super::outline::PageHeader;
use crate::damage::invalid;
use crate::input::{bytes_at, take};
use crate::limits::{Allowance, most_bytes, most_bytes_at_once};

/// Neither gzip nor LZ4 makes more of a byte than this.
const GREATEST_RATIO: usize = 1032;

/// One row group of a file. Clones share their count of what has been read.
#[derive(Clone)]
pub(super) struct Source(Arc<Shared>);

struct Shared {
    file: DataFile,
    input: InputFile,
    /// In the order of their starts.
    columns: Vec<Column>,
    progress: Mutex<Progress>,
}

struct Column {
    start: u64,
    codec: Compression,
    is_repeated: bool,
}

struct Progress {
    /// Where `get_read` has been asked to start.
    headers: BTreeSet<u64>,
    allowance: Allowance,
}

impl Source {
    pub fn open(file: &DataFile, group: &RowGroupMetaData) -> Result<Source> {
        let mut columns = Vec::from_iter(group.columns().iter().map(|chunk| Column {
            start: chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset()) as u64,
            codec: chunk.compression(),
            is_repeated: chunk.column_descr().max_rep_level() > 0,
        }));
        columns.sort_by_key(|column| column.start);
        let progress =
            Progress { headers: BTreeSet::new(), allowance: Allowance::of(most_bytes_at_once(file)) };
        let input = InputFile::open(&file.location)?;
        Ok(Source(Arc::new(Shared { file: file.clone(), input, columns, progress: progress.into() })))
    }

    /// Starts to count the pages of a new batch. If it `skips` rows first, their pages are not kept, and so none counts.
    pub fn start_batch(&self, skips: bool) {
        self.progress().allowance =
            Allowance::of(if skips { u64::MAX } else { most_bytes_at_once(&self.0.file) });
    }

    /// Counts memory that one page takes, against the limits of a page and of a batch.
    pub fn spend(&self, bytes: u64) -> io::Result<()> {
        Allowance::of(most_bytes(&self.0.file) as u64).spend(bytes)?;
        self.progress().allowance.spend(bytes)
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.0.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks the `page` that follows `header`, which is at `start`.
    fn check(&self, start: u64, header: &PageHeader, page: &[u8]) -> io::Result<()> {
        let Shared { file, columns, .. } = &*self.0;
        let column = columns[..columns.partition_point(|column| column.start <= start)].last();
        let column = column.ok_or_else(|| invalid("a page belongs to no column"))?;
        if header.checksum.is_some_and(|stated| stated != crc32fast::hash(page)) {
            return Err(invalid("a page does not match its checksum"));
        }
        if header.is_dictionary && header.values > 8 * header.plain_bytes {
            return Err(invalid("a dictionary claims more values than it can hold"));
        }
        // A few bytes can stand for any number of an array's elements, which are then held together.
        self.spend(header.plain_bytes.max(if column.is_repeated { 4 * header.values } else { 0 }))?;

        let mut packed = page;
        take(&mut packed, header.level_bytes)?;
        let can_be_huge = packed.len() * GREATEST_RATIO > most_bytes(file);
        let plain: Box<dyn Read> = match column.codec {
            Compression::BROTLI(_) => Box::new(brotli::Decompressor::new(packed, 4096)),
            Compression::GZIP(_) if can_be_huge => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Compression::LZ4 if can_be_huge => Box::new(lz4_flex::frame::FrameDecoder::new(packed)),
            _ => return Ok(()),
        };
        // Any other fault is for the crate to find.
        match io::copy(&mut plain.take(header.plain_bytes + 1), &mut io::sink()) {
            Ok(bytes) if bytes > header.plain_bytes => Err(invalid("a page is longer than its header says")),
            _ => Ok(()),
        }
    }
}

impl Length for Source {
    fn len(&self) -> u64 {
        self.0.file.size
    }
}

impl ChunkReader for Source {
    type T = BufReader<InputFile>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        self.progress().headers.insert(start);
        Ok(BufReader::with_capacity(1024, self.0.input.at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        let header_start = self.progress().headers.range(..start).next_back().copied();
        let header_start = header_start.ok_or_else(|| invalid("a page has no header"))?;
        let both = bytes_at(&self.0.input, self.len(), header_start, start - header_start + length as u64)?;
        let mut header = Bytes::from(both);
        let page = header.split_off(header.len() - length);
        self.check(header_start, &PageHeader::parse(&header)?, &page)?;
        Ok(page)
    }
}
