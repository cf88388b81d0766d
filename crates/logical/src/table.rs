//! Descriptions of tables and views, and of how their files are stored.

use std::fmt::{self, Display};

use catalyst_expressions::Name;
use catalyst_types::Schema;
use catalyst_types::text::quote_parts;
use indexmap::IndexMap;

/// Options or properties, in the order that they were written.
pub type Properties = IndexMap<String, String>;

/// The name of a table or a view in the catalog, in lower case. It displays as `spark_catalog.default.orders`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TableName {
    /// The `default` of `default.orders`.
    pub database: String,
    /// The `orders` of `default.orders`.
    pub table: String,
}

impl TableName {
    /// The name of the one catalog.
    pub const CATALOG: &str = "spark_catalog";

    /// The catalog, the database and the table, as they qualify its columns.
    pub fn parts(&self) -> Vec<Name> {
        [TableName::CATALOG, &self.database, &self.table].map(Name::from).into()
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

/// Who owns a table's files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableType {
    /// Its files are in the warehouse, and are deleted with it.
    Managed,
    /// Its files were somewhere already, and outlive it.
    External,
    /// It has no files, only a query.
    View,
}

/// What the catalog knows about a table or a view.
#[derive(Clone, Debug, PartialEq)]
pub struct CatalogTable {
    /// With its database.
    pub name: TableName,
    /// Whether dropping it deletes its files.
    pub table_type: TableType,
    /// `hive`, or the name of a data source in lower case. A view has none.
    pub provider: Option<String>,
    /// Where its files are, and how they are written.
    pub storage: Storage,
    /// Its columns, in order.
    pub schema: Schema,
    /// By column name.
    pub column_comments: Properties,
    /// The text after `COMMENT`.
    pub comment: Option<String>,
    /// `TBLPROPERTIES`.
    pub properties: Properties,
    /// `None` unless it is a view.
    pub view: Option<ViewDefinition>,
}

impl CatalogTable {
    /// A table with no provider, comments or properties.
    pub fn new(name: TableName, table_type: TableType, storage: Storage, schema: Schema) -> CatalogTable {
        let (column_comments, properties) = Default::default();
        CatalogTable {
            name,
            table_type,
            provider: None,
            storage,
            schema,
            column_comments,
            comment: None,
            properties,
            view: None,
        }
    }

    /// Whether a Hive serde reads and writes it.
    pub fn is_hive(&self) -> bool {
        self.provider.as_deref().is_some_and(Storage::is_hive_provider)
    }
}

/// A view's query. It is kept as text and resolved again on each use, so it sees its tables as they are then.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewDefinition {
    /// The SQL after `AS`.
    pub text: String,
    /// The names of the query's columns, which the view's columns are taken from.
    pub query_columns: Vec<String>,
    /// The database that was current when the view was made.
    pub database: String,
    /// The settings that gave the text its meaning.
    pub settings: Properties,
}

/// Where files are, and which classes Hive would read and write them with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Storage {
    /// A path as it was written: nothing in it is escaped.
    pub location: Option<String>,
    /// The class that turns a row into a record, and back.
    pub serde: Option<String>,
    /// The class that splits a file into records.
    pub input_format: Option<String>,
    /// The class that writes records to a file.
    pub output_format: Option<String>,
    /// A serde's properties, or a data source's options.
    pub properties: Properties,
}

impl Storage {
    /// Whether `USING provider` asks for a Hive serde, rather than a data source.
    pub fn is_hive_provider(provider: &str) -> bool {
        provider.eq_ignore_ascii_case("hive")
    }

    /// Whether the serde is Hive's for Parquet, which the Parquet data source stands in for.
    pub fn is_parquet(&self) -> bool {
        self.serde.as_deref() == Some(HiveFormat::PARQUET.serde)
    }

    /// Takes from `format` each class that is not set.
    pub fn or_format(mut self, format: HiveFormat) -> Storage {
        self.serde.get_or_insert_with(|| format.serde.into());
        self.input_format.get_or_insert_with(|| format.input_format.into());
        self.output_format.get_or_insert_with(|| format.output_format.into());
        self
    }
}

/// The classes that `STORED AS name` stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HiveFormat {
    /// Turns a row into a record, and back.
    pub serde: &'static str,
    /// Splits a file into records.
    pub input_format: &'static str,
    /// Writes records to a file.
    pub output_format: &'static str,
}

impl HiveFormat {
    /// The default. Its serde is LazySimpleSerDe.
    pub const TEXT: HiveFormat = HiveFormat {
        serde: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
        input_format: "org.apache.hadoop.mapred.TextInputFormat",
        output_format: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
    };
    /// `STORED AS PARQUET`.
    pub const PARQUET: HiveFormat = HiveFormat {
        serde: "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
        input_format: "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
        output_format: "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
    };

    /// Looks up the name after `STORED AS`. `None` if Hive has no such format.
    pub fn named(name: &str) -> Option<catalyst_types::Result<HiveFormat>> {
        match name.to_ascii_lowercase().as_str() {
            "textfile" => Some(Ok(HiveFormat::TEXT)),
            "parquet" => Some(Ok(HiveFormat::PARQUET)),
            "sequencefile" | "rcfile" | "orc" | "avro" => Some(Err(catalyst_types::Error::not_implemented(
                format!("the Hive file format {}", name.to_uppercase()),
            ))),
            _ => None,
        }
    }
}
