//! Statements that do something, rather than only give rows.

mod definition;
mod insert;

use catalyst_expressions::Name;
use catalyst_types::{DataType, Field};
pub use definition::{CreateTable, CreateTempViewUsing, CreateView};
pub use insert::{
    DataWritingCommand, InsertIntoDataSourceDirCommand, InsertIntoDir, InsertIntoHiveDirCommand,
    InsertIntoStatement, InsertIntoTable,
};

use crate::Plan;

/// A statement that runs as soon as it is given. The `execution` crate says how.
#[derive(Clone, PartialEq)]
#[allow(clippy::large_enum_variant)] // it is only ever held behind the pointer in a `Plan`
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Command {
    // Writes, as the parser gives them.
    /// `INSERT OVERWRITE DIRECTORY`, in either of its forms.
    InsertIntoDir(InsertIntoDir),
    /// `INSERT` into a table that is not looked up yet.
    InsertIntoStatement(InsertIntoStatement),

    // Writes, as the analyzer resolves them.
    /// `INSERT OVERWRITE DIRECTORY` in Hive's form, which is the default.
    InsertIntoHiveDir(InsertIntoHiveDirCommand),
    /// `INSERT OVERWRITE DIRECTORY ... USING provider`.
    InsertIntoDataSourceDir(InsertIntoDataSourceDirCommand),
    /// `INSERT` into a table, with the query's columns matched to the table's.
    InsertIntoTable(InsertIntoTable),

    // Changes to the catalog.
    /// `CREATE TABLE`, with or without `AS query`.
    CreateTable(CreateTable),
    /// `CREATE [TEMPORARY] VIEW ... AS query`.
    CreateView(CreateView),
    /// `CREATE TEMPORARY VIEW ... USING provider`, which names some files.
    CreateTempViewUsing(CreateTempViewUsing),
    /// `DROP TABLE`, or `DROP VIEW` if `is_view`.
    DropTable { name: Vec<Name>, if_exists: bool, is_view: bool },
    /// `CREATE DATABASE`, or `CREATE SCHEMA`.
    CreateDatabase { name: Vec<Name>, if_not_exists: bool },
    /// `TRUNCATE TABLE`: deletes the rows, and keeps the table.
    TruncateTable { name: Vec<Name> },
    /// `DROP DATABASE`. It must be empty, unless `cascade` drops its tables too.
    DropDatabase { name: Vec<Name>, if_exists: bool, cascade: bool },

    // Questions about the catalog.
    /// `SHOW DATABASES [LIKE pattern]`.
    ShowDatabases { pattern: Option<String> },
    /// `SHOW TABLES [IN database] [LIKE pattern]`. With no database, it lists the current one.
    ShowTables { database: Option<Vec<Name>>, pattern: Option<String> },
    /// `DESCRIBE name`: a row for each column.
    DescribeTable { name: Vec<Name> },
    /// `SHOW FUNCTIONS`: a row for each name.
    ShowFunctions(ShowFunctions),
    /// `DESCRIBE FUNCTION [EXTENDED] name`.
    DescribeFunction { name: Vec<Name>, extended: bool },

    // The session's own state.
    /// `USE database`, which chooses where unqualified names are looked up.
    Use { database: Vec<Name> },
    /// `SET key=value`; with no value it shows one setting, and with no key all that were changed.
    Set { key: Option<String>, value: Option<String> },
    /// `RESET key` restores a setting's default, and with no key those of all.
    Reset { key: Option<String> },
    /// `statement` is as the parser gave it, and is not a child.
    Explain { statement: Plan, mode: ExplainMode },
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

/// How much `EXPLAIN` shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExplainMode {
    /// The physical plan.
    Simple,
    /// The parsed, analyzed, optimized and physical plans.
    Extended,
    /// Each compiled stage, and the pipelines that the plan is lowered to.
    Codegen,
    /// The optimized plan with its size estimates, and the physical plan.
    Cost,
    /// The physical plan as a tree of names, and then each operator's details.
    Formatted,
}

/// Finds a command's query, through `&` or `&mut`.
macro_rules! query {
    ($command:expr, $optional:ident) => {
        match $command {
            Command::InsertIntoDir(InsertIntoDir { query, .. })
            | Command::InsertIntoStatement(InsertIntoStatement { query, .. })
            | Command::InsertIntoHiveDir(InsertIntoHiveDirCommand { query, .. })
            | Command::InsertIntoDataSourceDir(InsertIntoDataSourceDirCommand { query, .. })
            | Command::InsertIntoTable(InsertIntoTable { query, .. })
            | Command::CreateView(CreateView { query, .. }) => Some(query),
            Command::CreateTable(create) => create.query.$optional(),
            _ => None,
        }
    };
}

impl Command {
    /// The query that it writes or stores, which is its only child.
    pub fn query(&self) -> Option<&Plan> {
        query!(self, as_ref)
    }

    pub(crate) fn query_mut(&mut self) -> Option<&mut Plan> {
        query!(self, as_mut)
    }

    /// This command, if it is a [`DataWritingCommand`].
    pub fn as_data_writing(&self) -> Option<&dyn DataWritingCommand> {
        match self {
            Command::InsertIntoHiveDir(command) => Some(command),
            Command::InsertIntoTable(command) => Some(command),
            _ => None,
        }
    }

    /// Whether it has something to do where nothing may be written: it changes or reads names and settings, rather
    /// than only rows.
    pub fn can_be_drafted(&self) -> bool {
        use Command::*;
        match self {
            InsertIntoDir(_) | InsertIntoStatement(_) | InsertIntoHiveDir(_) | InsertIntoDataSourceDir(_) => {
                false
            }
            InsertIntoTable(_) | TruncateTable { .. } => false,
            CreateTable(_) | CreateView(_) | CreateTempViewUsing(_) | DropTable { .. } => true,
            CreateDatabase { .. } | DropDatabase { .. } | Use { .. } | Set { .. } | Reset { .. } => true,
            ShowDatabases { .. } | ShowTables { .. } | DescribeTable { .. } | Explain { .. } => true,
            ShowFunctions(_) | DescribeFunction { .. } => true,
        }
    }

    /// Whether the analyzer must still turn it into another command.
    pub(crate) fn is_placeholder(&self) -> bool {
        matches!(self, Command::InsertIntoDir(_) | Command::InsertIntoStatement(_))
    }

    /// The columns of the rows that it answers with.
    pub fn fields(&self) -> Vec<Field> {
        let strings = |names: &[&str]| {
            names.iter().map(|name| Field::new(*name, DataType::String, true)).collect::<Vec<_>>()
        };
        match self {
            Command::ShowDatabases { .. } => strings(&["namespace"]),
            Command::ShowTables { .. } => [
                strings(&["namespace", "tableName"]),
                vec![Field::new("isTemporary", DataType::Boolean, false)],
            ]
            .concat(),
            Command::DescribeTable { .. } => strings(&["col_name", "data_type", "comment"]),
            Command::ShowFunctions(_) => strings(&["function"]),
            Command::DescribeFunction { .. } => strings(&["function_desc"]),
            Command::Set { .. } => strings(&["key", "value"]),
            Command::Explain { .. } => strings(&["plan"]),
            _ => Vec::new(),
        }
    }
}
