//! The operators that read files.

use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::{CatalogTable, FileSource, PartitionedBy};

/// Reads some columns of a data source's files.
#[derive(Clone, PartialEq)]
pub struct FileScan {
    /// The files, with all of their columns.
    pub source: Arc<FileSource>,
    /// The columns that are read, in the order of the source's schema and under its names, and then all of its partition
    /// columns.
    pub output: Vec<Attribute>,
    /// Conditions on `output` that a reader may use to skip rows. A `Filter` above checks them all again.
    pub data_filters: Vec<Expr>,
    /// Conditions on the partition columns. Only the partitions that pass them are listed and read.
    pub partition_filters: Vec<Expr>,
    /// Whether Spark's reader gives batches of columns, rather than rows.
    pub batched: bool,
}

impl FileScan {
    /// The columns of `output` that come from the files, and those that come from the names of their directories.
    pub fn data_and_partition_columns(&self) -> (&[Attribute], &[Attribute]) {
        let partition_columns = self.source.partitioned_by.as_ref().map_or(0, |by| by.columns.len());
        self.output.split_at(self.output.len() - partition_columns)
    }
}

/// Reads some columns of a table with a Hive serde.
#[derive(Clone, PartialEq)]
pub struct HiveTableScan {
    /// The table as the catalog had it when the query was analyzed.
    pub table: Arc<CatalogTable>,
    /// One for each field of the table's schema.
    pub table_columns: Vec<Attribute>,
    /// The columns that are read: some of `table_columns`, by id, in any order and perhaps repeated.
    pub output: Vec<Attribute>,
    /// Present if the table is partitioned.
    pub partitioned_by: Option<PartitionedBy>,
    /// Conditions on the partition columns. Only the partitions that pass them are listed and read.
    pub partition_filters: Vec<Expr>,
}
