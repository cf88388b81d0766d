//! The Parquet source. The `parquet` crate does footers, pages and nested columns, and `read/` and `write/` the rest.
//!
//! `footer.rs` says what a file holds, and `../conform.rs` turns what was read into what the table declares.

mod bounds;
mod footer;
mod hybrid;
mod outline;
mod read;
mod source;
mod write;

use std::sync::Arc;

use catalyst_records::Options;
use catalyst_storage::{DataFile, Staging};
use catalyst_types::settings::{
    PARQUET_COMPRESSION, PARQUET_INT96_REBASE_MODE, PARQUET_MERGE_SCHEMA, PARQUET_REBASE_MODE, RebaseMode,
};
use catalyst_types::{Error, Result, Schema, SqlConf};

pub(crate) use self::footer::Footer;
use crate::calendar::Calendar;
use crate::column_types::check_columns;
use crate::file_schemas::schema_of_files;
use crate::split::SplitKind;
use crate::{Batches, FileFormat, FileWriter, RowTests, Split};

/// A large row group is read in several splits of at least this many rows, so that threads can share it.
const SPLIT_ROWS: u64 = 1 << 18;
const MOST_SPLITS: u64 = 256;
const UNBUILT: [(&str, Option<&str>); 4] = [
    ("parquet.column.index.access", Some("false")),
    ("parquet.crypto.factory.class", None),
    ("parquet.encryption.column.keys", None),
    ("parquet.encryption.footer.key", None),
];
/// The key in a footer under which Spark keeps its own schema.
const SPARK_SCHEMA: &str = "org.apache.spark.sql.parquet.row.metadata";

#[derive(Debug)]
pub(crate) struct Parquet {
    codec: write::Codec,
    merges_schemas: bool,
    /// How the files that Spark did not write count their dates and timestamps.
    assumed_mode: RebaseMode,
    assumed_int96_mode: RebaseMode,
}

impl Parquet {
    pub fn new(options: &Options, conf: &SqlConf) -> Result<Parquet> {
        options.refuse(&UNBUILT)?;
        let default = conf.get(&PARQUET_COMPRESSION);
        let codec = options.get("compression").or(options.get("parquet.compression")).unwrap_or(&default);
        Ok(Parquet {
            codec: write::Codec::named(codec)?,
            merges_schemas: options.flag("mergeSchema")?.unwrap_or(conf.get(&PARQUET_MERGE_SCHEMA)),
            assumed_mode: Calendar::assumed(options, "datetimeRebaseMode", conf, &PARQUET_REBASE_MODE)?,
            assumed_int96_mode: Calendar::assumed(
                options,
                "int96RebaseMode",
                conf,
                &PARQUET_INT96_REBASE_MODE,
            )?,
        })
    }
}

impl FileFormat for Parquet {
    fn check_schema(&self, schema: &Schema) -> Result<()> {
        check_columns("Parquet", schema, |_| true)
    }

    fn infer_schema(&self, files: &[DataFile]) -> Result<Schema> {
        schema_of_files("Parquet", files, self.merges_schemas, |file| {
            Footer::read(file, self)?.schema().map_err(|error| error.context(&file.location))
        })
    }

    fn splits(&self, file: &DataFile) -> Result<Vec<Split>> {
        // Hive leaves an empty file for a task that had no rows.
        if file.size == 0 {
            return Ok(Vec::new());
        }
        let footer = Arc::new(Footer::read(file, self)?);
        let mut splits = Vec::new();
        for index in 0..footer.row_groups() {
            let rows = footer.rows_in(index);
            let kind = SplitKind::RowGroup(footer.clone(), index);
            let pieces = (rows / SPLIT_ROWS).clamp(1, MOST_SPLITS);
            let bound = |piece: u64| (u128::from(rows) * u128::from(piece) / u128::from(pieces)) as u64;
            let split = |piece| Split {
                file: file.clone(),
                range: bound(piece)..bound(piece + 1),
                kind: kind.clone(),
            };
            splits.extend((0..pieces).map(split));
        }
        Ok(splits)
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        self.read_where(split, schema, projection, Vec::new())
    }

    fn read_where(
        &self,
        split: &Split,
        schema: &Schema,
        projection: &[usize],
        tests: RowTests,
    ) -> Result<Batches> {
        let SplitKind::RowGroup(footer, index) = &split.kind else {
            return Err(Error::internal("a split of another format was read as Parquet"));
        };
        let fields = projection.iter().map(|index| schema[*index].clone()).collect();
        read::row_group(
            &split.file,
            footer,
            *index,
            split.range.start as usize..split.range.end as usize,
            fields,
            tests,
        )
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        write::create(staging, part, schema, self.codec)
    }
}
