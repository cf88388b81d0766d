//! `InsertIntoHiveDirCommand`: writes a query's rows to a directory with a Hive serde.
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'missing' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
//! SELECT * FROM orders EXCEPT ALL SELECT * FROM backup
//! ```
//!
//! A Hive serde knows how to write tables, not directories. So the command describes the directory as a table
//! that is never registered, and writes that.

use catalyst_catalog::Warehouse;
use catalyst_formats::hive_format;
use catalyst_logical::command::{DataWritingCommand, InsertIntoHiveDirCommand};
use catalyst_logical::{CatalogTable, HiveFormat, TableName, TableType};
use catalyst_planner::SparkPlan;
use catalyst_types::Result;

use super::CommandContext;
use super::publish::{failed_inserting, require_location};
use crate::sources::{hive_description, with_hive_options};
use crate::write_files;

pub(super) fn run(command: &InsertIntoHiveDirCommand, query: &SparkPlan, cx: &CommandContext) -> Result<()> {
    let location = require_location(&command.storage)?;

    // Describe the target as a temporary table, and that table as Hive would.
    let name = TableName { database: Warehouse::DEFAULT_DATABASE.into(), table: location.into() };
    let table = CatalogTable::new(
        name,
        TableType::View,
        with_hive_options(command.storage.clone())?,
        command.output_schema(query.output()),
    );
    let mut description = hive_description(&table);

    // `serialization.lib` is the statement's serde, or else LazySimpleSerDe.
    description.serde = table.storage.serde.as_deref().unwrap_or(HiveFormat::TEXT.serde).into();

    // The session's Hadoop and Hive settings choose the rest, such as the compression.
    let format = hive_format(&description, cx.conf)?;
    format.check_schema(&table.schema)?;

    let target = cx.resolve_directory(location, command.is_local)?;
    let write_and_publish = || {
        // The temporary directory is deleted when it is dropped, however this ends. Missing parents are created.
        let temporary = cx.stage(&target, command.overwrite)?;
        write_files(query, cx.conf, cx.plan_query, &*format, &table.schema, &temporary)?;
        Ok(temporary.publish()?)
    };
    write_and_publish().map_err(failed_inserting(location))
}
