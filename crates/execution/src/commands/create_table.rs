//! `CREATE TABLE`: with columns, `AS query`, `LIKE` another table, or over files that are there.
//!
//! If it replaces a table, as `saveAsTable` can, one commit drops the old and adds the new.

use catalyst_catalog::Warehouse;
use catalyst_expressions::Expr;
use catalyst_logical::command::CreateTable;
use catalyst_logical::{CatalogTable, Plan, Storage, TableName, TableType};
use catalyst_types::settings::DEFAULT_DATA_SOURCE;
use catalyst_types::{DataType, Field, Result, ambient, bail};

use super::columns::{check_types, comments_of, record_existence_defaults, void_as_string};
use super::drop::owned_directories;
use super::insert_into_table::write_rows;
use super::layout::{check_buckets_and_clustering, partition_columns_last};
use super::publish::overlap;
use super::table_write::{Replaces, TableWrite};
use super::{CommandContext, position_of};
use crate::sources::{table_format, with_hive_options};

pub(super) fn run(command: &CreateTable, cx: &CommandContext) -> Result<()> {
    let name = cx.table_name(&command.name)?;
    let existing = || match cx.warehouse().table(&name)? {
        Some(_) if !command.if_not_exists && !command.replace => Err(Warehouse::already_exists(&name)),
        found => cx.warehouse().require_database(&name.database).map(|_| found),
    };
    let before = existing()?;
    if before.is_some() && !command.replace {
        return Ok(());
    }
    let table = described(command, &name, cx)?;
    let directory = cx.stored(table.location())?;
    let is_filled = !cx.is_draft() && (table.is_managed() || command.query.is_some());
    // The only files that may go are those of the table that it replaces: if that owns them, or their path is given.
    let replaces = |old: &Option<CatalogTable>| match old {
        _ if !is_filled => Ok(Replaces::Nothing),
        Some(old) if old.location() == table.location() && (old.is_managed() || !table.is_managed()) => {
            Ok(Replaces::Matching(Vec::new()))
        }
        _ => cx.require_vacant(&directory).map(|()| Replaces::Nothing),
    };
    replaces(&before)?;

    // The entry is committed with the rows, so nobody sees the table without them.
    let write = TableWrite::start(&table, cx)?;
    let written = match command.query.as_ref().filter(|_| !cx.is_draft()) {
        Some(query) => write_rows(&table, &[], &(cx.plan_query)(&as_stored(query, &table, cx))?, &write, cx)?,
        None => Default::default(),
    };
    let mut edit = cx.edit()?;
    let old = existing()?;
    if old.is_some() && !command.replace {
        return Ok(());
    }
    let replaces = replaces(&old)?;
    for owned in old.iter().flat_map(owned_directories) {
        let owned = cx.stored(owned)?;
        if !overlap(&owned, &directory) {
            edit.delete_directory(&owned)?;
        }
    }
    if is_filled && written.is_empty() {
        directory.create_directory()?;
    }
    if written.iter().all(String::is_empty) {
        edit.put_table(table.clone())?;
    }
    write.commit(&written, replaces, edit, table.clone(), cx)
}

/// The query with the table's columns, in the table's order.
fn as_stored(query: &Plan, table: &CatalogTable, cx: &CommandContext) -> Plan {
    let given = query.schema();
    let item = |field: &Field| {
        let column = Expr::from(&query.output()[position_of(&field.name, &given)?]);
        Some(column.cast(field.data_type.clone(), cx.conf.dialect()).alias(field.name.clone()))
    };
    query.project(table.schema.iter().filter_map(item).collect())
}

/// The new table's entry, checked.
fn described(command: &CreateTable, name: &TableName, cx: &CommandContext) -> Result<CatalogTable> {
    let managed_location = cx.warehouse().managed_location(name)?;
    let (table_type, location) = match &command.storage.location {
        Some(path) => (TableType::External, cx.locate(path)?.to_string()),
        None => (TableType::Managed, managed_location),
    };
    let model = match &command.like {
        Some(other) => like(cx.catalog().require(other)?, command),
        None => declared(command, cx)?,
    };
    let provider = model.provider.clone().unwrap_or_else(|| cx.conf.get(&DEFAULT_DATA_SOURCE)).to_lowercase();
    let storage = Storage { location: Some(location), ..model.storage.clone() };
    let mut table = CatalogTable {
        name: name.clone(),
        table_type,
        storage: if Storage::is_hive_provider(&provider) { with_hive_options(storage)? } else { storage },
        provider: Some(provider),
        properties: command.properties.clone(),
        owner: cx.user()?,
        created: ambient::now(),
        ..model
    };
    if table.schema.is_empty() {
        infer_columns(&mut table, cx)?;
    }
    arrange_columns(&mut table)?;
    check_buckets_and_clustering(&mut table)?;
    check_types(&table, cx)?;
    // A size that cannot be read would otherwise fail every later query of the table.
    table.declared_size()?;
    let defaults = table.column_defaults.clone();
    record_existence_defaults(&mut table, &defaults, cx).map(|()| table)
}

fn declared(command: &CreateTable, cx: &CommandContext) -> Result<CatalogTable> {
    let (schema, column_comments) = match &command.query {
        Some(query) => (query.declared_schema(), comments_of(query, cx)?),
        None => (command.columns.schema.clone(), command.columns.comments.clone()),
    };
    Ok(CatalogTable {
        provider: command.provider.clone(),
        storage: command.storage.clone(),
        schema,
        column_comments,
        column_defaults: command.columns.defaults.clone(),
        partition_columns: command.partition_columns.clone(),
        buckets: command.buckets.clone(),
        clustering_columns: command.clustering_columns.clone(),
        comment: command.comment.clone(),
        ..CatalogTable::default()
    })
}

/// What `LIKE` copies: the columns and their layout, and the format unless the statement gives one.
fn like(other: CatalogTable, command: &CreateTable) -> CatalogTable {
    let (provider, storage) = match &command.provider {
        Some(_) => (command.provider.clone(), command.storage.clone()),
        None => (other.provider, other.storage),
    };
    let CatalogTable { schema, column_comments, column_defaults, partition_columns, buckets, .. } = other;
    let comment = command.comment.clone();
    CatalogTable {
        provider,
        storage,
        schema,
        column_comments,
        column_defaults,
        partition_columns,
        buckets,
        comment,
        ..CatalogTable::default()
    }
}

/// Takes the columns, and which of them are partition columns, from the files. As in Spark, the table has no partitions
/// until it is repaired.
fn infer_columns(table: &mut CatalogTable, cx: &CommandContext) -> Result<()> {
    if !table.partition_columns.is_empty() {
        bail!(
            "SPECIFY_PARTITION_IS_NOT_ALLOWED",
            "A table that is not given its columns finds its partition columns too."
        );
    }
    let directory = cx.stored(table.location())?;
    let Some(provider) = table.data_source().filter(|_| directory.try_exists().unwrap_or(true)) else {
        table.schema = table_format(table, cx.conf)?.infer_schema(&[])?;
        return Ok(());
    };
    let source =
        cx.workspace.open_files(provider, &directory.uri(), &table.storage.properties, None, cx.conf)?;
    table.partition_columns =
        source.partitioned_by.iter().flat_map(|by| &by.columns).map(|name| name.to_string()).collect();
    // A partition column that is only NULL so far can get any value later.
    let (data, partition) = source.schema.split_at(source.schema.len() - table.partition_columns.len());
    table.schema = data.iter().cloned().chain(partition.iter().map(void_as_string)).collect();
    Ok(())
}

/// Puts the partition columns last, and gives each column the type that its files will give back.
fn arrange_columns(table: &mut CatalogTable) -> Result<()> {
    let order = partition_columns_last(&table.schema, &table.partition_columns)?;
    // Files can hold a NULL anywhere, whatever was declared.
    let mut fields: Vec<Field> =
        order.into_iter().map(|position| table.schema[position].as_nullable()).collect();
    let (data, partition) = fields.split_at_mut(table.data_fields().len());
    if table.storage.serde.as_deref().is_some_and(|serde| serde.ends_with(".OpenCSVSerde")) {
        data.iter_mut().for_each(|field| *field = Field::new(field.name.clone(), DataType::String, true));
    }
    table.partition_columns = partition.iter().map(|field| field.name.to_string()).collect();
    table.schema = fields.into();
    Ok(())
}
