//! Runs commands: the statements that write files, or change or describe the catalog.
//!
//! Read `insert_into_hive_dir.rs` first.

mod create_table;
mod create_view;
mod describe;
mod describe_functions;
mod drop;
mod insert_into_data_source_dir;
mod insert_into_hive_dir;
mod insert_into_table;
mod publish;
mod several_inserts;
mod truncate_table;
mod workspace;

use catalyst_catalog::Catalog;
use catalyst_expressions::Name;
use catalyst_logical::{Command, Plan, TableName};
use catalyst_planner::{SparkPlan, SparkPlanKind};
use catalyst_types::{Error, Result, Row, SqlConf};
pub use workspace::Workspace;

use crate::PlanQuery;
use crate::job::check_cancelled;

/// What a command can use.
pub struct CommandContext<'a> {
    /// The catalog, and the directory that relative paths start from.
    pub workspace: &'a Workspace,
    /// The session's settings.
    pub conf: &'a SqlConf,
    /// The statement before it was optimized, which still names every input that the user did.
    pub analyzed: &'a Plan,
    /// Optimizes and plans a query that a command holds.
    pub plan_query: PlanQuery<'a>,
}

impl CommandContext<'_> {
    fn catalog(&self) -> &Catalog {
        &self.workspace.catalog
    }

    fn table_name(&self, parts: &[Name]) -> Result<TableName> {
        Catalog::table_name(parts, &self.catalog().current_database())
    }
}

/// Runs the command at the root of `plan`, and gives the rows that it answers with. Most answer with none.
///
/// `SET`, `RESET` and `EXPLAIN` are about the session itself, which runs them.
pub fn run_command(plan: &SparkPlan, cx: &CommandContext) -> Result<Vec<Row>> {
    use SparkPlanKind::{DataWritingCommand, ExecutedCommand};
    check_cancelled()?;
    let only_declares = matches!(plan.kind(), ExecutedCommand(command) if command.can_be_drafted());
    if cx.catalog().warehouse().is_draft() && !only_declares {
        return Ok(Vec::new());
    }
    match plan.kind() {
        DataWritingCommand { command: Command::InsertIntoHiveDir(insert), child } => {
            insert_into_hive_dir::run(insert, child, cx)?
        }
        DataWritingCommand { command: Command::InsertIntoTable(insert), child } => {
            insert_into_table::run(insert, child, cx)?
        }
        ExecutedCommand(Command::InsertIntoDataSourceDir(insert)) => {
            insert_into_data_source_dir::run(insert, cx)?
        }
        ExecutedCommand(Command::CreateTable(create)) => create_table::run(create, cx)?,
        ExecutedCommand(Command::CreateView(create)) => create_view::over_query(create, cx)?,
        ExecutedCommand(Command::CreateTempViewUsing(create)) => create_view::over_files(create, cx)?,
        ExecutedCommand(Command::DropTable { name, if_exists, is_view }) => {
            drop::table(name, *if_exists, *is_view, cx)?
        }
        ExecutedCommand(Command::TruncateTable { name }) => truncate_table::run(name, cx)?,
        ExecutedCommand(Command::DropDatabase { name, if_exists, cascade }) => {
            drop::database(name, *if_exists, *cascade, cx)?
        }
        ExecutedCommand(Command::CreateDatabase { name, if_not_exists }) => {
            let (warehouse, name) = (cx.catalog().warehouse(), Catalog::database_name(name)?);
            if !(*if_not_exists && warehouse.has_database(&name)) {
                warehouse.create_database(&name)?;
            }
        }
        ExecutedCommand(Command::Use { database }) => {
            cx.catalog().set_current_database(Catalog::database_name(database)?)?
        }
        ExecutedCommand(Command::ShowDatabases { pattern }) => {
            return describe::databases(pattern.as_deref(), cx);
        }
        ExecutedCommand(Command::ShowTables { database, pattern }) => {
            return describe::tables(database.as_deref(), pattern.as_deref(), cx);
        }
        ExecutedCommand(Command::DescribeTable { name }) => return describe::columns(name, cx),
        ExecutedCommand(Command::ShowFunctions(show)) => return describe_functions::list(show, cx),
        ExecutedCommand(Command::DescribeFunction { name, extended }) => {
            return describe_functions::describe(name, *extended, cx);
        }
        _ => return Err(Error::internal(format!("This is not a command that can be run:\n{plan}"))),
    }
    Ok(Vec::new())
}
