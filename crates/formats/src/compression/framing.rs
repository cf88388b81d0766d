//! Hadoop's way of making a stream of Snappy or LZ4 blocks. It is not that of the `snzip` or `lz4` commands.
//!
//! A frame is its plain length, and then compressed blocks, each after its own length, until they add up to that.

use std::io::{self, BufRead, BufReader, Cursor, Read, Write};

use super::Algorithm;
use crate::damage::invalid;
use crate::input::read_array;

/// Hadoop's readers have room for 256 KB, compressed or not.
const FRAME_BYTES: usize = 128 << 10;
/// Far more than any writer's buffer.
const MOST_BLOCK_BYTES: usize = 64 << 20;

pub(super) struct FrameReader<R> {
    source: BufReader<R>,
    algorithm: Algorithm,
    block: Cursor<Vec<u8>>,
    /// How many plain bytes of the frame come after `block`.
    owed: usize,
}

impl<R: Read> FrameReader<R> {
    pub fn new(source: R, algorithm: Algorithm) -> FrameReader<R> {
        FrameReader { source: BufReader::new(source), algorithm, block: Cursor::default(), owed: 0 }
    }

    fn length(&mut self) -> io::Result<usize> {
        Ok(u32::from_be_bytes(read_array(&mut self.source)?) as usize)
    }

    fn next_block(&mut self) -> io::Result<()> {
        let length = self.length()?;
        if length > MOST_BLOCK_BYTES {
            return Err(invalid("the blocks are not framed as Hadoop frames them"));
        }
        let mut packed = vec![0; length];
        self.source.read_exact(&mut packed)?;
        let plain = self.algorithm.decompress(&packed, self.owed.min(MOST_BLOCK_BYTES))?;
        self.owed -= plain.len();
        self.block = Cursor::new(plain);
        Ok(())
    }
}

impl<R: Read> Read for FrameReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.fill_buf()?.is_empty() {
            if self.owed > 0 {
                self.next_block()?;
            } else if self.source.fill_buf()?.is_empty() {
                break;
            } else {
                self.owed = self.length()?;
            }
        }
        self.block.read(buffer)
    }
}

pub(super) fn write_frames(out: &mut impl Write, algorithm: Algorithm, bytes: &[u8]) -> io::Result<()> {
    bytes.chunks(FRAME_BYTES).try_for_each(|plain| {
        let packed = algorithm.compress(plain)?;
        let lengths = [plain.len(), packed.len()].map(|length| (length as u32).to_be_bytes());
        out.write_all(&[lengths.as_flattened(), &packed].concat())
    })
}
