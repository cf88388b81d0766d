//! `INSERT INTO` and `INSERT OVERWRITE` a table.
//!
//! ```sql
//! INSERT OVERWRITE sales PARTITION (country = 'se', day) SELECT id, day FROM arrivals
//! ```

use std::collections::BTreeSet;

use catalyst_logical::CatalogTable;
use catalyst_logical::command::InsertIntoTable;
use catalyst_planner::SparkPlan;
use catalyst_types::{Error, Result, Value};

use super::CommandContext;
use super::partition_writer::PartitionWriter;
use super::table_write::{Replaces, TableWrite};
use crate::sources::{stored_schema, table_format};
use crate::write_files;

pub(super) fn run(command: &InsertIntoTable, query: &SparkPlan, cx: &CommandContext) -> Result<()> {
    let table = &*command.table;
    let given: Vec<Option<Value>> = command.static_values.iter().cloned().map(Some).collect();
    let is_skipped = |table: &CatalogTable| {
        Ok::<_, Error>(
            command.if_partition_not_exists && !table.partitions_matching(&given, cx.zone())?.is_empty(),
        )
    };
    let insert = || {
        if is_skipped(table)? {
            return Ok(());
        }
        let has_dynamic_columns = given.len() < table.partition_columns.len();
        let replaces = match command.overwrite {
            false => Replaces::Nothing,
            true if has_dynamic_columns && table.overwrites_dynamically(cx.conf)? => Replaces::Written,
            true => Replaces::Matching(given.clone()),
        };
        check_target(table, command.overwrite, cx)?;
        let write = TableWrite::start(table, cx)?;
        let written = write_rows(table, &command.static_values, query, &write, cx)?;
        let (edit, now) = cx.edit_table(&table.name)?;
        if is_skipped(&now)? { Ok(()) } else { write.commit(&written, replaces, edit, now, cx) }
    };
    insert().map_err(|cause| cause.context(format!("Failed inserting into {}", table.name.quoted())))
}

/// Finds what is wrong with the table's directory before the query has run.
fn check_target(table: &CatalogTable, overwrite: bool, cx: &CommandContext) -> Result<()> {
    let root = cx.stored(table.location())?;
    if overwrite {
        cx.check_deletable(&root, &[])?;
    }
    let is_partition =
        |entry: &catalyst_storage::Entry| entry.is_directory() && entry.location.name().contains('=');
    if table.partition_columns.is_empty() && !table.is_managed() && root.entries()?.iter().any(is_partition) {
        return Err(Error::not_implemented(
            "writing partitioned files through a table that has no PARTITIONED BY",
        ));
    }
    Ok(())
}

/// Stages the rows of `query`, which has the table's columns, and gives the names of their partitions.
pub(super) fn write_rows(
    table: &CatalogTable,
    static_values: &[Value],
    query: &SparkPlan,
    write: &TableWrite,
    cx: &CommandContext,
) -> Result<BTreeSet<String>> {
    if table.buckets.is_some() {
        return Err(Error::not_implemented("writing a bucketed table"));
    }
    let (format, schema) = (table_format(table, cx.conf)?, stored_schema(table));
    format.check_schema(&schema)?;
    if static_values.len() == table.partition_columns.len() {
        let name = table.partition_name(static_values, cx.zone())?;
        write_files(query, cx.conf, cx.plan_query, &*format, &schema, &write.directory(&name)?)?;
        return Ok([name].into());
    }
    let partition_fields = &table.directory_fields();
    let directory = &|name: &str| write.directory(name);
    PartitionWriter { format: &*format, schema, partition_fields, zone: cx.zone(), directory }
        .write(query, cx)
}
