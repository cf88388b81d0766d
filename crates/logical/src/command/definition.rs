//! The commands that add tables and views to the catalog.

use catalyst_expressions::Name;
use catalyst_types::Schema;

use crate::{Plan, Properties, Storage};

/// `CREATE TABLE`, with or without `AS query`.
#[derive(Clone, PartialEq)]
pub struct CreateTable {
    pub name: Vec<Name>,
    /// Empty if the columns are to come from the query or from existing files.
    pub schema: Schema,
    /// By column name.
    pub column_comments: Properties,
    /// The name after `USING`, or `hive` if there is a `ROW FORMAT` or `STORED AS` clause.
    pub provider: Option<String>,
    /// The `LOCATION` or `path` option, the serde and formats if they were given, and the other options.
    pub storage: Storage,
    pub comment: Option<String>,
    pub properties: Properties,
    pub if_not_exists: bool,
    pub query: Option<Plan>,
}

/// `CREATE [TEMPORARY] VIEW ... AS query`.
#[derive(Clone, PartialEq)]
pub struct CreateView {
    pub name: Vec<Name>,
    /// The names and comments given to the columns. If there are none, they keep the query's names.
    pub columns: Vec<(Name, Option<String>)>,
    pub comment: Option<String>,
    pub properties: Properties,
    /// The query as it was written, after variables were substituted.
    pub text: String,
    pub query: Plan,
    pub temporary: bool,
    pub if_not_exists: bool,
    pub replace: bool,
}

/// `CREATE TEMPORARY VIEW ... USING provider OPTIONS (...)`: a name for some files.
#[derive(Clone, PartialEq)]
pub struct CreateTempViewUsing {
    pub name: Name,
    /// `None` if the columns are to be inferred from the files.
    pub schema: Option<Schema>,
    pub provider: String,
    /// All of the options, `path` included.
    pub options: Properties,
    pub replace: bool,
}
