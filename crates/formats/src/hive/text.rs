//! The Hive tables whose rows are text, kept either as the lines of a file or as the values of a SequenceFile.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use catalyst_records::Options;
use catalyst_storage::{DataFile, Staging};
use catalyst_types::settings::{
    HADOOP_OUTPUT_CODEC, HIVE_COMPRESS_OUTPUT, HIVE_LOSSY_TEXT, SESSION_TIME_ZONE,
};
use catalyst_types::{Batch, DataType, Error, Result, Schema, SqlConf, bail, text};

use super::delimiters::{self, Delimiters};
use super::lazy_read::LazyReader;
use super::lazy_write::LazyWriter;
use super::open_csv::OpenCsv;
use super::scalars::HiveScalars;
use super::sequence::{self, SequenceReader};
use crate::compression::Codec;
use crate::error::cannot_infer;
use crate::format::{cut, split_bytes};
use crate::lines::{Layout, Lines};
use crate::{Batches, FileFormat, FileWriter, Split};

/// Properties that are not built, each with the value that asks for nothing.
const UNBUILT: [(&str, Option<&str>); 5] = [
    ("hive.lazysimple.extended_boolean_literal", Some("false")),
    ("hive.serialization.decode.binary.as.base64", Some("true")),
    ("skip.footer.line.count", Some("0")),
    ("textinputformat.record.delimiter", None),
    ("timestamp.formats", None),
];

#[derive(Debug)]
pub(super) struct HiveText {
    serde: Serde,
    container: Container,
    scalars: HiveScalars,
    lossy: bool,
    nulled: NulledFields,
}

#[derive(Clone, Debug)]
pub(super) enum Serde {
    LazySimple(Delimiters),
    OpenCsv(OpenCsv),
}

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

    fn read(&self, split: &Split) -> Result<Records> {
        let Container::Lines { layout, header_lines } = self else {
            return SequenceReader::open(split).map(Records::Sequence);
        };
        let mut lines = layout.read(split)?;
        for _ in 0..if split.range.start == 0 { *header_lines } else { 0 } {
            lines.advance()?;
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

/// Counts the fields that were missing or did not fit their column, for all readers of a table.
#[derive(Clone, Debug, Default)]
pub(super) struct NulledFields(Arc<AtomicU64>);

impl NulledFields {
    #[inline]
    pub fn add(&self, count: u64) {
        if count > 0 {
            self.0.fetch_add(count, Relaxed);
        }
    }
}

impl HiveText {
    pub fn new(serde: Serde, container: Container, properties: &Options, conf: &SqlConf) -> Result<HiveText> {
        properties.refuse(&UNBUILT)?;
        let (scalars, lossy) = (HiveScalars(conf.get(&SESSION_TIME_ZONE)), conf.get(&HIVE_LOSSY_TEXT));
        Ok(HiveText { serde, container, scalars, lossy, nulled: NulledFields::default() })
    }
}

impl FileFormat for HiveText {
    fn check_schema(&self, schema: &Schema) -> Result<()> {
        if let Some(field) = schema.iter().find(|field| field.data_type.any(&DataType::is_interval)) {
            let name = text::quote(&field.name);
            bail!(
                "UNSUPPORTED_FEATURE.HIVE_WITH_ANSI_INTERVALS",
                "Hive text cannot hold the intervals in {name}."
            );
        }
        match &self.serde {
            Serde::LazySimple(delimiters) => delimiters.check_depth(schema),
            Serde::OpenCsv(_) => OpenCsv::check_schema(schema),
        }
    }

    fn infer_schema(&self, _: &[DataFile]) -> Result<Schema> {
        Err(cannot_infer("Hive text", "its files do not name them, so declare them"))
    }

    fn splits(&self, file: &DataFile) -> Result<Vec<Split>> {
        Ok(match &self.container {
            // Only the first line is sure to be in the first split.
            Container::Lines { layout, header_lines } => layout.splits(file, *header_lines <= 1),
            Container::Sequence { split_bytes, .. } => cut(file, *split_bytes),
        })
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        let (records, nulled) = (self.container.read(split)?, self.nulled.clone());
        match self.serde.clone() {
            Serde::LazySimple(delimiters) => {
                delimiters.check_depth(schema)?;
                Ok(LazyReader::new(delimiters, self.scalars, schema, projection, nulled)
                    .into_batches(records))
            }
            Serde::OpenCsv(serde) => Ok(serde.read(records, self.scalars, schema, projection, nulled)),
        }
    }

    fn nulled_fields(&self) -> u64 {
        self.nulled.0.load(Relaxed)
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        let (table, lossy) = (schema.clone(), self.lossy);
        let lazy = |delimiters| LazyWriter::new(delimiters, schema.clone(), self.scalars.0, lossy);
        match (&self.container, self.serde.clone()) {
            (Container::Lines { layout, header_lines }, serde) => {
                // Readers will skip this many lines, which therefore must not be rows.
                let header = b"\n".repeat(*header_lines);
                match serde {
                    Serde::LazySimple(delimiters) => {
                        let writer = lazy(delimiters);
                        layout.writer(staging, part, "", &header, move |batch: &Batch, out| {
                            writer.write(batch, out)
                        })
                    }
                    Serde::OpenCsv(serde) => layout.writer(staging, part, "", &header, move |batch, out| {
                        serde.write(batch, &table, lossy, out)
                    }),
                }
            }
            (Container::Sequence { codec, .. }, Serde::LazySimple(delimiters)) => {
                let writer = lazy(Delimiters { is_in_lines: false, ..delimiters });
                sequence::create(staging, part, schema, *codec, move |row, at, out| {
                    writer.write_row(row, at, out)
                })
            }
            (Container::Sequence { codec, .. }, Serde::OpenCsv(serde)) => {
                sequence::create(staging, part, schema, *codec, move |row, at, out| {
                    serde.write_row(row, at, &table, lossy, out)
                })
            }
        }
    }
}
