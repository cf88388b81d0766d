//! Descriptions of databases, tables and views.
//!
//! The catalog stores them as JSON under the names of these fields, so renaming one changes its format.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use catalyst_expressions::Name;
use catalyst_types::text::quote_parts;
use catalyst_types::{Field, Schema};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Partition, Storage};

/// Options or properties, in the order that they were written.
pub type Properties = IndexMap<String, String>;

/// The name of a table or a view in the catalog, in lower case. It displays as `spark_catalog.default.orders`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TableName {
    /// The `default` of `default.orders`. It is empty for a temporary view that is not global.
    pub database: String,
    /// The `orders` of `default.orders`.
    pub table: String,
}

impl TableName {
    /// The name of the one catalog.
    pub const CATALOG: &str = "spark_catalog";
    /// What qualifies the name of a global temporary view.
    pub const GLOBAL_TEMP: &str = "global_temp";

    /// Whether it names a view that ends with the session.
    pub fn is_temporary(&self) -> bool {
        self.database.is_empty() || self.database == TableName::GLOBAL_TEMP
    }

    /// The catalog, the database and the table, as they qualify its columns. A temporary view is in no catalog.
    pub fn parts(&self) -> Vec<Name> {
        let catalog = if self.is_temporary() { "" } else { TableName::CATALOG };
        let qualifier = [catalog, &self.database].into_iter().filter(|part| !part.is_empty());
        qualifier.chain([&*self.table]).map(Name::from).collect()
    }

    /// The name with each part in backticks.
    pub fn quoted(&self) -> String {
        quote_parts(&self.parts())
    }
}

impl Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.parts().join("."))
    }
}

/// What the catalog knows about a database.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Database {
    /// The text after `COMMENT`.
    pub comment: Option<String>,
    /// Where its new managed tables go, if that is not in the warehouse.
    pub location: Option<String>,
    /// `DBPROPERTIES`.
    pub properties: Properties,
    /// Who made it.
    pub owner: String,
}

/// Who owns a table's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TableType {
    /// Its files are the catalog's, and are deleted with it.
    #[default]
    Managed,
    /// Its files were somewhere already, and outlive it.
    External,
    /// It has no files, only a query.
    View,
}

/// What the catalog knows about a table or a view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CatalogTable {
    /// With its database.
    #[serde(skip)]
    pub name: TableName,
    /// Whether dropping it deletes its files.
    pub table_type: TableType,
    /// `hive`, or the name of a data source in lower case. A view has none.
    pub provider: Option<String>,
    /// Where its files are, and how they are written.
    #[serde(flatten)]
    pub storage: Storage,
    /// Its columns, in order. The partition columns come last.
    #[serde(with = "spark_json")]
    pub schema: Schema,
    /// By column name.
    pub column_comments: Properties,
    /// The SQL after each `DEFAULT`, by column name.
    #[serde(default)]
    pub column_defaults: Properties,
    /// By column name, the SQL literal that is read from a file which was written without that column.
    #[serde(default)]
    pub existence_defaults: Properties,
    /// The names after `PARTITIONED BY`.
    #[serde(default)]
    pub partition_columns: Vec<String>,
    /// By the names of their directories, such as `country=se/day=2024-01-02`.
    #[serde(default)]
    pub partitions: Arc<BTreeMap<String, Partition>>,
    /// `CLUSTERED BY ... INTO n BUCKETS`.
    pub buckets: Option<Buckets>,
    /// The names after `CLUSTER BY`. As in Spark, they are only recorded.
    #[serde(default)]
    pub clustering_columns: Vec<String>,
    /// What `ANALYZE TABLE` found, unless the table has been written since.
    pub statistics: Option<Statistics>,
    /// The text after `COMMENT`.
    pub comment: Option<String>,
    /// `TBLPROPERTIES`.
    pub properties: Properties,
    /// Who made it.
    #[serde(default)]
    pub owner: String,
    /// When it was made, in microseconds since 1970.
    #[serde(default)]
    pub created: i64,
    /// Raised by each write if some partitions lie elsewhere, so that a reader of several places can tell.
    #[serde(default)]
    pub revision: u64,
    /// `None` unless it is a view.
    pub view: Option<ViewDefinition>,
}

impl CatalogTable {
    /// A table with no provider, partitions, comments or properties.
    pub fn new(name: TableName, table_type: TableType, storage: Storage, schema: Schema) -> CatalogTable {
        CatalogTable { name, table_type, storage, schema, ..CatalogTable::default() }
    }

    /// Whether dropping it deletes its files.
    pub fn is_managed(&self) -> bool {
        self.table_type == TableType::Managed
    }

    /// Whether it was declared with a Hive serde.
    pub fn is_hive(&self) -> bool {
        self.provider.as_deref().is_some_and(Storage::is_hive_provider)
    }

    /// The data source that reads and writes it. One stands in for some of Hive's serdes.
    pub fn data_source(&self) -> Option<&str> {
        if self.is_hive() { self.storage.stand_in() } else { self.provider.as_deref() }
    }

    /// Its directory, which only a view lacks.
    pub fn location(&self) -> &str {
        self.storage.location.as_deref().unwrap_or_default()
    }

    /// The columns that its files hold.
    pub fn data_fields(&self) -> &[Field] {
        &self.schema[..self.schema.len() - self.partition_columns.len()]
    }

    /// The columns that the names of its directories hold.
    pub fn partition_fields(&self) -> &[Field] {
        &self.schema[self.data_fields().len()..]
    }
}

/// How a table's rows are dealt into files, by the hash of some columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buckets {
    /// How many there are.
    pub count: u32,
    /// Those that are hashed.
    pub columns: Vec<String>,
    /// Those that each file is sorted by.
    pub sort_columns: Vec<String>,
}

/// The measurements of a table or a partition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    /// The size of its files.
    pub bytes: u64,
    /// `None` after `NOSCAN`.
    pub rows: Option<u64>,
    /// By column name: `min`, `num_nulls` and the others, as `DESCRIBE` shows them.
    pub columns: IndexMap<String, Properties>,
}

/// A view's query. It is kept as text and resolved again on each use, so it sees its tables as they are then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewDefinition {
    /// The SQL after `AS`.
    pub text: String,
    /// The names of the query's columns, which the view's columns are taken from.
    pub query_columns: Vec<String>,
    /// The database that was current when the view was made.
    pub database: String,
    /// The settings that gave the text its meaning.
    pub settings: Properties,
    /// What it does when those columns change.
    #[serde(default)]
    pub schema_mode: SchemaMode,
}

/// What a view does when the columns of its query have changed: the words after `WITH SCHEMA`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SchemaMode {
    /// It keeps its types, and fails unless the new ones fit in them.
    Binding,
    /// It keeps its types, and casts to them.
    #[default]
    Compensation,
    /// It takes the new types.
    TypeEvolution,
    /// It takes the new columns, whatever they are.
    Evolution,
}

impl SchemaMode {
    /// As SQL spells it.
    pub fn keywords(self) -> &'static str {
        match self {
            SchemaMode::Binding => "BINDING",
            SchemaMode::Compensation => "COMPENSATION",
            SchemaMode::TypeEvolution => "TYPE EVOLUTION",
            SchemaMode::Evolution => "EVOLUTION",
        }
    }
}

/// A schema is stored in the JSON form that Spark gives it.
mod spark_json {
    use catalyst_types::{DataType, Schema};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(schema: &Schema, out: S) -> Result<S::Ok, S::Error> {
        DataType::Struct(schema.clone()).to_json().serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Schema, D::Error> {
        match DataType::from_json(&serde_json::Value::deserialize(input)?) {
            Some(DataType::Struct(schema)) => Ok(schema),
            _ => Err(D::Error::custom("its schema is not valid")),
        }
    }
}
