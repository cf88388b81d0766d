//! The commands that add tables and views to the catalog.

use catalyst_expressions::Name;
use catalyst_types::Schema;

use crate::{Buckets, Plan, Properties, SchemaMode, Storage};

/// `(name type [DEFAULT value] [COMMENT 'text'], ...)`.
#[derive(Clone, Default, PartialEq)]
pub struct Columns {
    /// Their names and types.
    pub schema: Schema,
    /// By column name.
    pub comments: Properties,
    /// The SQL after each `DEFAULT`, by column name.
    pub defaults: Properties,
}

/// `CREATE TABLE`: with columns, `AS query` or `LIKE` another table.
#[derive(Clone, Default, PartialEq)]
pub struct CreateTable {
    /// As it was written, with or without a database.
    pub name: Vec<Name>,
    /// None if they are to come from the query, the other table or existing files.
    pub columns: Columns,
    /// The name after `USING`, or `hive` if there is a `ROW FORMAT` or `STORED AS` clause.
    pub provider: Option<String>,
    /// The `LOCATION` or `path` option, the serde and formats if they were given, and the other options.
    pub storage: Storage,
    /// The names after `PARTITIONED BY`. Those that were given types are in `columns` too.
    pub partition_columns: Vec<String>,
    /// `CLUSTERED BY ... INTO n BUCKETS`.
    pub buckets: Option<Buckets>,
    /// The names after `CLUSTER BY`.
    pub clustering_columns: Vec<String>,
    /// The text after `COMMENT`.
    pub comment: Option<String>,
    /// `TBLPROPERTIES`.
    pub properties: Properties,
    /// Whether a table of this name is left as it is, rather than being an error.
    pub if_not_exists: bool,
    /// Whether it takes the place of such a table. Only a `DataFrame` can ask for that.
    pub replace: bool,
    /// The table or view after `LIKE`.
    pub like: Option<Vec<Name>>,
    /// The query after `AS`, whose rows fill the table.
    pub query: Option<Plan>,
}

/// How long a view lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewType {
    /// It is stored in the catalog.
    PersistedView,
    /// It ends with the session.
    LocalTempView,
    /// It ends with the session, and is in the database `global_temp`.
    GlobalTempView,
}

/// `CREATE [[GLOBAL] TEMPORARY] VIEW ... AS query`.
#[derive(Clone, PartialEq)]
pub struct CreateView {
    /// As it was written, with or without a database. That of a temporary view has one part.
    pub name: Vec<Name>,
    /// The names and comments given to the columns. If there are none, they keep the query's names.
    pub columns: Vec<(Name, Option<String>)>,
    /// The text after `COMMENT`.
    pub comment: Option<String>,
    /// `TBLPROPERTIES`.
    pub properties: Properties,
    /// `WITH SCHEMA`.
    pub schema_mode: Option<SchemaMode>,
    /// What follows `AS`.
    pub query: ViewQuery,
    /// How long it lasts.
    pub view_type: ViewType,
    /// Whether a view of this name is left as it is, rather than being an error.
    pub if_not_exists: bool,
    /// `OR REPLACE`.
    pub replace: bool,
}

/// The query that defines a view.
#[derive(Clone, PartialEq)]
pub struct ViewQuery {
    /// As it was written, after variables were substituted.
    pub text: String,
    /// The plan of `text`, which gives the view its columns.
    pub plan: Plan,
}

/// `CREATE TEMPORARY VIEW ... USING provider OPTIONS (...)`: a name for some files.
#[derive(Clone, PartialEq)]
pub struct CreateTempViewUsing {
    /// A temporary view is in no database, so this has one part.
    pub name: Name,
    /// Either kind of temporary view.
    pub view_type: ViewType,
    /// None if they are to be inferred from the files.
    pub columns: Columns,
    /// The data source, such as `csv`.
    pub provider: String,
    /// All of the options, `path` included.
    pub options: Properties,
    /// `OR REPLACE`.
    pub replace: bool,
}
