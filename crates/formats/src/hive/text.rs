//! The Hive tables whose rows are text: a serde that spells them, and a container that keeps them.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use catalyst_records::Options;
use catalyst_storage::{DataFile, Staging};
use catalyst_types::settings::{HIVE_LOSSY_TEXT, SESSION_TIME_ZONE};
use catalyst_types::{Batch, DataType, Result, Schema, SqlConf, bail, text};

use super::container::Container;
use super::delimiters::Delimiters;
use super::lazy_read::LazyReader;
use super::lazy_write::LazyWriter;
use super::open_csv::OpenCsv;
use super::scalars::HiveScalars;
use super::sequence;
use crate::error::cannot_infer;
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
        let scalars = HiveScalars(conf.get(&SESSION_TIME_ZONE));
        let lossy = conf.get(&HIVE_LOSSY_TEXT);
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
        Ok(self.container.splits(file))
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
