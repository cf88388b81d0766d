//! Hadoop's SequenceFile: pairs of a key and a value. Hive ignores the key, and the value is a row's text.
//!
//! The header names the classes of both, and a codec. That compresses either each value, or *blocks* of many keys and
//! values. Now and then, and before each block, comes a length of -1 and the file's marker.

mod read;
mod write;

use std::io::{self, Read};

pub(super) use self::read::SequenceReader;
pub(super) use self::write::create;
use crate::damage::invalid;
use crate::input::read_array;

/// The letters, and the version that Hadoop has written since 2007.
const MAGIC: &[u8; 4] = b"SEQ\x06";
const BEFORE_MARKER: [u8; 4] = [0xff; 4];
const TEXT: &str = "org.apache.hadoop.io.Text";
const BYTES: &str = "org.apache.hadoop.io.BytesWritable";

/// Hadoop's own short form of a number: itself if it is below 128, or else a byte that says how many follow.
#[inline]
fn read_length(source: &mut impl Read) -> io::Result<u64> {
    match i8::from_le_bytes(read_array(source)?) {
        small @ 0.. => Ok(small as u64),
        first @ -120..=-113 => {
            (first..-112).try_fold(0, |high, _| read_array(source).map(|[byte]| high << 8 | u64::from(byte)))
        }
        _ => Err(invalid("a length is negative")),
    }
}

#[inline]
fn write_length(out: &mut Vec<u8>, length: usize) {
    if length < 128 {
        return out.push(length as u8);
    }
    let bytes = length.ilog2() as usize / 8 + 1;
    out.push((-112 - bytes as i8) as u8);
    out.extend_from_slice(&(length as u64).to_be_bytes()[8 - bytes..]);
}
