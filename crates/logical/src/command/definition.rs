//! The commands that add tables and views to the catalog.

use catalyst_expressions::Name;
use catalyst_types::Schema;

use crate::{Plan, Properties, Storage};

/// `CREATE TABLE`, with or without `AS query`.
#[derive(Clone, PartialEq)]
pub struct CreateTable {
    /// As it was written, with or without a database.
    pub name: Vec<Name>,
    /// Empty if the columns are to come from the query or from existing files.
    pub schema: Schema,
    /// By column name.
    pub column_comments: Properties,
    /// The name after `USING`, or `hive` if there is a `ROW FORMAT` or `STORED AS` clause.
    pub provider: Option<String>,
    /// The `LOCATION` or `path` option, the serde and formats if they were given, and the other options.
    pub storage: Storage,
    /// The text after `COMMENT`.
    pub comment: Option<String>,
    /// `TBLPROPERTIES`.
    pub properties: Properties,
    /// Whether a table of this name is left as it is, rather than being an error.
    pub if_not_exists: bool,
    /// The query after `AS`, whose rows fill the table.
    pub query: Option<Plan>,
}

/// `CREATE [TEMPORARY] VIEW ... AS query`.
#[derive(Clone, PartialEq)]
pub struct CreateView {
    /// As it was written, with or without a database.
    pub name: Vec<Name>,
    /// The names and comments given to the columns. If there are none, they keep the query's names.
    pub columns: Vec<(Name, Option<String>)>,
    /// The text after `COMMENT`.
    pub comment: Option<String>,
    /// `TBLPROPERTIES`.
    pub properties: Properties,
    /// The query as it was written, after variables were substituted.
    pub text: String,
    /// The plan of `text`, which gives the view its columns.
    pub query: Plan,
    /// Whether it lasts only as long as the session.
    pub temporary: bool,
    /// Whether a view of this name is left as it is, rather than being an error.
    pub if_not_exists: bool,
    /// `OR REPLACE`.
    pub replace: bool,
}

/// `CREATE TEMPORARY VIEW ... USING provider OPTIONS (...)`: a name for some files.
#[derive(Clone, PartialEq)]
pub struct CreateTempViewUsing {
    /// A temporary view is in no database, so this has one part.
    pub name: Name,
    /// `None` if the columns are to be inferred from the files.
    pub schema: Option<Schema>,
    /// The data source, such as `csv`.
    pub provider: String,
    /// All of the options, `path` included.
    pub options: Properties,
    /// `OR REPLACE`.
    pub replace: bool,
}
