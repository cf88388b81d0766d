//! Writes the lines that a format's encoder makes.

use catalyst_storage::{OutputFile, Staging};
use catalyst_types::{BATCH_ROWS, Batch, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Layout;
use crate::FileWriter;
use crate::compression::Sink;
use crate::error::write_error;
use crate::format::create_part;

/// Small batches are gathered into writes of at least this size.
const WRITE_BYTES: usize = 128 << 10;

struct LineWriter<E> {
    sink: Sink<OutputFile>,
    encoding: &'static Encoding,
    buffer: Vec<u8>,
    encode: E,
}

impl Layout {
    /// Starts a file with `header`. `encode` appends the lines of a batch to a buffer.
    pub fn writer(
        &self,
        staging: &Staging,
        part: usize,
        extension: &str,
        header: &[u8],
        encode: impl FnMut(&Batch, &mut Vec<u8>) -> Result<()> + Send + 'static,
    ) -> Result<Box<dyn FileWriter>> {
        let file = create_part(staging, part, &[extension, self.codec.extension()].concat())?;
        let sink = self.codec.compress(file).map_err(write_error)?;
        let buffer = [if self.has_mark { "\u{feff}".as_bytes() } else { b"" }, header].concat();
        Ok(Box::new(LineWriter { sink, encoding: self.encoding, buffer, encode }))
    }
}

impl<E> LineWriter<E> {
    fn flush(&mut self) -> Result<()> {
        if self.encoding != UTF_8 {
            self.buffer = encoded(str::from_utf8(&self.buffer).map_err(write_error)?, self.encoding)?;
        }
        self.sink.write_all(&self.buffer).map_err(write_error)?;
        self.buffer.clear();
        Ok(())
    }
}

/// A character that the encoding lacks is an error, where Spark writes `?`.
fn encoded(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>> {
    if encoding == UTF_16BE || encoding == UTF_16LE {
        let bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        return Ok(text.encode_utf16().flat_map(bytes).collect());
    }
    match encoding.encode(text) {
        (bytes, _, false) => Ok(bytes.into_owned()),
        _ => {
            Err(write_error(format!("a value has a character that {} lacks. Write UTF-8.", encoding.name())))
        }
    }
}

impl<E: FnMut(&Batch, &mut Vec<u8>) -> Result<()> + Send> FileWriter for LineWriter<E> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        for start in (0..batch.rows).step_by(BATCH_ROWS) {
            (self.encode)(&batch.slice(start, BATCH_ROWS.min(batch.rows - start)), &mut self.buffer)?;
            if self.buffer.len() >= WRITE_BYTES {
                self.flush()?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.flush()?;
        self.sink.finish().map(drop).map_err(write_error)
    }
}
