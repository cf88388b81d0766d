//! What keeps the text of a Hive table's rows: the lines of a file, or the values of a SequenceFile.

use std::fmt::Display;

use catalyst_records::Options;
use catalyst_storage::DataFile;
use catalyst_types::settings::{HADOOP_OUTPUT_CODEC, HIVE_COMPRESS_OUTPUT};
use catalyst_types::{Error, Result, SqlConf};

use super::delimiters;
use super::sequence::SequenceReader;
use crate::Split;
use crate::compression::Codec;
use crate::lines::{Layout, Lines};
use crate::split::{cut, split_bytes};

#[derive(Debug)]
pub(super) enum Container {
    Lines { layout: Layout, header_lines: usize },
    Sequence { codec: Codec, split_bytes: u64 },
}

impl Container {
    pub fn lines(properties: &Options, conf: &SqlConf) -> Result<Container> {
        if delimiters::byte(properties, "line.delim")?.is_some_and(|byte| byte != b'\n') {
            return Err(Error::not_implemented(
                "a line.delim other than a line feed, which Hive cannot read back",
            ));
        }
        let layout =
            Layout::new(None, output_codec(conf)?, conf).encoded(properties, "serialization.encoding")?;
        let count =
            properties.parsed("skip.header.line.count", "a count", |text| text.parse::<u16>().ok())?;
        Ok(Container::Lines { layout, header_lines: count.unwrap_or(0).into() })
    }

    pub fn sequence(properties: &Options, conf: &SqlConf) -> Result<Container> {
        properties
            .refuse(&[("serialization.encoding", Some("UTF-8")), ("skip.header.line.count", Some("0"))])?;
        Ok(Container::Sequence { codec: output_codec(conf)?, split_bytes: split_bytes(conf) })
    }

    pub fn splits(&self, file: &DataFile) -> Vec<Split> {
        match self {
            // Only the first line is sure to be in the first split.
            Container::Lines { layout, header_lines } => layout.splits(file, *header_lines <= 1),
            Container::Sequence { split_bytes, .. } => cut(file, *split_bytes),
        }
    }

    pub fn read(&self, split: &Split) -> Result<Records> {
        let Container::Lines { layout, header_lines } = self else {
            return SequenceReader::open(split).map(Records::Sequence);
        };
        let mut lines = layout.read(split)?;
        if split.range.start == 0 {
            for _ in 0..*header_lines {
                lines.advance()?;
            }
        }
        Ok(Records::Lines(lines))
    }
}

fn output_codec(conf: &SqlConf) -> Result<Codec> {
    if conf.get(&HIVE_COMPRESS_OUTPUT) {
        Codec::named(&conf.get(&HADOOP_OUTPUT_CODEC))
    } else {
        Ok(Codec::None)
    }
}

/// A cursor on the text of each row of a split.
pub(super) enum Records {
    Lines(Lines),
    Sequence(SequenceReader),
}

impl Records {
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        match self {
            Records::Lines(lines) => lines.advance(),
            Records::Sequence(values) => values.advance(),
        }
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Records::Lines(lines) => lines.bytes(),
            Records::Sequence(values) => values.bytes(),
        }
    }

    #[inline]
    pub fn file(&self) -> &DataFile {
        match self {
            Records::Lines(lines) => lines.file(),
            Records::Sequence(values) => values.file(),
        }
    }

    pub fn error(&self, problem: impl Display) -> Error {
        match self {
            Records::Lines(lines) => lines.error(problem),
            Records::Sequence(values) => values.error(problem),
        }
    }
}
