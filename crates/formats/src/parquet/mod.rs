//! The Parquet source. The `parquet` crate does the encoding; this module maps its types to Spark's.
//!
//! `footer.rs` says what a file holds, and `../conform.rs` turns what was read into what the table declares.

mod bounds;
mod footer;
mod write;

use std::sync::Arc;

use arrow_array::new_null_array;
use catalyst_records::Options;
use catalyst_storage::{DataFile, Staging};
use catalyst_types::columnar::arrow_type;
use catalyst_types::settings::{
    PARQUET_COMPRESSION, PARQUET_INT96_REBASE_MODE, PARQUET_MERGE_SCHEMA, PARQUET_REBASE_MODE, RebaseMode,
};
use catalyst_types::{BATCH_ROWS, Batch, Error, Result, Schema, SqlConf, text};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

pub(crate) use self::footer::Footer;
use self::footer::{Source, decode};
use crate::calendar::Calendar;
use crate::conform::{Mismatch, conform, find_field};
use crate::format::{SplitKind, batches, check_columns};
use crate::merge::schema_of_files;
use crate::{Batches, FileFormat, FileWriter, Split};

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
        let split = |(index, bytes)| Split {
            file: file.clone(),
            range: 0..bytes,
            kind: SplitKind::RowGroup(footer.clone(), index),
        };
        Ok(footer.row_group_bytes().enumerate().map(split).collect())
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        let SplitKind::RowGroup(footer, row_group) = split.kind.clone() else {
            return Err(Error::internal("a split of another format was read as Parquet"));
        };
        let (file, metadata) = (split.file.clone(), &footer.metadata);
        let location = file.location.clone();
        let in_file = move |name: &str, mismatch: Mismatch| mismatch.error(&text::quote(name), &location);
        let mut wanted = Vec::new();
        for field in projection.iter().map(|index| &schema[*index]) {
            let root =
                find_field(metadata.schema().fields(), &field.name).map_err(|it| in_file(&field.name, it))?;
            wanted.push((field.clone(), root));
        }
        // The reader gives each column once, in the file's order.
        let mut roots: Vec<usize> = wanted.iter().filter_map(|(_, root)| *root).collect();
        roots.sort_unstable();
        roots.dedup();
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(Source::open(&file)?, metadata.clone())
                .with_projection(ProjectionMask::roots(metadata.parquet_schema(), roots.iter().copied()))
                .with_row_groups(vec![row_group])
                .with_batch_size(BATCH_ROWS);
        let mut reader = decode(&file, || builder.build())?;
        Ok(batches(move || {
            let Some(read) = decode(&file, || reader.next().transpose())? else { return Ok(None) };
            let columns = wanted.iter().map(|(field, root)| match root {
                Some(root) => {
                    let array = read.column(roots.partition_point(|other| other < root));
                    conform(array, &field.data_type, footer.calendar).map_err(|it| in_file(&field.name, it))
                }
                None => Ok(new_null_array(&arrow_type(&field.data_type), read.num_rows())),
            });
            Ok(Some(Batch::new(columns.collect::<Result<_>>()?, read.num_rows())))
        }))
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        write::create(staging, part, schema, self.codec)
    }
}
