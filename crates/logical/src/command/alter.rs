//! The changes that `ALTER`, `COMMENT ON` and `ANALYZE` make to the catalog.

use catalyst_expressions::Name;
use catalyst_types::Field;

use super::Columns;
use crate::{PartitionSpec, Properties, SchemaMode};

/// A change to a database, a table or a view alike.
#[derive(Clone, PartialEq)]
pub enum PropertyChange {
    /// `SET TBLPROPERTIES (...)` or `SET DBPROPERTIES (...)`.
    Set(Properties),
    /// `UNSET ...`. A key that is not set is no error.
    Unset(Vec<String>),
    /// `COMMENT ON ... IS`, with `None` for NULL.
    Comment(Option<String>),
}

impl PropertyChange {
    /// Makes the change. As in Spark, the property `comment` is the comment.
    pub fn apply(&self, properties: &mut Properties, comment: &mut Option<String>) {
        match self {
            PropertyChange::Set(given) => {
                properties.extend(given.clone());
                *comment = properties.shift_remove("comment").or(comment.take());
            }
            PropertyChange::Unset(keys) => {
                properties.retain(|key, _| !keys.contains(key));
                comment.take_if(|_| keys.iter().any(|key| key == "comment"));
            }
            PropertyChange::Comment(text) => *comment = text.clone(),
        }
    }
}

/// What `ALTER DATABASE` does.
#[derive(Clone, PartialEq)]
pub enum DatabaseChange {
    /// Changes its properties or its comment.
    Properties(PropertyChange),
    /// `SET LOCATION`, which is for the tables that are made from now on.
    Location(String),
}

/// What `ALTER TABLE` or `ALTER VIEW` does. A `partition` that is empty stands for the table itself.
#[derive(Clone, PartialEq)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum TableChange {
    /// `RENAME TO name`.
    Rename(Vec<Name>),
    /// Changes its properties or its comment.
    Properties(PropertyChange),
    /// `WITH SCHEMA mode`, of a view.
    SchemaMode(SchemaMode),
    /// `ADD COLUMNS (...)`.
    AddColumns(Columns),
    /// `ALTER COLUMN name ...`.
    AlterColumn(Name, ColumnChange),
    /// `CLUSTER BY (columns)`, or `CLUSTER BY NONE`.
    ClusterBy(Vec<String>),
    /// `SET SERDE class`, `SET SERDEPROPERTIES (...)` or both.
    Serde { partition: PartitionSpec, serde: Option<String>, properties: Properties },
    /// `SET LOCATION path`. No file moves.
    Location { partition: PartitionSpec, location: String },
    /// `ADD PARTITION (...) [LOCATION path] ...`.
    AddPartitions { partitions: Vec<(PartitionSpec, Option<String>)>, if_not_exists: bool },
    /// `DROP PARTITION (...), ...`. Each may name only some of the columns.
    DropPartitions { partitions: Vec<PartitionSpec>, if_exists: bool },
    /// `PARTITION (from) RENAME TO PARTITION (to)`.
    RenamePartition { from: PartitionSpec, to: PartitionSpec },
    /// `MSCK REPAIR TABLE`: `add`s the partitions that have a directory, and can `drop` those that have none.
    Repair { add: bool, drop: bool },
    /// An `operation` that Spark has only for other kinds of table. The `columns` that it names must exist.
    Unsupported { operation: &'static str, columns: Vec<Vec<Name>> },
}

/// What `ALTER COLUMN` does. What is `None` stays as it is.
#[derive(Clone, Default, PartialEq)]
pub struct ColumnChange {
    /// The column with the type that was given, which must be the one that it has.
    pub retyped: Option<Field>,
    /// The new comment, or none.
    pub comment: Option<Option<String>>,
    /// The SQL of the new default, or none.
    pub default: Option<Option<String>>,
}

/// How much `ANALYZE` measures.
#[derive(Clone, PartialEq)]
pub enum Measure {
    /// `NOSCAN`: only the size of the files.
    Size,
    /// Also the number of rows.
    Rows,
    /// Also the values of these columns, or of all if there are none.
    Columns(Vec<Name>),
}
