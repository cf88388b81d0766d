//! The operators that read files.

use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::{CatalogTable, FileSource};

/// Reads some columns of a data source's files.
#[derive(Clone, PartialEq)]
pub struct FileScan {
    /// The files, with all of their columns.
    pub source: Arc<FileSource>,
    /// The columns that are read, in the order of the source's schema and under its names.
    pub output: Vec<Attribute>,
    /// Conditions on `output` that a reader may use to skip rows. A `Filter` above checks them all again.
    pub data_filters: Vec<Expr>,
    /// Whether Spark's reader gives batches of columns, rather than rows.
    pub batched: bool,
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
}
