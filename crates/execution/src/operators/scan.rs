//! Reads files. Each split, such as a Parquet row group or a stretch of lines, is one morsel.

use std::path::Path;
use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr};
use catalyst_formats::{FileFormat, Split, storage_error};
use catalyst_planner::{FileScan, HiveTableScan};
use catalyst_storage::{Location, expand, list_files};
use catalyst_types::settings::PARQUET_FILTER_PUSHDOWN;
use catalyst_types::{Error, Result, Schema, SqlConf};

use super::skip_splits::may_pass;
use crate::schedule::{Morsel, Threads};
use crate::sources::{source_format, table_format};

/// The size of a row, for a format that does not know how many it has.
const GUESSED_ROW_BYTES: u64 = 32;
/// Opening a file takes about as long as handling this many rows.
const ROWS_PER_OPEN: u64 = 500;

/// The rows of a data source's files.
pub fn files(scan: &FileScan, conf: &SqlConf) -> Result<Vec<Morsel>> {
    let source = &scan.source;
    let location = absolute(&source.location)?;
    // A table's location is no pattern, and need not exist.
    let roots =
        if source.table.is_some() { vec![location] } else { expand(&location).map_err(storage_error)? };
    let projection =
        positions(&scan.output, |column| source.schema.iter().position(|field| field.name == column.name));
    let filters = if conf.get(&PARQUET_FILTER_PUSHDOWN) { &scan.data_filters[..] } else { &[] };
    read(&roots, source_format(source, conf)?, &source.schema, projection?, filters)
}

/// The rows of a table that a Hive serde reads.
pub fn hive_table(scan: &HiveTableScan, conf: &SqlConf) -> Result<Vec<Morsel>> {
    let table = &scan.table;
    let root = table.storage.location.as_deref().map(absolute).transpose()?;
    let projection =
        positions(&scan.output, |column| scan.table_columns.iter().position(|other| other.id == column.id));
    read(root.as_slice(), table_format(table, conf)?, &table.schema, projection?, &[])
}

fn absolute(location: &str) -> Result<Location> {
    Location::parse(location, Path::new("/")).map_err(storage_error)
}

fn positions(columns: &[Attribute], find: impl Fn(&Attribute) -> Option<usize>) -> Result<Arc<[usize]>> {
    let missing = |column| Error::internal(format!("The scan's files have no column {column}."));
    columns.iter().map(|column| find(column).ok_or_else(|| missing(column))).collect()
}

fn read(
    roots: &[Location],
    format: Arc<dyn FileFormat>,
    schema: &Schema,
    projection: Arc<[usize]>,
    filters: &[Expr],
) -> Result<Vec<Morsel>> {
    let files = roots.iter().map(list_files).collect::<Result<Vec<_>, _>>().map_err(storage_error)?.concat();
    let splits = Threads::for_rows(files.len() as u64 * ROWS_PER_OPEN).map(files, |file| {
        let uri: Arc<str> = format!("file://{}", file.location).into();
        let is_needed = |split: &Split| filters.iter().all(|filter| may_pass(filter, split));
        Ok(Vec::from_iter(
            format.splits(&file)?.into_iter().filter(is_needed).map(|split| (split, uri.clone())),
        ))
    })?;
    let morsel = |(split, uri): (Split, Arc<str>)| {
        let rows = split.rows().unwrap_or(split.bytes() / GUESSED_ROW_BYTES) + ROWS_PER_OPEN;
        let (format, schema, projection) = (format.clone(), schema.clone(), projection.clone());
        let mut morsel = Morsel::new(rows, move || format.read(&split, &schema, &projection));
        morsel.file = Some(uri);
        morsel
    };
    Ok(splits.into_iter().flatten().map(morsel).collect())
}
