//! `CREATE TABLE`, with or without `AS query`.

use catalyst_catalog::Warehouse;
use catalyst_expressions::{Attribute, Expr};
use catalyst_formats::storage_error;
use catalyst_logical::command::CreateTable;
use catalyst_logical::{CatalogTable, HiveFormat, Storage, TableName, TableType};
use catalyst_storage::Location;
use catalyst_types::settings::DEFAULT_DATA_SOURCE;
use catalyst_types::{DataType, Field, Result, bail};

use super::insert_into_table::write_table;
use super::{CommandContext, Workspace};
use crate::sources::table_format;

pub(super) fn run(command: &CreateTable, cx: &CommandContext) -> Result<()> {
    let (warehouse, name) = (cx.catalog().warehouse(), cx.table_name(&command.name)?);
    warehouse.check_name(&name)?;
    if warehouse.table(&name)?.is_some() {
        return if command.if_not_exists { Ok(()) } else { Err(Warehouse::already_exists(&name)) };
    }
    let location = cx
        .workspace
        .locate(&command.storage.location.clone().unwrap_or_else(|| warehouse.managed_location(&name)))?;
    let mut table = describe(command, name, &location, cx);
    let format = table_format(&table, cx.conf)?;
    if table.schema.is_empty() {
        let files = if location.exists() { Workspace::files_at(&location)? } else { Vec::new() };
        table.schema = format.infer_schema(&files)?.iter().map(Field::as_nullable).collect();
    }

    // A size that cannot be read would otherwise fail every later query of the table.
    table.declared_size()?;
    if warehouse.is_draft() {
        return warehouse.create_table(&table, false);
    }

    // Dropping a managed table deletes its directory, so it must not adopt files that were there before.
    let must_be_empty = table.table_type == TableType::Managed || command.query.is_some();
    if must_be_empty
        && location
            .as_path()
            .read_dir()
            .map_or(location.exists(), |mut entries| entries.any(|entry| is_visible(&entry)))
    {
        bail!(
            "LOCATION_ALREADY_EXISTS",
            "{} cannot be made at {location}, which is not empty.",
            table.name.quoted()
        );
    }
    // The table is recorded last, so nobody sees it without its rows.
    match &command.query {
        Some(query) => {
            let as_stored = |(column, field): (&Attribute, &Field)| {
                Expr::from(column).cast(field.data_type.clone(), cx.conf.dialect()).alias(field.name.clone())
            };
            let query =
                query.project(query.output().iter().zip(table.schema.iter()).map(as_stored).collect());
            write_table(&table, &(cx.plan_query)(&query)?, false, cx)?;
        }
        None if table.table_type == TableType::Managed => {
            location.create_directory().map_err(storage_error)?
        }
        None => {}
    }
    warehouse.create_table(&table, false)
}

/// A killed write may have left a hidden directory behind. That holds nobody's data.
fn is_visible(entry: &std::io::Result<std::fs::DirEntry>) -> bool {
    !entry.as_ref().is_ok_and(|entry| entry.file_name().as_encoded_bytes().starts_with(b".catalyst-"))
}

fn describe(
    command: &CreateTable,
    name: TableName,
    location: &Location,
    cx: &CommandContext,
) -> CatalogTable {
    let provider =
        command.provider.clone().unwrap_or_else(|| cx.conf.get(&DEFAULT_DATA_SOURCE)).to_lowercase();
    let table_type =
        if command.storage.location.is_some() { TableType::External } else { TableType::Managed };
    let storage = Storage { location: Some(location.to_string()), ..command.storage.clone() };
    let storage =
        if Storage::is_hive_provider(&provider) { storage.or_format(HiveFormat::TEXT) } else { storage };
    let schema =
        command.query.as_ref().map_or_else(|| command.schema.clone(), |query| query.declared_schema());
    // Files can hold a NULL anywhere, whatever was declared. And OpenCSVSerde reads everything as text.
    let is_all_text = storage.serde.as_deref().is_some_and(|serde| serde.ends_with(".OpenCSVSerde"));
    let stored = |field: &Field| {
        if is_all_text { Field::new(field.name.clone(), DataType::String, true) } else { field.as_nullable() }
    };
    CatalogTable {
        provider: Some(provider),
        column_comments: command.column_comments.clone(),
        comment: command.comment.clone(),
        properties: command.properties.clone(),
        ..CatalogTable::new(name, table_type, storage, schema.iter().map(stored).collect())
    }
}
