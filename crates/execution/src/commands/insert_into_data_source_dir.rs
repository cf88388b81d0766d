//! `InsertIntoDataSourceDirCommand`: writes a query's rows to a directory with a data source, such as Parquet or CSV.
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'missing' USING csv OPTIONS (header 'true') SELECT * FROM orders
//! ```
//!
//! A plan that is built in Rust can also give it partition columns, and any [`SaveMode`].

use catalyst_expressions::{Attribute, Expr};
use catalyst_formats::data_source;
use catalyst_logical::Plan;
use catalyst_logical::command::{InsertIntoDataSourceDirCommand, SaveMode};
use catalyst_types::{Result, bail};

use super::CommandContext;
use super::layout::partition_columns_last;
use super::partition_writer::PartitionWriter;
use super::publish::{failed_inserting, require_location};
use crate::write_files;

pub(super) fn run(command: &InsertIntoDataSourceDirCommand, cx: &CommandContext) -> Result<()> {
    let location = require_location(&command.storage)?;
    let format = data_source(&command.provider, &command.storage.properties, cx.conf)?;
    let target = cx.resolve_directory(location, false)?;
    match command.mode {
        SaveMode::Ignore if target.try_exists()? => return Ok(()),
        SaveMode::ErrorIfExists if target.try_exists()? => {
            bail!(
                "PATH_ALREADY_EXISTS",
                "{target} already exists. Choose to append to it or to overwrite it."
            )
        }
        _ => {}
    }
    let query = in_stored_order(command)?;
    let (fields, overwrite) = (query.schema(), command.mode == SaveMode::Overwrite);
    let (data_fields, partition_fields) = fields.split_at(fields.len() - command.partition_columns.len());
    let (schema, query) = (data_fields.into(), (cx.plan_query)(&query)?);
    let is_dynamic =
        overwrite && !partition_fields.is_empty() && command.storage.overwrites_dynamically(cx.conf)?;
    let write_and_publish = || {
        format.check_schema(&schema)?;
        let mut staging = cx.stage(&target, overwrite && !is_dynamic)?;
        if partition_fields.is_empty() {
            write_files(&query, cx.conf, cx.plan_query, &*format, &schema, &staging)?;
            return Ok(staging.publish()?);
        }
        let directory = &|name: &str| Ok(staging.subdirectory(name)?);
        let writer =
            PartitionWriter { format: &*format, schema, partition_fields, zone: cx.zone(), directory };
        for name in writer.write(&query, cx)?.iter().filter(|_| is_dynamic) {
            staging.replace_subdirectory(name)?;
        }
        Ok(staging.publish()?)
    };
    write_and_publish().map_err(failed_inserting(location))
}

/// The query with its partition columns last.
fn in_stored_order(command: &InsertIntoDataSourceDirCommand) -> Result<Plan> {
    let query = &command.query;
    if command.partition_columns.is_empty() {
        return Ok(query.clone());
    }
    let order = partition_columns_last(&query.schema(), &command.partition_columns)?;
    let columns = order.into_iter().map(|position| -> &Attribute { &query.output()[position] });
    Ok(query.project(Expr::columns(columns)))
}
