//! Reads a file a line at a time, without copying the lines.

use std::fmt::Display;
use std::io::Read;
use std::ops::Range;

use catalyst_storage::{DataFile, InputFile};
use catalyst_types::{Error, Result};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Layout;
use crate::compression::Codec;
use crate::damage::most_bytes;
use crate::error::{read_error, storage_error};

const CHUNK_BYTES: u64 = 128 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A cursor on the lines that start within a range of bytes. The last of them may end after the range.
pub(crate) struct Lines {
    file: DataFile,
    layout: Layout,
    source: Box<dyn Read + Send>,
    exhausted: bool,
    buffer: Vec<u8>,
    /// The offset in the file of the start of `buffer`.
    base: u64,
    /// Where in `buffer` the current record is. That is one line, unless it was extended.
    record: Range<usize>,
    /// Where in `buffer` the next line starts.
    next: usize,
    end: u64,
}

impl Lines {
    pub(super) fn open(file: &DataFile, layout: &Layout, range: Range<u64>) -> Result<Lines> {
        // Only the byte before the range can tell whether a line starts with it.
        let base = range.start.saturating_sub(1);
        let input = InputFile::open(&file.location).map_err(storage_error)?.at(base);
        let mut source = Codec::of_file(file)?.decompress(input).map_err(|error| read_error(file, error))?;
        if layout.encoding != UTF_8 {
            let mut decoder = DecodeReaderBytesBuilder::new();
            source = Box::new(decoder.encoding(Some(layout.encoding)).bom_override(true).build(source));
        }
        let (file, layout, end) = (file.clone(), layout.clone(), range.end);
        let mut lines = Lines {
            file,
            layout,
            source,
            exhausted: false,
            buffer: Vec::new(),
            base,
            record: 0..0,
            next: 0,
            end,
        };
        lines.refill()?;
        if range.start > 0 {
            lines.extend()?;
        } else if lines.buffer.starts_with(BYTE_ORDER_MARK) {
            lines.next = BYTE_ORDER_MARK.len();
        }
        Ok(lines)
    }

    /// Moves to the next line, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        self.record = self.next..self.next;
        Ok(self.position() < self.end && self.extend()?)
    }

    /// Moves to the next line or, with `whole_file`, takes all that is left as one record.
    pub fn advance_by(&mut self, whole_file: bool) -> Result<bool> {
        let found = self.advance()?;
        if found && whole_file {
            while self.extend()? {}
            self.record.end = self.next;
        }
        Ok(found)
    }

    /// Makes the next line part of the current record, if there is one.
    #[inline]
    pub fn extend(&mut self) -> Result<bool> {
        let mut searched = 0;
        loop {
            let rest = &self.buffer[self.next..];
            let (length, ending) = match self.find_line_end(&rest[searched..]) {
                Some((at, ending)) => (searched + at, ending),
                None if self.exhausted && rest.is_empty() => return Ok(false),
                None if self.exhausted => (rest.len(), 0),
                None => {
                    searched = rest.len().saturating_sub(self.layout.line_end().len());
                    self.refill()?;
                    continue;
                }
            };
            self.record.end = self.next + length;
            self.next += length + ending;
            return Ok(true);
        }
    }

    /// The position and the length of the first line ending.
    #[inline]
    fn find_line_end(&self, bytes: &[u8]) -> Option<(usize, usize)> {
        if let Some(separator) = &self.layout.separator {
            return Some((memchr::memmem::find(bytes, separator)?, separator.len()));
        }
        let at = memchr::memchr2(b'\n', b'\r', bytes)?;
        match bytes[at..] {
            [b'\r', b'\n', ..] => Some((at, 2)),
            [b'\r'] if !self.exhausted => None,
            _ => Some((at, 1)),
        }
    }

    /// Forgets what lies before the current record, and reads more.
    fn refill(&mut self) -> Result<()> {
        let done = self.record.start;
        self.buffer.drain(..done);
        (self.base, self.next, self.record) =
            (self.base + done as u64, self.next - done, 0..self.record.len());
        let most = most_bytes(&self.file);
        if self.buffer.len() > most {
            return Err(read_error(
                &self.file,
                format!("a record is longer than the limit of {most} bytes."),
            ));
        }
        self.buffer.reserve(CHUNK_BYTES as usize);
        let read = self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.buffer);
        self.exhausted = read.map_err(|error| read_error(&self.file, error))? < CHUNK_BYTES as usize;
        Ok(())
    }

    /// The offset in the file of the next line.
    pub fn position(&self) -> u64 {
        self.base + self.next as u64
    }

    /// The current record, without its last line ending.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.record.clone()]
    }

    /// The current record, which must be UTF-8.
    #[inline]
    pub fn text(&self) -> Result<&str> {
        str::from_utf8(self.bytes()).map_err(|error| {
            let remedy =
                "Name the file's encoding, as in OPTIONS (encoding 'ISO-8859-1') or (encoding 'UTF-16').";
            self.error_at(error.valid_up_to(), format!("the text is not UTF-8. {remedy}"))
        })
    }

    /// An error about the current record.
    pub fn error(&self, problem: impl Display) -> Error {
        self.error_at(0, problem)
    }

    /// An error about the byte at `offset` in the current record.
    #[cold]
    pub fn error_at(&self, offset: usize, problem: impl Display) -> Error {
        // A split does not know how many lines came before it, so they are counted only now.
        let offset = self.base + (self.record.start + offset) as u64;
        let mut line = 0;
        if let Ok(mut lines) = Lines::open(&self.file, &self.layout, 0..offset + 1) {
            while lines.advance() == Ok(true) {
                line += 1;
            }
        }
        read_error(&self.file, format!("line {line}: {problem}"))
    }
}
