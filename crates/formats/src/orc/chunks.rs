//! ORC compresses each stream, and each footer, in chunks. Three bytes before a chunk give its length, and say
//! whether it was left as it is.

use std::io;

use catalyst_types::{Error, Result};
use orc_rust::proto::{CompressionKind, PostScript};

use crate::compression::{Algorithm, unknown_codec};
use crate::damage::invalid;
use crate::input::{read_array, take};

const USUAL_BYTES: usize = 256 << 10;
/// A header has 23 bits for the length.
const MOST_BYTES: usize = 1 << 23;

/// Each compression, with its name in options and in the names of files.
const KINDS: [(CompressionKind, Algorithm, &str); 4] = [
    (CompressionKind::Zlib, Algorithm::Deflate, "zlib"),
    (CompressionKind::Snappy, Algorithm::Snappy, "snappy"),
    (CompressionKind::Lz4, Algorithm::Lz4, "lz4"),
    (CompressionKind::Zstd, Algorithm::Zstd, "zstd"),
];

/// How one file is compressed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chunks {
    /// A row of [`KINDS`]. With none, there are no chunks or headers either.
    compression: Option<(CompressionKind, Algorithm, &'static str)>,
    /// The most that a chunk holds before compression.
    plain_bytes: usize,
}

impl Chunks {
    pub fn named(name: &str) -> Result<Chunks> {
        let lower = name.to_lowercase();
        let compression = KINDS.into_iter().find(|(.., known)| *known == lower);
        match lower.as_str() {
            "lzo" | "brotli" => Err(Error::not_implemented(format!("ORC compressed with {name}"))),
            other if compression.is_none() && other != "none" && other != "uncompressed" => {
                Err(unknown_codec(name, "none, zlib, snappy, lz4 or zstd"))
            }
            _ => Ok(Chunks { compression, plain_bytes: USUAL_BYTES }),
        }
    }

    /// `None` if the file's compression is not built.
    pub fn of_file(postscript: &PostScript) -> Option<Chunks> {
        let compression = match postscript.compression.unwrap_or(0) {
            0 => None,
            number => Some(KINDS.into_iter().find(|(kind, ..)| *kind as i32 == number)?),
        };
        let stated = postscript.compression_block_size.map_or(USUAL_BYTES, |bytes| bytes as usize);
        Some(Chunks { compression, plain_bytes: stated.clamp(1, MOST_BYTES) })
    }

    /// What a file's last bytes say about it.
    pub fn postscript(self) -> PostScript {
        PostScript {
            compression: Some(self.compression.map_or(CompressionKind::None, |(kind, ..)| kind).into()),
            compression_block_size: Some(self.plain_bytes as u64),
            ..PostScript::default()
        }
    }

    pub fn extension(self) -> String {
        self.compression.map_or(".orc".into(), |(.., name)| format!(".{name}.orc"))
    }

    pub fn compress(self, plain: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        let Some((_, algorithm, _)) = self.compression else {
            out.extend_from_slice(plain);
            return Ok(());
        };
        for plain in plain.chunks(self.plain_bytes.min(USUAL_BYTES)) {
            let packed = algorithm.compress(plain)?;
            let is_plain = packed.len() >= plain.len();
            let chunk = if is_plain { plain } else { &packed };
            out.extend_from_slice(&(chunk.len() << 1 | usize::from(is_plain)).to_le_bytes()[..3]);
            out.extend_from_slice(chunk);
        }
        Ok(())
    }

    /// Hands `visit` the plain bytes of each chunk.
    pub fn for_each(
        self,
        mut packed: &[u8],
        mut visit: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some((_, algorithm, _)) = self.compression else { return visit(packed) };
        while !packed.is_empty() {
            let [low, middle, high] = read_array(&mut packed)?;
            let chunk = take(&mut packed, (u32::from_le_bytes([low, middle, high, 0]) >> 1).into())?;
            if low & 1 == 1 { visit(chunk)? } else { visit(&algorithm.decompress(chunk, self.plain_bytes)?)? }
        }
        Ok(())
    }

    /// Fails rather than give more than `most` bytes.
    pub fn decompress(self, packed: &[u8], most: usize) -> io::Result<Vec<u8>> {
        let mut plain = Vec::new();
        self.for_each(packed, |chunk| {
            if plain.len() + chunk.len() > most {
                return Err(invalid(format!("a stream decompresses to more than the limit of {most} bytes")));
            }
            plain.extend_from_slice(chunk);
            Ok(())
        })?;
        Ok(plain)
    }
}
