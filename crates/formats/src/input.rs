//! Reads the parts of a binary file. A length that the file states is checked before any memory is set aside for it.

use std::io::{self, BufReader, Read};
use std::ops::Range;

use catalyst_storage::{DataFile, InputFile};
use catalyst_types::Result;

use crate::damage::invalid;

const BUFFER_BYTES: usize = 64 << 10;

/// A position in a file.
pub(crate) struct Input {
    reader: BufReader<InputFile>,
    position: u64,
    size: u64,
}

impl Input {
    pub fn open(file: &DataFile) -> Result<Input> {
        let input = InputFile::open(&file.location)?;
        Ok(Input { reader: BufReader::with_capacity(BUFFER_BYTES, input), position: 0, size: file.size })
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.size
    }

    /// The next `length` bytes.
    pub fn next_bytes(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = room_for(self.size, self.position, length)?;
        self.read_exact(&mut bytes).and(Ok(bytes))
    }

    /// Bytes from anywhere. The position stays.
    pub fn bytes_at(&self, start: u64, length: u64) -> io::Result<Vec<u8>> {
        bytes_at(self.reader.get_ref(), self.size, start, length)
    }

    /// Moves to the first `marker` that starts within `range`, or else to the end of the file.
    pub fn skip_to(&mut self, marker: &[u8], range: Range<u64>) -> io::Result<()> {
        self.position = self.size;
        for start in range.clone().step_by(BUFFER_BYTES) {
            let end = range.end.min(start + BUFFER_BYTES as u64) + marker.len() as u64 - 1;
            let stretch = self.bytes_at(start, end.min(self.size) - start)?;
            if let Some(at) = memchr::memmem::find(&stretch, marker) {
                self.position = start + at as u64;
                break;
            }
        }
        self.reader = BufReader::with_capacity(BUFFER_BYTES, self.reader.get_ref().at(self.position));
        Ok(())
    }
}

impl Read for Input {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|count| self.position += *count as u64)
    }
}

/// Bytes from anywhere in a file of some `size`.
pub(crate) fn bytes_at(file: &InputFile, size: u64, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = room_for(size, start, length)?;
    file.at(start).read_exact(&mut bytes).and(Ok(bytes))
}

fn room_for(size: u64, start: u64, length: u64) -> io::Result<Vec<u8>> {
    if length > size.saturating_sub(start) {
        return Err(invalid(format!("{length} bytes at {start} lie past the end")));
    }
    Ok(vec![0; length as usize])
}

/// The next `N` bytes.
#[inline]
pub(crate) fn read_array<const N: usize>(source: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => cut_short(),
        _ => error,
    })?;
    Ok(bytes)
}

/// Takes `length` bytes off the front of `bytes`.
#[inline]
pub(crate) fn take<'a>(bytes: &mut &'a [u8], length: u64) -> io::Result<&'a [u8]> {
    bytes.split_off(..length as usize).ok_or_else(cut_short)
}

fn cut_short() -> io::Error {
    invalid("it ends too soon")
}
