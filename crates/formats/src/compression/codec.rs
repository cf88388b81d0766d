//! Hadoop's codecs, which compress a stream. A text file's extension names its codec.

use std::io::{self, Read, Write};

use bzip2::read::MultiBzDecoder;
use bzip2::write::BzEncoder;
use catalyst_storage::DataFile;
use catalyst_types::{Error, Result};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use flate2::write::{GzEncoder, ZlibEncoder};

use super::framing::{FrameReader, write_frames};
use super::{Algorithm, unknown_codec};

const PACKAGE: &str = "org.apache.hadoop.io.compress.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Codec {
    None,
    Gzip,
    Bzip2,
    Deflate,
    Snappy,
    Lz4,
    Zstd,
}

impl Codec {
    /// The codec with a short name such as `gzip`, or with the name of a Hadoop class.
    pub fn named(name: &str) -> Result<Codec> {
        let lower = name.trim().to_lowercase();
        let class = lower.strip_prefix(PACKAGE).and_then(|rest| rest.strip_suffix("codec"));
        Ok(match class.unwrap_or(&lower) {
            "none" | "uncompressed" => Codec::None,
            "gzip" => Codec::Gzip,
            "bzip2" => Codec::Bzip2,
            "deflate" | "default" => Codec::Deflate,
            "snappy" => Codec::Snappy,
            "lz4" => Codec::Lz4,
            "zstd" | "zstandard" => Codec::Zstd,
            _ => return Err(unknown_codec(name, "none, gzip, bzip2, deflate, snappy, lz4 or zstd")),
        })
    }

    pub fn of_file(file: &DataFile) -> Result<Codec> {
        Ok(match file.location.extension() {
            Some("gz" | "gzip") => Codec::Gzip,
            Some("bz2") => Codec::Bzip2,
            Some("deflate") => Codec::Deflate,
            Some("snappy") => Codec::Snappy,
            Some("lz4") => Codec::Lz4,
            Some("zst" | "zstd") => Codec::Zstd,
            Some("lzo" | "lzo_deflate" | "xz" | "zip") => {
                return Err(Error::not_implemented(format!("the compression of {}", file.location)));
            }
            _ => Codec::None,
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Codec::None => "",
            Codec::Gzip => ".gz",
            Codec::Bzip2 => ".bz2",
            Codec::Deflate => ".deflate",
            Codec::Snappy => ".snappy",
            Codec::Lz4 => ".lz4",
            Codec::Zstd => ".zst",
        }
    }

    /// The name of Hadoop's class for it.
    pub fn class(self) -> Option<String> {
        let name = match self {
            Codec::None => return None,
            Codec::Gzip => "Gzip",
            Codec::Bzip2 => "BZip2",
            Codec::Deflate => "Default",
            Codec::Snappy => "Snappy",
            Codec::Lz4 => "Lz4",
            Codec::Zstd => "ZStandard",
        };
        Some(format!("{PACKAGE}{name}Codec"))
    }

    pub fn decompress<'a>(self, source: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
        Ok(match self {
            Codec::None => Box::new(source),
            Codec::Gzip => Box::new(MultiGzDecoder::new(source)),
            Codec::Bzip2 => Box::new(MultiBzDecoder::new(source)),
            Codec::Deflate => Box::new(ZlibDecoder::new(source)),
            Codec::Snappy => Box::new(FrameReader::new(source, Algorithm::Snappy)),
            Codec::Lz4 => Box::new(FrameReader::new(source, Algorithm::Lz4)),
            Codec::Zstd => Box::new(zstd::Decoder::new(source)?),
        })
    }

    pub fn compress<W: Write>(self, out: W) -> io::Result<Sink<W>> {
        Ok(match self {
            Codec::None => Sink::Plain(out),
            Codec::Gzip => Sink::Gzip(GzEncoder::new(out, Default::default())),
            Codec::Bzip2 => Sink::Bzip2(BzEncoder::new(out, Default::default())),
            Codec::Deflate => Sink::Deflate(ZlibEncoder::new(out, Default::default())),
            Codec::Snappy => Sink::Frames(out, Algorithm::Snappy),
            Codec::Lz4 => Sink::Frames(out, Algorithm::Lz4),
            Codec::Zstd => {
                let mut encoder = zstd::Encoder::new(out, 0)?;
                encoder.include_checksum(true)?;
                Sink::Zstd(encoder)
            }
        })
    }
}

/// A writer behind its compressor.
pub(crate) enum Sink<W: Write> {
    Plain(W),
    Gzip(GzEncoder<W>),
    Bzip2(BzEncoder<W>),
    Deflate(ZlibEncoder<W>),
    Frames(W, Algorithm),
    Zstd(zstd::Encoder<'static, W>),
}

impl<W: Write> Sink<W> {
    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Sink::Plain(out) => out.write_all(bytes),
            Sink::Gzip(encoder) => encoder.write_all(bytes),
            Sink::Bzip2(encoder) => encoder.write_all(bytes),
            Sink::Deflate(encoder) => encoder.write_all(bytes),
            Sink::Frames(out, algorithm) => write_frames(out, *algorithm, bytes),
            Sink::Zstd(encoder) => encoder.write_all(bytes),
        }
    }

    pub fn finish(self) -> io::Result<W> {
        match self {
            Sink::Plain(out) | Sink::Frames(out, _) => Ok(out),
            Sink::Gzip(encoder) => encoder.finish(),
            Sink::Bzip2(encoder) => encoder.finish(),
            Sink::Deflate(encoder) => encoder.finish(),
            Sink::Zstd(encoder) => encoder.finish(),
        }
    }
}
