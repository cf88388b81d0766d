//! Compresses one block of bytes. A few bytes can stand for gigabytes, so whoever decompresses names a limit.

use std::io::{self, Read};

use crate::damage::invalid;

/// No LZ4 block grows more than this many times.
const LZ4_RATIO: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Algorithm {
    /// With neither zlib's header nor gzip's.
    Deflate,
    Bzip2,
    Snappy,
    Lz4,
    Zstd,
}

impl Algorithm {
    pub fn compress(self, plain: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Algorithm::Deflate => {
                read_at_most(flate2::bufread::DeflateEncoder::new(plain, Default::default()), usize::MAX)
            }
            Algorithm::Bzip2 => {
                read_at_most(bzip2::bufread::BzEncoder::new(plain, Default::default()), usize::MAX)
            }
            Algorithm::Snappy => Ok(snap::raw::Encoder::new().compress_vec(plain)?),
            Algorithm::Lz4 => Ok(lz4_flex::block::compress(plain)),
            Algorithm::Zstd => zstd::bulk::compress(plain, 1),
        }
    }

    /// Fails rather than give more than `most` bytes.
    pub fn decompress(self, packed: &[u8], most: usize) -> io::Result<Vec<u8>> {
        match self {
            Algorithm::Deflate => read_at_most(flate2::bufread::DeflateDecoder::new(packed), most),
            Algorithm::Bzip2 => read_at_most(bzip2::bufread::BzDecoder::new(packed), most),
            Algorithm::Snappy if snap::raw::decompress_len(packed).map_err(invalid)? > most => {
                Err(too_large(most))
            }
            Algorithm::Snappy => snap::raw::Decoder::new().decompress_vec(packed).map_err(invalid),
            Algorithm::Lz4 => {
                lz4_flex::block::decompress(packed, most.min(packed.len() * LZ4_RATIO)).map_err(invalid)
            }
            Algorithm::Zstd => read_at_most(zstd::Decoder::with_buffer(packed)?, most),
        }
    }
}

/// All that `source` has, unless that is more than `most` bytes.
pub(crate) fn read_at_most(source: impl Read, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take((most as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() > most { Err(too_large(most)) } else { Ok(bytes) }
}

fn too_large(most: usize) -> io::Error {
    invalid(format!("a block decompresses to more than the limit of {most} bytes"))
}
