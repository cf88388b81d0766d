//! Hive's file formats. A table names three classes: a *serde*, which turns a row into a record and back, and
//! an input and an output format, which keep records in files.

mod delimiters;
mod lazy_read;
mod lazy_write;
mod open_csv;

use std::sync::Arc;

use catalyst_records::Options;
use catalyst_storage::{DataFile, Staging};
use catalyst_types::settings::{
    HADOOP_OUTPUT_CODEC, HIVE_COMPRESS_OUTPUT, HIVE_LOSSY_TEXT, SESSION_TIME_ZONE,
};
use catalyst_types::{Batch, DataType, Error, Result, Schema, SqlConf, bail, text};

use self::delimiters::Delimiters;
use self::lazy_read::{HiveScalars, LazyReader};
use self::lazy_write::LazyWriter;
use self::open_csv::OpenCsv;
use crate::error::cannot_infer;
use crate::lines::{Codec, Layout, Rows};
use crate::parquet::Parquet;
use crate::{Batches, FileFormat, FileWriter, Split};

const LAZY_SIMPLE_SERDE: &str = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
const OPEN_CSV_SERDE: &str = "org.apache.hadoop.hive.serde2.OpenCSVSerde";
const PARQUET_SERDE: &str = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";
const TEXT_INPUT: &str = "org.apache.hadoop.mapred.TextInputFormat";
const TEXT_OUTPUTS: [&str; 3] = [
    "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
    "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat",
    "org.apache.hadoop.mapred.TextOutputFormat",
];

/// Properties that are not built, each with the value that asks for nothing.
const UNBUILT: [(&str, Option<&str>); 7] = [
    ("hive.lazysimple.extended_boolean_literal", Some("false")),
    ("hive.serialization.decode.binary.as.base64", Some("true")),
    ("serialization.encoding", Some("UTF-8")),
    ("serialization.last.column.takes.rest", Some("false")),
    ("skip.footer.line.count", Some("0")),
    ("textinputformat.record.delimiter", None),
    ("timestamp.formats", None),
];

/// How a Hive table is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct TableDescription {
    /// The full name of a Java class, as are the two formats.
    pub serde: String,
    /// The class that splits a file into records.
    pub input_format: String,
    /// The class that writes records to a file.
    pub output_format: String,
    /// The serde's properties and the table's. Of two values for one key, the later counts.
    pub properties: Vec<(String, String)>,
}

/// The format of a Hive table's files.
pub fn hive_format(table: &TableDescription, conf: &SqlConf) -> Result<Arc<dyn FileFormat>> {
    let TableDescription { serde, input_format, output_format, properties } = table;
    let properties = Options::new(properties.iter().map(|(key, value)| (key, value)));
    let is_text = input_format == TEXT_INPUT && TEXT_OUTPUTS.contains(&output_format.as_str());
    let serde = match serde.as_str() {
        PARQUET_SERDE
            if input_format.ends_with("ParquetInputFormat")
                && output_format.ends_with("ParquetOutputFormat") =>
        {
            return Ok(Arc::new(Parquet::new(&properties, conf)?));
        }
        LAZY_SIMPLE_SERDE if is_text => Serde::LazySimple(Delimiters::new(&properties)?),
        OPEN_CSV_SERDE if is_text => Serde::OpenCsv(OpenCsv::new(&properties)?),
        _ => {
            return Err(Error::not_implemented(format!(
                "the serde {serde} over {input_format} and {output_format}"
            )));
        }
    };
    properties.refuse(&UNBUILT)?;
    if delimiters::byte(&properties, "line.delim")?.is_some_and(|byte| byte != b'\n') {
        return Err(Error::not_implemented(
            "a line.delim other than a line feed, which Hive cannot read back",
        ));
    }
    let codec = if conf.get(&HIVE_COMPRESS_OUTPUT) {
        Codec::named(&conf.get(&HADOOP_OUTPUT_CODEC))?
    } else {
        Codec::None
    };
    let header_lines =
        properties.parsed("skip.header.line.count", "a count", |text| text.parse::<u16>().ok())?;
    Ok(Arc::new(HiveText {
        serde,
        layout: Layout::new(None, codec, conf),
        header_lines: header_lines.unwrap_or(0).into(),
        scalars: HiveScalars(conf.get(&SESSION_TIME_ZONE)),
        lossy: conf.get(&HIVE_LOSSY_TEXT),
    }))
}

/// A text file with a record on each line.
#[derive(Debug)]
struct HiveText {
    serde: Serde,
    layout: Layout,
    header_lines: usize,
    scalars: HiveScalars,
    lossy: bool,
}

#[derive(Clone, Debug)]
enum Serde {
    LazySimple(Delimiters),
    OpenCsv(OpenCsv),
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
        // Only the first line is sure to be in the first split.
        Ok(self.layout.splits(file, self.header_lines <= 1))
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        let (mut lines, scalars) = (self.layout.read(split)?, self.scalars);
        for _ in 0..if split.range.start == 0 { self.header_lines } else { 0 } {
            lines.advance()?;
        }
        match self.serde.clone() {
            Serde::LazySimple(delimiters) => {
                delimiters.check_depth(schema)?;
                let mut reader = LazyReader::new(delimiters, scalars, projection);
                Ok(Rows::batches(schema, projection, move |rows| {
                    Ok(lines.advance()?.then(|| reader.read(lines.bytes(), rows)).is_some())
                }))
            }
            Serde::OpenCsv(serde) => Ok(serde.read(lines, scalars, schema, projection)),
        }
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        // Readers will skip this many lines, which therefore must not be rows.
        let header = b"\n".repeat(self.header_lines);
        let (schema, lossy) = (schema.clone(), self.lossy);
        match self.serde.clone() {
            Serde::LazySimple(delimiters) => {
                let writer = LazyWriter::new(delimiters, schema, self.scalars.0, lossy);
                self.layout
                    .writer(staging, part, "", &header, move |batch: &Batch, out| writer.write(batch, out))
            }
            Serde::OpenCsv(serde) => self.layout.writer(staging, part, "", &header, move |batch, out| {
                serde.write(batch, &schema, lossy, out)
            }),
        }
    }
}

/// The error for a value that would read back as something else.
fn unreadable(column: &str, problem: &str, remedy: &str) -> Error {
    let (column, setting) = (text::quote(column), HIVE_LOSSY_TEXT.key);
    let message = format!(
        "A value of the column {column} could not be read back, because {problem}. {remedy}, or SET \
         {setting}=true to write it regardless, as Hive does."
    );
    Error::new("LOSSY_TEXT_VALUE", message)
}
