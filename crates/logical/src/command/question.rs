//! The commands that only look at the catalog: `SHOW` and `DESCRIBE`.

use catalyst_expressions::Name;
use catalyst_types::{DataType, Field};

use crate::{PartitionSpec, Plan};

/// What `SHOW` lists. With no `database`, it looks in the current one.
#[derive(Clone, PartialEq)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Show {
    /// `SHOW CATALOGS [LIKE pattern]`.
    Catalogs { pattern: Option<String> },
    /// `SHOW CURRENT DATABASE`.
    CurrentDatabase,
    /// `SHOW DATABASES [IN parent] [LIKE pattern]`.
    Databases { parent: Vec<Name>, pattern: Option<String> },
    /// `SHOW TABLES [IN database] [LIKE pattern] [AS JSON]`.
    Tables { database: Option<Vec<Name>>, pattern: Option<String>, as_json: bool },
    /// `SHOW TABLE EXTENDED [IN database] LIKE pattern [PARTITION (...)]`.
    TablesExtended { database: Option<Vec<Name>>, pattern: String, partition: PartitionSpec },
    /// `SHOW VIEWS [IN database] [LIKE pattern]`.
    Views { database: Option<Vec<Name>>, pattern: Option<String> },
    /// `SHOW COLUMNS IN table [IN database]`.
    Columns { table: Vec<Name>, database: Option<Vec<Name>> },
    /// `SHOW TBLPROPERTIES table [(key)]`.
    Properties { table: Vec<Name>, key: Option<String> },
    /// `SHOW PARTITIONS table [PARTITION (...)]`.
    Partitions { table: Vec<Name>, partition: PartitionSpec },
    /// `SHOW CREATE TABLE table [AS SERDE]`.
    CreateTable { table: Vec<Name>, as_serde: bool },
    /// `SHOW FUNCTIONS`: a row for each name.
    Functions(ShowFunctions),
}

/// `SHOW FUNCTIONS`.
#[derive(Clone, PartialEq)]
pub struct ShowFunctions {
    /// Whether the built-in functions are listed.
    pub built_in: bool,
    /// Whether those that a program has registered are.
    pub registered: bool,
    /// A database that must exist. No function belongs to one.
    pub database: Option<Vec<Name>>,
    /// What the names must match.
    pub pattern: Option<String>,
}

/// What `DESCRIBE` is about.
#[derive(Clone, PartialEq)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Describe {
    /// `DESCRIBE DATABASE [EXTENDED] name`.
    Database { name: Vec<Name>, extended: bool },
    /// `DESCRIBE [EXTENDED] name [PARTITION (...)]`: a row for each column, and then the details.
    Table { name: Vec<Name>, extended: bool, partition: PartitionSpec },
    /// `DESCRIBE EXTENDED name [PARTITION (...)] AS JSON`.
    Json { name: Vec<Name>, partition: PartitionSpec },
    /// `DESCRIBE [EXTENDED] table column`.
    Column { table: Vec<Name>, column: Vec<Name>, extended: bool },
    /// `DESCRIBE [QUERY] query`: a row for each column.
    Query(Plan),
    /// `DESCRIBE FUNCTION [EXTENDED] name`.
    Function { name: Vec<Name>, extended: bool },
}

impl Show {
    pub(super) fn fields(&self) -> Vec<Field> {
        fields(match self {
            Show::Catalogs { .. } => &["catalog"],
            Show::CurrentDatabase => &["catalog", "namespace"],
            Show::Databases { .. } => &["namespace"],
            Show::Tables { as_json: true, .. } => &["json_metadata"],
            Show::Tables { .. } => &["namespace", "tableName", IS_TEMPORARY],
            Show::TablesExtended { .. } => &["namespace", "tableName", IS_TEMPORARY, "information"],
            Show::Views { .. } => &["namespace", "viewName", IS_TEMPORARY],
            Show::Columns { .. } => &["col_name"],
            Show::Properties { .. } => &["key", "value"],
            Show::Partitions { .. } => &["partition"],
            Show::CreateTable { .. } => &["createtab_stmt"],
            Show::Functions(_) => &["function"],
        })
    }
}

impl Describe {
    pub(super) fn fields(&self) -> Vec<Field> {
        fields(match self {
            Describe::Database { .. } | Describe::Column { .. } => &["info_name", "info_value"],
            Describe::Table { .. } | Describe::Query(_) => &["col_name", "data_type", "comment"],
            Describe::Json { .. } => &["json_metadata"],
            Describe::Function { .. } => &["function_desc"],
        })
    }
}

/// The only column of an answer that is not text.
const IS_TEMPORARY: &str = "isTemporary";

pub(super) fn fields(names: &[&str]) -> Vec<Field> {
    let field = |name: &&str| match *name {
        IS_TEMPORARY => Field::new(*name, DataType::Boolean, false),
        _ => Field::new(*name, DataType::String, true),
    };
    names.iter().map(field).collect()
}
