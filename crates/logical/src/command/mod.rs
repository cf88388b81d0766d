//! Statements that do something, rather than only give rows.

mod alter;
mod definition;
mod insert;
mod question;
mod variables;

pub use alter::{ColumnChange, DatabaseChange, Measure, PropertyChange, TableChange};
use catalyst_expressions::Name;
use catalyst_types::Field;
pub use definition::{Columns, CreateTable, CreateTempViewUsing, CreateView, ViewQuery, ViewType};
pub use insert::{
    DataWritingCommand, InsertIntoDataSourceDirCommand, InsertIntoDir, InsertIntoHiveDirCommand,
    InsertIntoStatement, InsertIntoTable, LoadData, SaveMode,
};
pub use question::{Describe, Show, ShowFunctions};
pub use variables::VariableCommand;

use crate::{Database, PartitionSpec, Plan};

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

    // Other changes to a table's rows.
    /// `LOAD DATA`.
    LoadData(LoadData),
    /// `TRUNCATE TABLE`: deletes the rows, and keeps the table and its partitions.
    TruncateTable { name: Vec<Name>, partition: PartitionSpec },

    // Changes to the catalog.
    /// `CREATE DATABASE`, or `CREATE SCHEMA`.
    CreateDatabase { name: Vec<Name>, database: Database, if_not_exists: bool },
    /// `ALTER DATABASE`, or `COMMENT ON DATABASE`.
    AlterDatabase { name: Vec<Name>, change: DatabaseChange },
    /// `DROP DATABASE`. It must be empty, unless `cascade` drops its tables too.
    DropDatabase { name: Vec<Name>, if_exists: bool, cascade: bool },
    /// `CREATE TABLE`.
    CreateTable(CreateTable),
    /// `CREATE [TEMPORARY] VIEW ... AS query`.
    CreateView(CreateView),
    /// `CREATE TEMPORARY VIEW ... USING provider`, which names some files.
    CreateTempViewUsing(CreateTempViewUsing),
    /// `ALTER TABLE`, or `ALTER VIEW` if `is_view`.
    AlterTable { name: Vec<Name>, is_view: bool, change: TableChange },
    /// `ALTER VIEW name AS query`.
    AlterViewAs { name: Vec<Name>, query: ViewQuery },
    /// `DROP TABLE`, or `DROP VIEW` if `is_view`.
    DropTable { name: Vec<Name>, if_exists: bool, is_view: bool },
    /// `ANALYZE TABLE`, which measures the table itself if `partition` is empty.
    AnalyzeTable { name: Vec<Name>, partition: PartitionSpec, measure: Measure },
    /// `ANALYZE TABLES [IN database]`.
    AnalyzeTables { database: Option<Vec<Name>>, measure: Measure },

    // Questions about the catalog.
    /// `SHOW ...`.
    Show(Show),
    /// `DESCRIBE ...`.
    Describe(Describe),

    // The session's own state.
    /// `CACHE [LAZY] TABLE name [AS query]`.
    CacheTable { name: Vec<Name>, is_lazy: bool, query: Option<ViewQuery> },
    /// `UNCACHE TABLE name` or `REFRESH TABLE name`, and with no name `CLEAR CACHE` or `REFRESH path`.
    Uncache { name: Option<Vec<Name>>, if_exists: bool },
    /// `DECLARE`, `SET VAR` or `DROP TEMPORARY VARIABLE`.
    Variables(VariableCommand),
    /// `USE database`, which chooses where unqualified names are looked up.
    Use { database: Vec<Name> },
    /// `SET key=value`; with no value it shows one setting, and with no key all that were changed.
    Set { key: Option<String>, value: Option<String> },
    /// `RESET key` restores a setting's default, and with no key those of all.
    Reset { key: Option<String> },
    /// `statement` is as the parser gave it, and is not a child.
    Explain { statement: Plan, mode: ExplainMode },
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
    ($command:expr) => {
        match $command {
            Command::InsertIntoDir(InsertIntoDir { query, .. })
            | Command::InsertIntoStatement(InsertIntoStatement { query, .. })
            | Command::InsertIntoHiveDir(InsertIntoHiveDirCommand { query, .. })
            | Command::InsertIntoDataSourceDir(InsertIntoDataSourceDirCommand { query, .. })
            | Command::InsertIntoTable(InsertIntoTable { query, .. })
            | Command::CreateTable(CreateTable { query: Some(query), .. })
            | Command::CreateView(CreateView { query: ViewQuery { plan: query, .. }, .. })
            | Command::AlterViewAs { query: ViewQuery { plan: query, .. }, .. }
            | Command::CacheTable { query: Some(ViewQuery { plan: query, .. }), .. }
            | Command::Describe(Describe::Query(query)) => Some(query),
            _ => None,
        }
    };
}

impl Command {
    /// The query that it writes, stores or describes, which is its only child.
    pub fn query(&self) -> Option<&Plan> {
        query!(self)
    }

    pub(crate) fn query_mut(&mut self) -> Option<&mut Plan> {
        query!(self)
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
        !self.is_placeholder()
            && self.as_data_writing().is_none()
            && !matches!(
                self,
                InsertIntoDataSourceDir(_)
                    | LoadData(_)
                    | TruncateTable { .. }
                    | AnalyzeTable { .. }
                    | AnalyzeTables { .. }
            )
    }

    /// Whether the analyzer must still turn it into another command.
    pub(crate) fn is_placeholder(&self) -> bool {
        matches!(self, Command::InsertIntoDir(_) | Command::InsertIntoStatement(_))
    }

    /// The columns of the rows that it answers with.
    pub fn fields(&self) -> Vec<Field> {
        match self {
            Command::Show(show) => show.fields(),
            Command::Describe(describe) => describe.fields(),
            Command::Set { .. } => question::fields(&["key", "value"]),
            Command::Explain { .. } => question::fields(&["plan"]),
            _ => Vec::new(),
        }
    }
}
