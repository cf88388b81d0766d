//! An Avro file is a header of properties, and then blocks of rows. Sixteen random bytes, the *marker*, follow the
//! header and each block, so a reader can find a block from anywhere.

use std::collections::HashMap;
use std::io::{self, Read};

use catalyst_types::{Error, Result};

use crate::Split;
use crate::compression::{Algorithm, unknown_codec};
use crate::damage::{decoding, invalid};
use crate::input::{Input, read_array};
use crate::limits::most_bytes;
use crate::marker::Marker;
use crate::varint::{read_signed, write_signed};

const MAGIC: &[u8; 4] = b"Obj\x01";

/// A compression, with its name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Codec(Option<Algorithm>, &'static str);

impl Codec {
    pub fn named(name: &str) -> Result<Codec> {
        Ok(match name.to_lowercase().as_str() {
            "null" | "none" | "uncompressed" => Codec(None, "null"),
            "deflate" => Codec(Some(Algorithm::Deflate), "deflate"),
            "snappy" => Codec(Some(Algorithm::Snappy), "snappy"),
            "bzip2" => Codec(Some(Algorithm::Bzip2), "bzip2"),
            "zstandard" | "zstd" => Codec(Some(Algorithm::Zstd), "zstandard"),
            "xz" => return Err(Error::not_implemented("Avro compressed with xz")),
            _ => return Err(unknown_codec(name, "uncompressed, deflate, snappy, bzip2 or zstandard")),
        })
    }

    pub fn extension(self) -> String {
        self.0.map_or(".avro".into(), |_| format!(".{}.avro", self.1))
    }

    /// A Snappy block is followed by a checksum of its plain bytes.
    fn compress(self, plain: &[u8]) -> io::Result<Vec<u8>> {
        let mut packed = self.0.map_or_else(|| Ok(plain.to_vec()), |algorithm| algorithm.compress(plain))?;
        if self.0 == Some(Algorithm::Snappy) {
            packed.extend(crc32fast::hash(plain).to_be_bytes());
        }
        Ok(packed)
    }

    fn decompress(self, packed: Vec<u8>, most: usize) -> io::Result<Vec<u8>> {
        match (self.0, packed.split_last_chunk()) {
            (None, _) => Ok(packed),
            (Some(Algorithm::Snappy), Some((packed, checksum))) => {
                let plain = Algorithm::Snappy.decompress(packed, most)?;
                let is_whole = crc32fast::hash(&plain) == u32::from_be_bytes(*checksum);
                if is_whole { Ok(plain) } else { Err(invalid("a block fails its checksum")) }
            }
            (Some(algorithm), _) => algorithm.decompress(&packed, most),
        }
    }
}

pub(super) struct Header {
    properties: HashMap<String, String>,
    marker: Marker,
}

impl Header {
    pub fn new<'a>(codec: Codec, properties: impl IntoIterator<Item = (&'a str, String)>) -> Header {
        let properties = properties.into_iter().chain([("avro.codec", codec.1.into())]);
        Header {
            properties: properties.map(|(key, value)| (key.into(), value)).collect(),
            marker: Marker::random(),
        }
    }

    pub fn read(input: &mut Input) -> io::Result<Header> {
        if read_array(input)? != *MAGIC {
            return Err(invalid("it does not start as such a file does"));
        }
        let text = |input: &mut Input| {
            let length = read_length(input)?;
            input.next_bytes(length).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let mut properties = HashMap::new();
        while let count @ 1.. = read_count(input)? {
            for _ in 0..count {
                properties.insert(text(input)?, text(input)?);
            }
        }
        Ok(Header { properties, marker: Marker(read_array(input)?) })
    }

    pub fn property(&self, key: &str) -> Option<&str> {
        self.properties.get(key).map(String::as_str)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        write_signed(&mut out, self.properties.len() as i64);
        for text in self.properties.iter().flat_map(|(key, value)| [key, value]) {
            write_bytes(&mut out, text.as_bytes());
        }
        out.push(0);
        out.extend(self.marker.0);
        out
    }

    /// A whole block, from the plain bytes of its rows.
    pub fn block(&self, codec: Codec, rows: usize, plain: &[u8]) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        write_signed(&mut out, rows as i64);
        write_bytes(&mut out, &codec.compress(plain)?);
        out.extend(self.marker.0);
        Ok(out)
    }
}

/// The blocks that follow the markers that start in a split.
pub(super) struct Blocks {
    input: Input,
    marker: Marker,
    codec: Codec,
    end: u64,
    most_bytes: usize,
}

impl Blocks {
    pub fn open(mut input: Input, header: &Header, split: &Split) -> Result<Blocks> {
        let (file, marker) = (&split.file, header.marker);
        let codec = Codec::named(header.property("avro.codec").unwrap_or("null"))
            .map_err(|error| error.context(&file.location))?;
        let first_marker = input.position() - Marker::BYTES;
        decoding("Avro", file, || {
            input.skip_to(&marker.0, first_marker.max(split.range.start)..split.range.end)
        })?;
        Ok(Blocks { input, marker, codec, end: split.range.end, most_bytes: most_bytes(file) })
    }

    /// How many rows the next block has, and their bytes.
    pub fn next(&mut self) -> io::Result<Option<(u64, Vec<u8>)>> {
        if self.input.position() >= self.end {
            return Ok(None);
        }
        self.marker.expect(&mut self.input)?;
        if self.input.is_at_end() {
            return Ok(None);
        }
        let rows = read_length(&mut self.input)?;
        let length = read_length(&mut self.input)?;
        let packed = self.input.next_bytes(length)?;
        // The marker after it may belong to the next split, which would not miss it.
        self.marker.expect(&mut &*self.input.bytes_at(self.input.position(), Marker::BYTES)?)?;
        Ok(Some((rows, self.codec.decompress(packed, self.most_bytes)?)))
    }
}

#[inline]
pub(super) fn read_length(source: &mut impl Read) -> io::Result<u64> {
    read_signed(source)?.try_into().map_err(|_| invalid("a length is negative"))
}

/// How many items come next in an array or a map, which ends with 0. A negative count is followed by their size.
pub(super) fn read_count(source: &mut impl Read) -> io::Result<u64> {
    let count = read_signed(source)?;
    if count < 0 {
        read_length(source)?;
    }
    Ok(count.unsigned_abs())
}

#[inline]
pub(super) fn write_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    write_signed(out, bytes.len() as i64);
    out.extend_from_slice(bytes);
}
