//! Reads files. Each split, such as a Parquet row group or a stretch of lines, is one morsel.

use std::path::Path;
use std::sync::Arc;

use arrow_array::ArrayRef;
use catalyst_expressions::{Attribute, Expr, Name};
use catalyst_formats::{FileFormat, RowTests, Split, data_source};
use catalyst_logical::{CatalogTable, PartitionedBy};
use catalyst_planner::{FileScan, HiveTableScan};
use catalyst_storage::{DataFile, FileSystems, expand, list_files};
use catalyst_types::columnar::array_of;
use catalyst_types::settings::PARQUET_FILTER_PUSHDOWN;
use catalyst_types::{Batch, Error, Result, Row, Schema, SqlConf, Value};

use super::skip_splits::may_pass;
use crate::schedule::{Batches, Morsel, Threads};
use crate::sources::{PartitionFiles, PartitionIndex, table_format};

/// The size of a row, for a format that does not know how many it has.
const GUESSED_ROW_BYTES: u64 = 32;
/// Opening a file takes about as long as handling this many rows.
const ROWS_PER_OPEN: u64 = 500;

/// The rows of a data source's files.
pub fn files(scan: &FileScan, conf: &SqlConf) -> Result<Vec<Morsel>> {
    let source = &scan.source;
    let partition_columns = scan.data_and_partition_columns().1;
    let is_stored = |name: &Name| partition_columns.iter().all(|column| column.name != *name);
    let reading = Reading {
        schema: source.schema.iter().filter(|field| is_stored(&field.name)).cloned().collect(),
        output: scan.output.as_slice().into(),
        partition_columns,
        existence_defaults: &source.existence_defaults,
        filters: if conf.get(&PARQUET_FILTER_PUSHDOWN) { &scan.data_filters[..] } else { &[] },
    };
    let partitions = match &source.partitioned_by {
        Some(partitioned_by) => reading.prune(partitioned_by, &scan.partition_filters)?,
        // A table's location is no pattern, and need not exist.
        None => whole(&source.location, source.table.is_none(), conf)?,
    };
    let format = data_source(&source.provider, &source.options, conf)?;
    reading.morsels(partitions, |_| Ok(format.clone()))
}

/// The rows of a table that a Hive serde reads.
pub fn hive_table(scan: &HiveTableScan, conf: &SqlConf) -> Result<Vec<Morsel>> {
    let table = &scan.table;
    // The query may have spelled a name in another letter case.
    let declared = |column: &Attribute| {
        scan.table_columns.iter().find(|other| other.id == column.id).unwrap_or(column).clone()
    };
    let reading = Reading {
        schema: table.data_fields().into(),
        output: scan.output.iter().map(declared).collect(),
        partition_columns: &scan.table_columns[table.data_fields().len()..],
        existence_defaults: &[],
        filters: &[],
    };
    let partitions = match &scan.partitioned_by {
        Some(partitioned_by) => reading.prune(partitioned_by, &scan.partition_filters)?,
        None => whole(table.location(), false, conf)?,
    };
    let usual = table_format(table, conf)?;
    reading.morsels(partitions, |partition| match &partition.storage {
        Some(storage) => {
            table_format(&CatalogTable { storage: storage.clone(), ..CatalogTable::clone(table) }, conf)
        }
        None => Ok(usual.clone()),
    })
}

/// Files that are not partitioned, as one partition with no values.
fn whole(location: &str, is_pattern: bool, conf: &SqlConf) -> Result<Vec<PartitionFiles>> {
    let root = FileSystems::new(conf, Path::new("/")).stored(location)?;
    let roots = if is_pattern { expand(&root)? } else { vec![root] };
    let files = roots.iter().map(list_files).collect::<Result<Vec<_>, _>>()?.concat();
    Ok(vec![PartitionFiles {
        name: String::new(),
        location: location.into(),
        values: Row::new(),
        storage: None,
        files,
    }])
}

/// What a scan wants of each file.
struct Reading<'a> {
    /// The columns that the files are meant to hold.
    schema: Schema,
    output: Arc<[Attribute]>,
    partition_columns: &'a [Attribute],
    existence_defaults: &'a [(Name, Value)],
    /// Conditions that a split may be skipped for.
    filters: &'a [Expr],
}

impl Reading<'_> {
    fn prune(&self, partitioned_by: &PartitionedBy, conditions: &[Expr]) -> Result<Vec<PartitionFiles>> {
        PartitionIndex::of(partitioned_by)?.list(conditions, self.partition_columns)
    }

    fn morsels(
        &self,
        partitions: Vec<PartitionFiles>,
        format_of: impl Fn(&PartitionFiles) -> Result<Arc<dyn FileFormat>>,
    ) -> Result<Vec<Morsel>> {
        let mut files = Vec::new();
        for partition in &partitions {
            let format = format_of(partition)?;
            files.extend(partition.files.iter().map(|file| (file, &partition.values, format.clone())));
        }
        let threads = Threads::for_rows(files.len() as u64 * ROWS_PER_OPEN);
        let opened = threads.map(files, |(file, values, format)| {
            let mut splits = format.splits(file)?;
            splits.retain(|split| self.filters.iter().all(|filter| may_pass(filter, split)));
            Ok((Arc::new(self.reader(file, values, format)?), Arc::<str>::from(uri_of(file)), splits))
        })?;
        let mut morsels = Vec::new();
        for (reader, uri, splits) in opened {
            morsels.extend(splits.into_iter().map(|split| {
                let rows = split.rows().unwrap_or(split.bytes() / GUESSED_ROW_BYTES);
                let reader = reader.clone();
                let mut morsel = Morsel::scan(rows + ROWS_PER_OPEN, move |tests| reader.read(&split, tests));
                morsel.file = Some(uri.clone());
                morsel
            }));
        }
        Ok(morsels)
    }

    fn reader(
        &self,
        file: &DataFile,
        partition_values: &Row,
        format: Arc<dyn FileFormat>,
    ) -> Result<FileReader> {
        let mut known: Vec<_> =
            self.partition_columns.iter().map(|column| &column.name).zip(partition_values).collect();
        if !self.existence_defaults.is_empty() {
            let present = format.infer_schema(std::slice::from_ref(file))?;
            let is_absent =
                |name: &Name| present.iter().all(|field| field.name.to_lowercase() != name.to_lowercase());
            known.extend(
                self.existence_defaults
                    .iter()
                    .map(|(name, value)| (name, value))
                    .filter(|(name, _)| is_absent(name)),
            );
        }
        let (mut projection, mut constants) = (Vec::new(), Vec::new());
        for (position, column) in self.output.iter().enumerate() {
            match known.iter().find(|(name, _)| **name == column.name) {
                Some((_, value)) => constants.push((position, (*value).clone())),
                None => projection.push(
                    self.schema.iter().position(|field| field.name == column.name).ok_or_else(|| {
                        Error::internal(format!("The scan's files have no column {column}."))
                    })?,
                ),
            }
        }
        Ok(FileReader {
            format,
            schema: self.schema.clone(),
            output: self.output.clone(),
            projection,
            constants,
        })
    }
}

/// What `input_file_name()` gives.
fn uri_of(file: &DataFile) -> String {
    format!("{}{}", if file.location.is_local() { "file://" } else { "" }, file.location)
}

/// Reads the splits of one file.
struct FileReader {
    format: Arc<dyn FileFormat>,
    schema: Schema,
    output: Arc<[Attribute]>,
    /// The positions in `schema` of the columns that are in the file.
    projection: Vec<usize>,
    /// The positions in `output` of the others, each with the one value that it has in all of the file's rows.
    constants: Vec<(usize, Value)>,
}

impl FileReader {
    fn read(self: Arc<Self>, split: &Split, mut tests: RowTests) -> Result<Batches> {
        // Up to the first constant, a column has the same position in the file's batches as in the scan's.
        let unmoved = self.constants.first().map_or(usize::MAX, |(position, _)| *position);
        let late = tests
            .split_off(tests.iter().take_while(|test| test.columns().iter().all(|at| *at < unmoved)).count());
        let batches = self.format.read_where(split, &self.schema, &self.projection, tests)?;
        if self.constants.is_empty() {
            return Ok(batches);
        }
        // They are made once, and cut to the length of each batch.
        let mut repeated: Vec<ArrayRef> = Vec::new();
        Ok(Box::new(batches.map(move |batch| {
            let Batch { mut columns, rows } = batch?;
            if repeated.first().is_none_or(|column| column.len() < rows) {
                let repeat = |(position, value): &(usize, Value)| {
                    array_of(&vec![value; rows], &self.output[*position].data_type)
                };
                repeated = self.constants.iter().map(repeat).collect();
            }
            for ((position, _), column) in self.constants.iter().zip(&repeated) {
                columns.insert(*position, column.slice(0, rows));
            }
            late.iter().try_fold(Batch::new(columns, rows), |batch, test| test.keep_passing(&batch))
        })))
    }
}
