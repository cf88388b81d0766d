//! Hive's file formats. A table names three classes: a *serde*, which turns a row into a record and back, and
//! an input and an output format, which keep records in files.

mod container;
mod delimiters;
mod lazy_block;
mod lazy_read;
mod lazy_write;
mod open_csv;
mod scalars;
mod sequence;
mod text;

use std::sync::Arc;

use catalyst_records::Options;
use catalyst_types::settings::HIVE_LOSSY_TEXT;
use catalyst_types::{Error, Result, SqlConf};

use self::container::Container;
use self::delimiters::Delimiters;
use self::open_csv::OpenCsv;
use self::text::{HiveText, Serde};
use crate::FileFormat;
use crate::avro::Avro;
use crate::orc::Orc;
use crate::parquet::Parquet;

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
    let classes = [serde, input_format, output_format].map(|class| class.strip_prefix("org.apache.hadoop."));
    let unknown =
        || Error::not_implemented(format!("the serde {serde} over {input_format} and {output_format}"));
    let [Some(serde), Some(input), Some(output)] = classes else { return Err(unknown()) };
    let container = match (serde, input, output) {
        (
            "hive.ql.io.parquet.serde.ParquetHiveSerDe",
            "hive.ql.io.parquet.MapredParquetInputFormat",
            "hive.ql.io.parquet.MapredParquetOutputFormat",
        ) => return Ok(Arc::new(Parquet::new(&properties, conf)?)),
        ("hive.ql.io.orc.OrcSerde", "hive.ql.io.orc.OrcInputFormat", "hive.ql.io.orc.OrcOutputFormat") => {
            return Ok(Arc::new(Orc::new(&properties, conf)?));
        }
        (
            "hive.serde2.avro.AvroSerDe",
            "hive.ql.io.avro.AvroContainerInputFormat",
            "hive.ql.io.avro.AvroContainerOutputFormat",
        ) => return Ok(Arc::new(Avro::for_hive(&properties, conf)?)),
        (
            _,
            "mapred.TextInputFormat",
            "hive.ql.io.HiveIgnoreKeyTextOutputFormat"
            | "hive.ql.io.IgnoreKeyTextOutputFormat"
            | "mapred.TextOutputFormat",
        ) => Container::lines(&properties, conf)?,
        (
            _,
            "mapred.SequenceFileInputFormat",
            "hive.ql.io.HiveSequenceFileOutputFormat" | "mapred.SequenceFileOutputFormat",
        ) => Container::sequence(&properties, conf)?,
        _ => return Err(unknown()),
    };
    let serde = match serde {
        "hive.serde2.lazy.LazySimpleSerDe" => Serde::LazySimple(Delimiters::new(&properties)?),
        "hive.serde2.OpenCSVSerde" => Serde::OpenCsv(OpenCsv::new(&properties)?),
        _ => return Err(unknown()),
    };
    Ok(Arc::new(HiveText::new(serde, container, &properties, conf)?))
}

/// The error for a value that would read back as something else.
fn unreadable(column: &str, problem: &str, remedy: &str) -> Error {
    let column = catalyst_types::text::quote(column);
    let setting = HIVE_LOSSY_TEXT.key;
    let message = format!(
        "A value of the column {column} could not be read back, because {problem}. {remedy}, or SET \
         {setting}=true to write it regardless, as Hive does."
    );
    Error::new("LOSSY_TEXT_VALUE", message)
}
