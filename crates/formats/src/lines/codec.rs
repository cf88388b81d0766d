//! Compression of whole text files. A file's extension names its codec.

use std::io::{self, Read, Write};

use bzip2::read::MultiBzDecoder;
use bzip2::write::BzEncoder;
use catalyst_storage::{DataFile, InputFile, OutputFile};
use catalyst_types::{Error, Result, bail};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use flate2::write::{GzEncoder, ZlibEncoder};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Codec {
    None,
    Gzip,
    Bzip2,
    Deflate,
}

impl Codec {
    /// The codec with a short name such as `gzip`, or with the name of a Hadoop class.
    pub fn named(name: &str) -> Result<Codec> {
        let lower = name.trim().to_lowercase();
        let class =
            lower.strip_prefix("org.apache.hadoop.io.compress.").and_then(|rest| rest.strip_suffix("codec"));
        Ok(match class.unwrap_or(&lower) {
            "none" | "uncompressed" => Codec::None,
            "gzip" => Codec::Gzip,
            "bzip2" => Codec::Bzip2,
            "deflate" | "default" => Codec::Deflate,
            "snappy" | "lz4" | "zstd" | "zstandard" => {
                return Err(Error::not_implemented(format!("text compressed with {name}")));
            }
            _ => bail!(
                "CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION",
                "There is no codec called {name}. Use none, gzip, bzip2 or deflate."
            ),
        })
    }

    pub(super) fn of_file(file: &DataFile) -> Result<Codec> {
        Ok(match file.location.extension() {
            Some("gz" | "gzip") => Codec::Gzip,
            Some("bz2") => Codec::Bzip2,
            Some("deflate") => Codec::Deflate,
            Some("snappy" | "lz4" | "zst" | "zstd") => {
                return Err(Error::not_implemented(format!("the compression of {}", file.location)));
            }
            _ => Codec::None,
        })
    }

    pub(super) fn extension(self) -> &'static str {
        match self {
            Codec::None => "",
            Codec::Gzip => ".gz",
            Codec::Bzip2 => ".bz2",
            Codec::Deflate => ".deflate",
        }
    }

    pub(super) fn decompress(self, file: InputFile) -> Box<dyn Read + Send> {
        match self {
            Codec::None => Box::new(file),
            Codec::Gzip => Box::new(MultiGzDecoder::new(file)),
            Codec::Bzip2 => Box::new(MultiBzDecoder::new(file)),
            Codec::Deflate => Box::new(ZlibDecoder::new(file)),
        }
    }

    pub(super) fn compress(self, file: OutputFile) -> Sink {
        match self {
            Codec::None => Sink::Plain(file),
            Codec::Gzip => Sink::Gzip(GzEncoder::new(file, Default::default())),
            Codec::Bzip2 => Sink::Bzip2(BzEncoder::new(file, Default::default())),
            Codec::Deflate => Sink::Deflate(ZlibEncoder::new(file, Default::default())),
        }
    }
}

/// A file behind its compressor.
pub(super) enum Sink {
    Plain(OutputFile),
    Gzip(GzEncoder<OutputFile>),
    Bzip2(BzEncoder<OutputFile>),
    Deflate(ZlibEncoder<OutputFile>),
}

impl Sink {
    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Sink::Plain(file) => file.write_all(bytes),
            Sink::Gzip(encoder) => encoder.write_all(bytes),
            Sink::Bzip2(encoder) => encoder.write_all(bytes),
            Sink::Deflate(encoder) => encoder.write_all(bytes),
        }
    }

    pub fn finish(self) -> io::Result<OutputFile> {
        match self {
            Sink::Plain(file) => Ok(file),
            Sink::Gzip(encoder) => encoder.finish(),
            Sink::Bzip2(encoder) => encoder.finish(),
            Sink::Deflate(encoder) => encoder.finish(),
        }
    }
}
