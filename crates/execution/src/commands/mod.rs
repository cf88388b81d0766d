//! Runs commands: the statements that write files, or change or describe the catalog.
//!
//! Read `insert_into_hive_dir.rs` first, then `insert_into_table.rs`, `table_write.rs` and `edit.rs`.

mod alter_table;
mod analyze;
mod cache;
mod columns;
mod context;
mod create_table;
mod create_view;
mod databases;
mod drop;
mod edit;
mod entry_files;
mod insert_into_data_source_dir;
mod insert_into_hive_dir;
mod insert_into_table;
mod layout;
mod load_data;
mod partition_writer;
mod partitions;
mod publish;
mod questions;
mod several_inserts;
mod table_write;
mod truncate_table;
mod variables;
mod workspace;

use catalyst_catalog::Catalog;
use catalyst_logical::Command::{self, *};
use catalyst_planner::{SparkPlan, SparkPlanKind};
use catalyst_types::{Error, Field, Result, Row};
pub use context::CommandContext;
pub use workspace::Workspace;

use crate::job::check_cancelled;
use crate::schedule::with_worker_stack;

/// Runs the command at the root of `plan`, and gives the rows that it answers with. Most answer with none.
///
/// `SET`, `RESET` and `EXPLAIN` are about the session itself, which runs them.
pub fn run_command(plan: &SparkPlan, cx: &CommandContext) -> Result<Vec<Row>> {
    with_worker_stack(|| run(plan, cx))
}

fn run(plan: &SparkPlan, cx: &CommandContext) -> Result<Vec<Row>> {
    use SparkPlanKind::{DataWritingCommand, ExecutedCommand};
    check_cancelled()?;
    let only_declares = matches!(plan.kind(), ExecutedCommand(command) if command.can_be_drafted());
    match plan.kind() {
        _ if cx.is_draft() && !only_declares => {}
        DataWritingCommand { command: InsertIntoHiveDir(insert), child } => {
            insert_into_hive_dir::run(insert, child, cx)?
        }
        DataWritingCommand { command: InsertIntoTable(insert), child } => {
            insert_into_table::run(insert, child, cx)?
        }
        ExecutedCommand(Show(show)) => return questions::show(show, cx),
        ExecutedCommand(Describe(describe)) => return questions::describe(describe, cx),
        ExecutedCommand(command) => change(command, cx)?,
        _ => return Err(Error::internal(format!("This is not a command that can be run:\n{plan}"))),
    }
    Ok(Vec::new())
}

fn change(command: &Command, cx: &CommandContext) -> Result<()> {
    match command {
        InsertIntoDataSourceDir(insert) => insert_into_data_source_dir::run(insert, cx),
        LoadData(load) => load_data::run(load, cx),
        TruncateTable { name, partition } => truncate_table::run(name, partition, cx),
        CreateDatabase { name, database, if_not_exists } => {
            databases::create(name, database, *if_not_exists, cx)
        }
        AlterDatabase { name, change } => databases::alter(name, change, cx),
        DropDatabase { name, if_exists, cascade } => drop::database(name, *if_exists, *cascade, cx),
        CreateTable(create) => create_table::run(create, cx),
        CreateView(create) => create_view::over_query(create, cx),
        CreateTempViewUsing(create) => create_view::over_files(create, cx),
        AlterTable { name, is_view, change } => alter_table::run(name, *is_view, change, cx),
        AlterViewAs { name, query } => create_view::replace_query(name, query, cx),
        DropTable { name, if_exists, is_view } => drop::table(name, *if_exists, *is_view, cx),
        AnalyzeTable { name, partition, measure } => analyze::table(name, partition, measure, cx),
        AnalyzeTables { database, measure } => analyze::tables(database.as_deref(), measure, cx),
        CacheTable { name, is_lazy, query } => cache::cache(name, *is_lazy, query.as_ref(), cx),
        Uncache { name, if_exists } => cache::uncache(name.as_deref(), *if_exists, cx),
        Variables(command) => variables::run(command, cx),
        Use { database } => cx.catalog().set_current_database(Catalog::database_name(database)?),
        other => Err(Error::internal(format!("{} is not a command that can be run here.", other.name()))),
    }
}

/// Where the field with this name is, in any letter case.
fn position_of(name: &str, fields: &[Field]) -> Option<usize> {
    let name = name.to_lowercase();
    fields.iter().position(|field| field.name.to_lowercase() == name)
}
