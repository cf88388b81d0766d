//! Reads the values of a SequenceFile.

use std::io;
use std::ops::Range;

use catalyst_storage::DataFile;
use catalyst_types::{Error, Result};

use super::{BEFORE_MARKER, BYTES, MAGIC, TEXT, read_length};
use crate::Split;
use crate::compression::{Codec, read_at_most};
use crate::damage::{decoding, invalid};
use crate::error::read_error;
use crate::input::{Input, read_array, take};
use crate::limits::most_bytes;
use crate::marker::Marker;

const FORMAT: &str = "a SequenceFile";

struct Header {
    value_class: String,
    codec: String,
    has_blocks: bool,
    marker: Marker,
}

impl Header {
    fn read(input: &mut Input) -> io::Result<Header> {
        if read_array(input)? != *MAGIC {
            return Err(invalid("it does not start as one does"));
        }
        let text = |input: &mut Input| sized(input).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let (_key_class, value_class) = (text(input)?, text(input)?);
        let [is_compressed, has_blocks] = read_array(input)?.map(|flag| flag != 0);
        let codec = if is_compressed { text(input)? } else { "none".into() };
        let properties = u32::from_be_bytes(read_array(input)?);
        (0..u64::from(properties) * 2).try_for_each(|_| text(input).map(drop))?;
        Ok(Header { value_class, codec, has_blocks, marker: Marker(read_array(input)?) })
    }
}

/// Bytes that come after their length.
fn sized(input: &mut Input) -> io::Result<Vec<u8>> {
    let length = read_length(input)?;
    input.next_bytes(length)
}

/// A cursor on the values of a split: those from its first marker to the next split's. The first split starts at once.
pub(crate) struct SequenceReader {
    file: DataFile,
    input: Input,
    header: Header,
    codec: Codec,
    end: u64,
    /// Values, end to end, each after its length.
    values: Vec<u8>,
    current: Range<usize>,
}

impl SequenceReader {
    pub fn open(split: &Split) -> Result<SequenceReader> {
        let (file, Range { start, end }) = (split.file.clone(), split.range.clone());
        let mut input = Input::open(&file)?;
        let header = decoding(FORMAT, &file, || Header::read(&mut input))?;
        if ![TEXT, BYTES].contains(&&*header.value_class) {
            let class = header.value_class;
            return Err(Error::not_implemented(format!(
                "values of the class {class}, as in {}",
                file.location
            )));
        }
        let codec = Codec::named(&header.codec).map_err(|error| error.context(&file.location))?;
        if start > 0 {
            let marker = [&BEFORE_MARKER[..], &header.marker.0].concat();
            decoding(FORMAT, &file, || input.skip_to(&marker, start..end))?;
        }
        Ok(SequenceReader { file, input, header, codec, end, values: Vec::new(), current: 0..0 })
    }

    /// Moves to the next value, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        self.next_value().map_err(|error| self.error(format!("it is damaged ({error}).")))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.values[self.current.clone()]
    }

    pub fn file(&self) -> &DataFile {
        &self.file
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        read_error(&self.file, problem)
    }

    fn next_value(&mut self) -> io::Result<bool> {
        while self.current.end == self.values.len() {
            let Some(values) = self.next_values()? else { return Ok(false) };
            (self.values, self.current) = (values, 0..0);
        }
        let mut rest = &self.values[self.current.end..];
        let length = match self.header.value_class == TEXT {
            true => read_length(&mut rest)?,
            false => u32::from_be_bytes(read_array(&mut rest)?).into(),
        };
        let start = self.values.len() - rest.len();
        self.current = start..start + take(&mut rest, length)?.len();
        Ok(true)
    }

    /// The values of the next record or block. A lone marker has none.
    fn next_values(&mut self) -> io::Result<Option<Vec<u8>>> {
        if self.input.is_at_end() {
            return Ok(None);
        }
        let (is_past_end, input) = (self.input.position() >= self.end, &mut self.input);
        let packed = match read_array(input)? {
            BEFORE_MARKER => {
                self.header.marker.expect(input)?;
                if is_past_end {
                    return Ok(None);
                } else if !self.header.has_blocks || input.is_at_end() {
                    return Ok(Some(Vec::new()));
                }
                // A count, and then the keys' lengths, the keys, the values' lengths and the values.
                read_length(input)?;
                (0..3).try_for_each(|_| sized(input).map(drop))?;
                sized(input)?
            }
            _ if self.header.has_blocks => return Err(invalid("a block has no marker")),
            length => {
                let key_length = u32::from_be_bytes(read_array(input)?) as usize;
                let mut record = input.next_bytes(u32::from_be_bytes(length).into())?;
                if key_length >= record.len() {
                    return Err(invalid("a record has no value"));
                }
                record.drain(..key_length);
                record
            }
        };
        match self.codec {
            Codec::None => Ok(Some(packed)),
            codec => read_at_most(codec.decompress(&*packed)?, most_bytes(&self.file)).map(Some),
        }
    }
}
