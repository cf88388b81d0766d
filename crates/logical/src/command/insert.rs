//! The commands that write a query's rows to files.

use std::sync::Arc;

use catalyst_expressions::{Attribute, Name};
use catalyst_types::{Field, Row, Schema};

use crate::{CatalogTable, PartitionSpec, Plan, Storage};

/// A command that writes the rows of its query, and whose query is optimized and planned as part of it.
///
/// Every other command is a leaf of the physical plan, and plans its query only when it runs.
pub trait DataWritingCommand {
    /// What the columns were called in the analyzed query. The optimizer keeps their order and types, but may
    /// change the letter case of their names.
    fn output_column_names(&self) -> Vec<Name>;

    /// The columns to write, given those of the planned query.
    fn output_schema(&self, planned: &[Attribute]) -> Schema {
        self.output_column_names()
            .into_iter()
            .zip(planned)
            .map(|(name, column)| Field { name, ..column.field() })
            .collect()
    }
}

/// `INSERT OVERWRITE [LOCAL] DIRECTORY`, as it was parsed.
#[derive(Clone, PartialEq)]
pub struct InsertIntoDir {
    /// Whether `LOCAL` was written.
    pub is_local: bool,
    /// The directory, and the `ROW FORMAT`, `STORED AS` or `OPTIONS` clauses.
    pub storage: Storage,
    /// The name after `USING` as it was written, or `hive` if the statement is in Hive's form.
    pub provider: String,
    /// Gives the rows to write.
    pub query: Plan,
    /// Always true, since there is no `INSERT INTO DIRECTORY`.
    pub overwrite: bool,
}

/// Writes a directory with a Hive serde.
#[derive(Clone, PartialEq)]
pub struct InsertIntoHiveDirCommand {
    /// Whether the path is on this machine, whatever the default file system is.
    pub is_local: bool,
    /// The directory, and the serde and file format to write it with.
    pub storage: Storage,
    /// Gives the rows to write.
    pub query: Plan,
    /// Whether the directory's files are replaced, rather than added to.
    pub overwrite: bool,
    /// The query's column names as analyzed, since the optimizer may change their case.
    pub output_column_names: Vec<Name>,
}

impl DataWritingCommand for InsertIntoHiveDirCommand {
    fn output_column_names(&self) -> Vec<Name> {
        self.output_column_names.clone()
    }
}

/// Writes a directory with a data source, such as Parquet or CSV.
#[derive(Clone, PartialEq)]
pub struct InsertIntoDataSourceDirCommand {
    /// The directory, and the data source's options.
    pub storage: Storage,
    /// The name after `USING`.
    pub provider: String,
    /// The query's columns that go into the names of subdirectories, rather than into files.
    pub partition_columns: Vec<Name>,
    /// Gives the rows to write.
    pub query: Plan,
    /// What happens if the directory exists.
    pub mode: SaveMode,
}

/// What a write does about a directory that exists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SaveMode {
    /// It adds to its files.
    Append,
    /// It replaces its files, or only some partitions if `partitionOverwriteMode` is `dynamic`.
    Overwrite,
    /// It fails.
    ErrorIfExists,
    /// It does nothing.
    Ignore,
}

/// `INSERT INTO` or `INSERT OVERWRITE` a table, as it was parsed.
#[derive(Clone, PartialEq)]
pub struct InsertIntoStatement {
    /// Its name as it was written, with or without a database.
    pub table: Vec<Name>,
    /// The `PARTITION` clause, which is empty if there is none.
    pub partition: PartitionSpec,
    /// Whether a partition that exists is left as it is.
    pub if_partition_not_exists: bool,
    /// The columns that the query fills. If there are none, it fills them all.
    pub columns: Vec<Name>,
    /// Whether the query's columns are matched to the table's by name, rather than by position.
    pub by_name: bool,
    /// Gives the rows to write.
    pub query: Plan,
    /// Whether the table's rows are replaced, rather than added to.
    pub overwrite: bool,
}

/// Writes a table's files. The query has the table's columns, in order.
#[derive(Clone, PartialEq)]
pub struct InsertIntoTable {
    /// The table as the catalog had it when the statement was analyzed.
    pub table: Arc<CatalogTable>,
    /// The *static* values: those that the statement gives to the first partition columns.
    pub static_values: Row,
    /// Whether a partition that exists is left as it is.
    pub if_partition_not_exists: bool,
    /// Gives the rows to write.
    pub query: Plan,
    /// Whether the table's rows are replaced, rather than added to.
    pub overwrite: bool,
}

impl DataWritingCommand for InsertIntoTable {
    fn output_column_names(&self) -> Vec<Name> {
        self.table.schema.iter().map(|field| field.name.clone()).collect()
    }
}

/// `LOAD DATA`: puts files into a Hive table as they are.
#[derive(Clone, PartialEq)]
pub struct LoadData {
    /// Its name as it was written, with or without a database.
    pub table: Vec<Name>,
    /// The `PARTITION` clause, which is empty if there is none.
    pub partition: PartitionSpec,
    /// A file, a directory or a pattern.
    pub path: String,
    /// Whether the files are on this machine, and are copied. If not, they are moved.
    pub is_local: bool,
    /// Whether the files that are there are replaced, rather than added to.
    pub overwrite: bool,
}
