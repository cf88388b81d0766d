//! Reads a file a line at a time, without copying the lines.

use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::Range;

use catalyst_storage::{DataFile, InputFile};
use catalyst_types::{Error, Result};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Layout;
use super::blocks::BLOCK_BYTES;
use crate::compression::Codec;
use crate::error::read_error;
use crate::limits::most_bytes;

const CHUNK_BYTES: u64 = 128 << 10;
const SMALLEST_CHUNK_BYTES: u64 = 4 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A cursor on the lines that start within a range of bytes. The last of them may end after the range.
pub(crate) struct Lines {
    file: DataFile,
    layout: Layout,
    source: Box<dyn Read + Send>,
    exhausted: bool,
    /// Only the first `filled` bytes are from the file.
    buffer: Vec<u8>,
    filled: usize,
    /// The offset in the file of the start of `buffer`.
    base: u64,
    /// Where in `buffer` the current record is. That is one line, unless it was extended.
    record: Range<usize>,
    /// Where in `buffer` the next line starts.
    next: usize,
    end: u64,
    /// How long the next block of lines should be.
    pub(super) block_bytes: usize,
}

impl Lines {
    pub(super) fn open(file: &DataFile, layout: &Layout, range: Range<u64>) -> Result<Lines> {
        // Only the byte before the range can tell whether a line starts with it.
        let base = range.start.saturating_sub(1);
        let input = InputFile::open(&file.location)?.at(base);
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
            filled: 0,
            block_bytes: BLOCK_BYTES,
            base,
            record: 0..0,
            next: 0,
            end,
        };
        lines.refill(0)?;
        if range.start > 0 {
            lines.extend()?;
        } else if lines.buffer[..lines.filled].starts_with(BYTE_ORDER_MARK) {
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
            let rest = &self.buffer[self.next..self.filled];
            let (length, ending) = match self.find_line_end(&rest[searched..]) {
                Some((at, ending)) => (searched + at, ending),
                None if self.exhausted && rest.is_empty() => return Ok(false),
                None if self.exhausted => (rest.len(), 0),
                None => {
                    searched = rest.len().saturating_sub(self.layout.line_end().len());
                    self.refill(0)?;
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

    /// Forgets what lies before the current record, and reads at least `wanted` more bytes if there are so many.
    fn refill(&mut self, wanted: usize) -> Result<()> {
        let done = self.record.start;
        if done > 0 {
            self.buffer.copy_within(done..self.filled, 0);
        }
        (self.base, self.next, self.record) =
            (self.base + done as u64, self.next - done, 0..self.record.len());
        self.filled -= done;
        let most = most_bytes(&self.file);
        if self.filled > most {
            return Err(read_error(
                &self.file,
                format!("a record is longer than the limit of {most} bytes."),
            ));
        }
        let goal =
            self.filled + wanted.max((self.file.size + 1).clamp(SMALLEST_CHUNK_BYTES, CHUNK_BYTES) as usize);
        self.buffer.resize(goal.max(self.buffer.len()), 0);
        while self.filled < goal && !self.exhausted {
            match self.source.read(&mut self.buffer[self.filled..goal]) {
                Ok(count) => (self.filled, self.exhausted) = (self.filled + count, count == 0),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(read_error(&self.file, error)),
            }
        }
        Ok(())
    }

    pub fn file(&self) -> &DataFile {
        &self.file
    }

    /// The whole lines that come next, about `bytes` of them, with their endings. The cursor stays.
    pub(super) fn next_lines(&mut self, bytes: usize) -> Result<&[u8]> {
        self.record = self.next..self.next;
        let bytes = self.end.saturating_sub(self.position()).min(bytes as u64) as usize;
        if bytes == 0 || self.layout.separator.is_some() {
            return Ok(&[]);
        }
        let wanted = bytes + SMALLEST_CHUNK_BYTES as usize;
        if self.filled - self.next < wanted && !self.exhausted {
            self.refill(wanted - (self.filled - self.next))?;
        }
        let rest = &self.buffer[self.next..self.filled];
        let last = bytes.min(rest.len()).saturating_sub(1);
        let length = match self.find_line_end(&rest[last..]) {
            Some((at, ending)) => last + at + ending,
            None => memchr::memrchr(b'\n', &rest[..last]).map_or(0, |at| at + 1),
        };
        Ok(&rest[..length])
    }

    /// Moves past some whole lines of those.
    pub(super) fn skip(&mut self, bytes: usize) {
        self.next += bytes;
    }

    /// Copies of the next `count` lines. The cursor stays.
    pub fn peek_lines(&mut self, count: usize) -> Result<Vec<String>> {
        let (mut lines, mut start) = (Vec::new(), 0);
        self.record = self.next..self.next;
        while lines.len() < count && self.extend()? {
            lines.push(String::from_utf8_lossy(&self.bytes()[start..]).into_owned());
            start = self.next - self.record.start;
        }
        self.next = self.record.start;
        Ok(lines)
    }

    /// The offset in the file of the current record.
    pub fn record_position(&self) -> u64 {
        self.base + self.record.start as u64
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
        self.error_at_position(self.record_position() + offset as u64, problem)
    }

    /// An error about the byte at `offset` in the file. A split does not know how many lines came before it, so they
    /// are counted only now.
    pub fn error_at_position(&self, offset: u64, problem: impl Display) -> Error {
        let mut line = 0;
        if let Ok(mut lines) = Lines::open(&self.file, &self.layout, 0..offset + 1) {
            while lines.advance() == Ok(true) {
                line += 1;
            }
        }
        read_error(&self.file, format!("line {line}: {problem}"))
    }
}
