//! How lines lie in a file, and how such a file is cut into splits.

use std::ops::Range;

use catalyst_records::Options;
use catalyst_storage::DataFile;
use catalyst_types::{Result, SqlConf};
use encoding_rs::{Encoding, UTF_8};

use super::Lines;
use crate::Split;
use crate::compression::Codec;
use crate::split::{cut, split_bytes};

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// What ends a line. Without one, `\n` is written, and `\n`, `\r\n` and `\r` are all read.
    pub(super) separator: Option<Vec<u8>>,
    /// For writing. A file that is read names its own.
    pub(super) codec: Codec,
    pub(super) encoding: &'static Encoding,
    /// Whether a file that is written starts with a byte order mark.
    pub(super) has_mark: bool,
    split_bytes: u64,
}

impl Layout {
    pub fn new(separator: Option<Vec<u8>>, codec: Codec, conf: &SqlConf) -> Layout {
        Layout { separator, codec, encoding: UTF_8, has_mark: false, split_bytes: split_bytes(conf) }
    }

    /// Takes the encoding that the option `key` names, if it is there.
    pub fn encoded(self, options: &Options, key: &str) -> Result<Layout> {
        let known = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
        let Some(encoding) = options.parsed(key, "a known encoding", known)? else { return Ok(self) };
        let has_mark = options.get(key).is_some_and(|name| name.eq_ignore_ascii_case("UTF-16"));
        Ok(Layout { encoding, has_mark, ..self })
    }

    /// Reads the options `lineSep`, `compression` and `encoding`, and their other names.
    pub fn of_source(options: &Options, conf: &SqlConf) -> Result<Layout> {
        let separator = options.line_separator()?;
        let codec = Codec::named(options.get("compression").or(options.get("codec")).unwrap_or("none"))?;
        Layout::new(separator, codec, conf).encoded(options, "charset")?.encoded(options, "encoding")
    }

    /// What is written after each line.
    pub fn line_end(&self) -> &[u8] {
        self.separator.as_deref().unwrap_or(b"\n")
    }

    /// Cuts a file into ranges of bytes, if the format calls it `divisible` and a line can be found from
    /// anywhere.
    pub fn splits(&self, file: &DataFile, divisible: bool) -> Vec<Split> {
        cut(file, if divisible && self.is_seekable(file) { self.split_bytes } else { file.size })
    }

    fn is_seekable(&self, file: &DataFile) -> bool {
        Codec::of_file(file) == Ok(Codec::None) && self.encoding == UTF_8 && self.line_end().len() == 1
    }

    /// The last lines of a file, unless that would take reading much of it.
    pub fn read_end(&self, file: &DataFile) -> Result<Option<Lines>> {
        const BYTES: u64 = 4 << 10;
        let start = if self.is_seekable(file) { file.size.saturating_sub(BYTES) } else { 0 };
        (file.size - start <= 64 * BYTES).then(|| self.read_range(file, start..u64::MAX)).transpose()
    }

    /// The lines that start in a split.
    pub fn read(&self, split: &Split) -> Result<Lines> {
        self.read_from(split, split.range.start)
    }

    /// The lines that start between the offset `start` and the end of a split.
    pub fn read_from(&self, split: &Split, start: u64) -> Result<Lines> {
        // Offsets count decompressed bytes, so the last split must not stop at the size of the file.
        let end = if split.range.end == split.file.size { u64::MAX } else { split.range.end };
        Lines::open(&split.file, self, start..end)
    }

    /// The lines that start within a range of a file.
    pub fn read_range(&self, file: &DataFile, range: Range<u64>) -> Result<Lines> {
        Lines::open(file, self, range)
    }
}
