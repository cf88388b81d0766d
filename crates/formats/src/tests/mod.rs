//! Tests through real files. Expected bytes and rows are Spark's, unless a test says otherwise.

mod binary;
mod bombs;
mod crafted;
mod csv;
mod damage;
mod garbage;
mod hive;
mod json;
mod options;
mod parquet;
mod round_trip;

use std::sync::Arc;

use catalyst_storage::{DataFile, Location, Staging, list_files};
use catalyst_types::columnar::arrow_type;
use catalyst_types::text::{Style, value_text};
use catalyst_types::{Batch, DataType, Field, Result, Row, Schema, SqlConf, TimeZone, Value};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{FileFormat, TableDescription, data_source, hive_format};

type Pairs<'a> = &'a [(&'a str, &'a str)];

/// Settings with splits so small that every file has many.
fn conf(settings: Pairs) -> SqlConf {
    let mut conf = SqlConf::default();
    let always = [("spark.sql.session.timeZone", "-08:00"), ("spark.sql.files.maxPartitionBytes", "7")];
    always.iter().chain(settings).for_each(|(key, value)| conf.set(key, value).unwrap());
    conf
}

/// A format, and a scratch directory for its files.
struct Table {
    format: Arc<dyn FileFormat>,
    directory: tempfile::TempDir,
}

impl Table {
    fn source(name: &str, options: Pairs) -> Table {
        Table::of(data_source(name, options.iter().copied(), &conf(&[])).unwrap())
    }

    fn hive(serde: &str, properties: Pairs, settings: Pairs) -> Result<Table> {
        let description = TableDescription {
            serde: format!("org.apache.hadoop.hive.serde2.{serde}"),
            input_format: "org.apache.hadoop.mapred.TextInputFormat".into(),
            output_format: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat".into(),
            properties: properties.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
        };
        hive_format(&description, &conf(settings)).map(Table::of)
    }

    /// A table with Hive's classes for a format, whose names start with these.
    fn stored_as(serde: &str, format: &str, settings: Pairs) -> Table {
        let description = TableDescription {
            serde: format!("org.apache.hadoop.{serde}"),
            input_format: format!("org.apache.hadoop.{format}InputFormat"),
            output_format: format!("org.apache.hadoop.{format}OutputFormat"),
            properties: Vec::new(),
        };
        Table::of(hive_format(&description, &conf(settings)).unwrap())
    }

    fn sequence(settings: Pairs) -> Table {
        Table::stored_as("hive.serde2.lazy.LazySimpleSerDe", "mapred.SequenceFile", settings)
    }

    fn of(format: Arc<dyn FileFormat>) -> Table {
        Table { format, directory: tempfile::tempdir().unwrap() }
    }

    fn location(&self) -> Location {
        self.directory.path().join("table").into()
    }

    fn files(&self) -> Vec<DataFile> {
        list_files(&self.location()).unwrap()
    }

    fn holding(self, contents: impl AsRef<[u8]>) -> Table {
        self.location().create_directory().unwrap();
        std::fs::write(self.location().join("data").as_path(), contents).unwrap();
        self
    }

    /// Replaces the table's rows, and gives the bytes of its file.
    fn write(&self, schema: &Schema, rows: &[Row]) -> Result<Vec<u8>> {
        let staging = Staging::replace(&self.location()).unwrap();
        let mut writer = self.format.writer(&staging, 0, schema)?;
        let batch = Batch::from_rows(rows, schema.iter().map(|field| &field.data_type));
        let half = rows.len() / 2;
        writer.write(&batch.slice(0, half))?;
        writer.write(&batch.slice(half, rows.len() - half))?;
        writer.finish()?;
        staging.publish().unwrap();
        Ok(std::fs::read(self.files()[0].location.as_path()).unwrap())
    }

    fn line(&self, schema: &Schema, row: Row) -> Result<String> {
        self.write(schema, &[row]).map(|bytes| String::from_utf8(bytes).unwrap())
    }

    fn project(&self, schema: &Schema, projection: &[usize]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for split in self.format.splits(&self.files()[0])? {
            for batch in self.format.read(&split, schema, projection)? {
                let batch = batch?;
                for (column, index) in batch.columns.iter().zip(projection) {
                    assert_eq!(column.data_type(), &arrow_type(&schema[*index].data_type));
                }
                rows.extend(batch.to_rows());
            }
        }
        Ok(rows)
    }

    fn read(&self, schema: &Schema) -> Result<Vec<Row>> {
        self.project(schema, &Vec::from_iter(0..schema.len()))
    }

    /// Each row as text, with a bar between its values.
    fn show(&self, schema: &Schema) -> Result<Vec<String>> {
        let text = |(value, field): (Value, &Field)| {
            value_text(&value, &field.data_type, Style::Cast, TimeZone::UTC)
        };
        let show = |row: Row| row.into_iter().zip(schema.iter()).map(text).collect::<Vec<_>>().join("|");
        Ok(self.read(schema)?.into_iter().map(show).collect())
    }

    /// The inferred schema, and then the rows.
    fn infer_and_show(&self) -> Result<Vec<String>> {
        let schema = self.format.infer_schema(&self.files())?;
        Ok([vec![DataType::Struct(schema.clone()).to_string()], self.show(&schema)?].concat())
    }
}

/// Columns called `a`, `b` and so on.
fn columns(types: impl IntoIterator<Item = DataType>) -> Schema {
    types
        .into_iter()
        .zip('a'..)
        .map(|(data_type, name)| Field::new(name.to_string(), data_type, true))
        .collect()
}

fn decimal(precision: u8, scale: u8) -> DataType {
    DataType::Decimal(catalyst_types::DecimalType { precision, scale })
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, expected: &str) {
    let error = result.err().expect("it should fail").to_string();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn what_is_not_built_is_refused() {
    let source = |name, options: Pairs| data_source(name, options.iter().copied(), &conf(&[]));
    assert_fails(source("XML", &[]), "NOT_IMPLEMENTED");
    assert_fails(source("nosuch", &[]), "DATA_SOURCE_NOT_FOUND");
    assert_fails(source("parquet", &[("BASEPATH", "x")]), "NOT_IMPLEMENTED");
    assert_fails(source("csv", &[("compression", "nosuch")]), "CODEC_NOT_AVAILABLE");
    assert_fails(source("json", &[]).unwrap().infer_schema(&[]), "UNABLE_TO_INFER_SCHEMA");
    assert_fails(Table::hive("columnar.ColumnarSerDe", &[], &[]), "NOT_IMPLEMENTED");
}

#[test]
fn text_takes_any_line_ending() {
    let contents = "\u{feff}one\r\n\ntwo\rthree";
    let show = |options| Table::source("text", options).holding(contents).infer_and_show().unwrap();
    assert_eq!(show(&[])[1..], ["one", "", "two", "three"]);
    assert_eq!(show(&[("wholetext", "true")])[1..], [&contents[3..]]);
    assert_eq!(show(&[("lineSep", "tw")])[1..], ["one\r\n\n", "o\rthree"]);
}

#[test]
fn a_line_ending_may_straddle_two_reads() {
    let format = data_source("text", [("", "")], &SqlConf::default()).unwrap();
    let long = "x".repeat((128 << 10) - 1);
    assert_eq!(
        Table::of(format).holding(format!("{long}\r\ny")).infer_and_show().unwrap()[1..],
        [&long, "y"]
    );
}

#[test]
fn compressed_files_read_back_unless_cut_short() {
    let schema = columns([DataType::String]);
    let rows = vec![vec!["a line of text".into()]; 100];
    for (codec, extension) in [
        ("gzip", ".txt.gz"),
        ("bzip2", ".txt.bz2"),
        ("deflate", ".txt.deflate"),
        ("snappy", ".txt.snappy"),
        ("lz4", ".txt.lz4"),
        ("zstd", ".txt.zst"),
    ] {
        let table = Table::source("text", &[("compression", codec)]);
        let bytes = table.write(&schema, &rows).unwrap();
        assert_eq!(table.read(&schema).unwrap(), rows);
        std::fs::write(table.files()[0].location.as_path(), &bytes[..bytes.len() - 9]).unwrap();
        assert_fails(table.read(&schema), extension);
    }
}
