//! Writes a SequenceFile with empty keys, as Hive does. If it is compressed, that is by the block.

use std::io::{self, Write};

use catalyst_records::Column;
use catalyst_storage::{OutputFile, Staging};
use catalyst_types::{Batch, Result, Schema};

use super::{BEFORE_MARKER, BYTES, MAGIC, TEXT, write_length};
use crate::FileWriter;
use crate::compression::Codec;
use crate::error::write_error;
use crate::format::create_part;
use crate::marker::Marker;

/// About how many bytes of values come between two markers.
const BLOCK_BYTES: usize = 256 << 10;
/// A key is no bytes, after a length that says so.
const KEY: [u8; 4] = [0; 4];

struct SequenceWriter<E> {
    file: OutputFile,
    schema: Schema,
    codec: Codec,
    marker: Marker,
    encode: E,
    /// The values since the last marker, each after its length.
    values: Vec<u8>,
    /// How many bytes each of them takes there.
    sizes: Vec<usize>,
}

/// Starts a file. `encode` appends the text of one row to a buffer.
pub(crate) fn create(
    staging: &Staging,
    part: usize,
    schema: &Schema,
    codec: Codec,
    encode: impl FnMut(&[Column], usize, &mut Vec<u8>) -> Result<()> + Send + 'static,
) -> Result<Box<dyn FileWriter>> {
    let mut header = MAGIC.to_vec();
    let marker = Marker::random();
    let class = codec.class();
    // The classes of keys and of values, and whether they are compressed, and by the block.
    write_sized(&mut header, BYTES.as_bytes());
    write_sized(&mut header, TEXT.as_bytes());
    header.extend([u8::from(class.is_some()); 2]);
    if let Some(class) = class {
        write_sized(&mut header, class.as_bytes());
    }
    // There are no properties.
    header.extend(0u32.to_be_bytes());
    header.extend(marker.0);
    let mut file = create_part(staging, part, "")?;
    file.write_all(&header).map_err(write_error)?;
    let (schema, values, sizes) = (schema.clone(), Vec::new(), Vec::new());
    Ok(Box::new(SequenceWriter { file, schema, codec, marker, encode, values, sizes }))
}

fn write_sized(out: &mut Vec<u8>, bytes: &[u8]) {
    write_length(out, bytes.len());
    out.extend_from_slice(bytes);
}

impl<E: FnMut(&[Column], usize, &mut Vec<u8>) -> Result<()> + Send> FileWriter for SequenceWriter<E> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let (schema, mut text) = (self.schema.clone(), Vec::new());
        let columns = Column::of_batch(batch, &schema);
        for row in 0..batch.rows {
            text.clear();
            (self.encode)(&columns, row, &mut text)?;
            let start = self.values.len();
            write_sized(&mut self.values, &text);
            self.sizes.push(self.values.len() - start);
            if self.values.len() >= BLOCK_BYTES {
                self.end_block().map_err(write_error)?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.sizes.is_empty() { Ok(()) } else { self.end_block().map_err(write_error) }
    }
}

impl<E> SequenceWriter<E> {
    fn end_block(&mut self) -> io::Result<()> {
        let values = std::mem::take(&mut self.values);
        let sizes = std::mem::take(&mut self.sizes);
        let mut out = [&BEFORE_MARKER[..], &self.marker.0].concat();
        if self.codec == Codec::None {
            let mut rest = &values[..];
            for size in sizes {
                out.extend(
                    [KEY.len() + size, KEY.len()].iter().flat_map(|length| (*length as u32).to_be_bytes()),
                );
                out.extend(KEY);
                out.extend_from_slice(rest.split_off(..size).unwrap_or_default());
            }
        } else {
            let mut value_sizes = Vec::new();
            sizes.iter().for_each(|size| write_length(&mut value_sizes, *size));
            write_length(&mut out, sizes.len());
            for plain in [vec![KEY.len() as u8; sizes.len()], KEY.repeat(sizes.len()), value_sizes, values] {
                let mut sink = self.codec.compress(Vec::new())?;
                sink.write_all(&plain)?;
                write_sized(&mut out, &sink.finish()?);
            }
        }
        self.file.write_all(&out)
    }
}
