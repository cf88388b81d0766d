//! `INSERT INTO` and `INSERT OVERWRITE` a table.

use catalyst_logical::CatalogTable;
use catalyst_logical::command::InsertIntoTable;
use catalyst_planner::SparkPlan;
use catalyst_types::{Field, Result, Schema};

use super::CommandContext;
use super::publish::require_location;
use crate::sources::table_format;

pub(super) fn run(command: &InsertIntoTable, query: &SparkPlan, cx: &CommandContext) -> Result<()> {
    write_table(&command.table, query, command.overwrite, cx)
}

/// Writes the files of a table, which need not be in the catalog yet.
pub(super) fn write_table(
    table: &CatalogTable,
    query: &SparkPlan,
    overwrite: bool,
    cx: &CommandContext,
) -> Result<()> {
    let target = cx.workspace.locate(require_location(&table.storage)?)?;
    // The lengths of CHAR and VARCHAR columns belong to the table, and not to its files.
    let schema: Schema = table.schema.iter().map(|field| Field { lengths: None, ..field.clone() }).collect();
    let written = cx.write(query, &*table_format(table, cx.conf)?, &schema, &target, overwrite);
    written.map_err(|cause| cause.context(format!("Failed inserting into {}", table.name.quoted())))
}
