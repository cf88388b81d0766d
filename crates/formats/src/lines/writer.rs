//! Writes the lines that a format's encoder makes.

use catalyst_storage::{OutputFile, Staging};
use catalyst_types::{BATCH_ROWS, Batch, Error, Result};
use encoding_rs::UTF_8;

use super::Layout;
use crate::FileWriter;
use crate::compression::Sink;
use crate::error::write_error;
use crate::format::create_part;

/// Small batches are gathered into writes of at least this size.
const WRITE_BYTES: usize = 128 << 10;

struct LineWriter<E> {
    sink: Sink<OutputFile>,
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
        if self.encoding != UTF_8 {
            return Err(Error::not_implemented("writing text in another encoding than UTF-8"));
        }
        let file = create_part(staging, part, &[extension, self.codec.extension()].concat())?;
        let sink = self.codec.compress(file).map_err(write_error)?;
        Ok(Box::new(LineWriter { sink, buffer: header.to_vec(), encode }))
    }
}

impl<E: FnMut(&Batch, &mut Vec<u8>) -> Result<()> + Send> FileWriter for LineWriter<E> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        for start in (0..batch.rows).step_by(BATCH_ROWS) {
            (self.encode)(&batch.slice(start, BATCH_ROWS.min(batch.rows - start)), &mut self.buffer)?;
            if self.buffer.len() >= WRITE_BYTES {
                self.sink.write_all(&self.buffer).map_err(write_error)?;
                self.buffer.clear();
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.sink.write_all(&self.buffer).map_err(write_error)?;
        self.sink.finish().map(drop).map_err(write_error)
    }
}
