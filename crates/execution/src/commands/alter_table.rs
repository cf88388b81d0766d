//! `ALTER TABLE` and `ALTER VIEW`. Most changes touch only the table's entry.

use std::sync::Arc;

use catalyst_catalog::{Catalog, Warehouse};
use catalyst_expressions::Name;
use catalyst_logical::command::TableChange;
use catalyst_logical::{CatalogTable, PartitionSpec, Properties, Storage, TableName};
use catalyst_types::text::quote_parts;
use catalyst_types::{Result, bail};

use super::create_view::refuse_schema_mode;
use super::layout::check_buckets_and_clustering;
use super::{CommandContext, columns, partitions};

pub(super) fn run(written: &[Name], is_view: bool, change: &TableChange, cx: &CommandContext) -> Result<()> {
    let found = cx.catalog().require(written)?;
    let name = &found.name;
    match change {
        TableChange::Rename(to) if name.is_temporary() => return rename_temp_view(written, to, cx),
        TableChange::SchemaMode(_) if name.is_temporary() => return Err(refuse_schema_mode()),
        _ if !is_view => _ = cx.require_table(written)?,
        _ => require_stored_view(&found)?,
    }
    match change {
        TableChange::Rename(to) => rename(name, &Catalog::table_name(to, &name.database)?, cx),
        TableChange::Properties(change) => cx.update_table(name, |table| {
            change.apply(&mut table.properties, &mut table.comment);
            table.declared_size().map(drop)
        }),
        TableChange::SchemaMode(mode) => cx.update_table(name, |table| {
            table.view.iter_mut().for_each(|view| view.schema_mode = *mode);
            Ok(())
        }),
        TableChange::AddColumns(added) => cx.update_table(name, |table| columns::add(table, added, cx)),
        TableChange::AlterColumn(column, change) => {
            cx.update_table(name, |table| columns::alter(table, column, change, cx))
        }
        TableChange::ClusterBy(names) => cx.update_table(name, |table| {
            table.clustering_columns = names.clone();
            check_buckets_and_clustering(table)
        }),
        TableChange::Serde { partition, serde, properties } => {
            cx.update_table(name, |table| set_serde(table, partition, serde, properties, cx))
        }
        TableChange::Location { partition, location } => {
            cx.update_table(name, |table| set_location(table, partition, location, cx))
        }
        TableChange::AddPartitions { partitions, if_not_exists } => {
            cx.update_table(name, |table| partitions::add(table, partitions, *if_not_exists, cx))
        }
        TableChange::DropPartitions { partitions, if_exists } => {
            partitions::drop(name, partitions, *if_exists, cx)
        }
        TableChange::RenamePartition { from, to } => partitions::rename(name, from, to, cx),
        TableChange::Repair { add, drop } => {
            cx.update_table(name, |table| partitions::repair(table, *add, *drop, cx))
        }
        TableChange::Unsupported { operation, columns } => {
            for column in columns {
                columns::require_column(&column[0], &found, "UNRESOLVED_COLUMN.WITH_SUGGESTION")?;
            }
            bail!(
                "UNSUPPORTED_FEATURE.TABLE_OPERATION",
                "{} is plain files, and does not support {operation}.",
                name.quoted()
            )
        }
    }
}

pub(super) fn require_stored_view(found: &CatalogTable) -> Result<()> {
    if found.name.is_temporary() {
        bail!(
            "EXPECT_PERMANENT_VIEW_NOT_TEMP",
            "{} is a temporary view, and this is for stored ones.",
            found.name.quoted()
        );
    }
    if found.view.is_none() {
        bail!(
            "EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE",
            "{} is a table, and this is for views.",
            found.name.quoted()
        );
    }
    Ok(())
}

fn rename_temp_view(from: &[Name], to: &[Name], cx: &CommandContext) -> Result<()> {
    let (old, view) = cx.catalog().temp_view(from).ok_or_else(|| Catalog::not_found(from))?;
    let qualifier = &old[..old.len() - 1];
    let new = [qualifier, &to[to.len() - 1..]].concat();
    if to.len() > 1 && !quote_parts(to).eq_ignore_ascii_case(&quote_parts(&new)) {
        bail!("RENAME_TEMP_VIEW_WITH_DATABASE", "A temporary view cannot move into a database.");
    }
    if let Some((taken, view)) = cx.catalog().temp_view(&new) {
        return Err(Warehouse::already_exists(&view.described(&taken).name));
    }
    cx.catalog().create_temp_view(new, view, false).map(|()| _ = cx.catalog().drop_temp_view(&old))
}

/// A managed table's directory moves with its name, unless it was given another place.
fn rename(from: &TableName, to: &TableName, cx: &CommandContext) -> Result<()> {
    if from.database != to.database {
        bail!(
            "RENAME_TABLE_SOURCE_DESTINATION_DATABASE_MISMATCH",
            "{} cannot move to another database.",
            from.quoted()
        );
    }
    let ((mut edit, mut table), warehouse) = (cx.edit_table(from)?, cx.warehouse());
    let old_place = warehouse.managed_location(from)?;
    let new_place = warehouse.managed_location(to)?;
    if warehouse.table(to)?.is_some() {
        return Err(Warehouse::already_exists(to));
    }
    let moves = table.is_managed() && table.location() == old_place;
    if moves {
        table.storage.location = Some(new_place.clone());
        for location in Arc::make_mut(&mut table.partitions)
            .values_mut()
            .filter_map(|partition| partition.location.as_mut())
        {
            if let Some(inside) =
                location.strip_prefix(&old_place).filter(|rest| rest.is_empty() || rest.starts_with('/'))
            {
                *location = format!("{new_place}{inside}");
            }
        }
    }
    edit.put_table(CatalogTable { name: to.clone(), ..table })?;
    edit.remove_table(from);
    if moves { edit.commit_moving(&cx.stored(&old_place)?, &cx.stored(&new_place)?) } else { edit.commit() }
}

/// As in Hive, changing the table leaves its partitions as they are, and is for those that come later.
fn set_serde(
    table: &mut CatalogTable,
    spec: &PartitionSpec,
    serde: &Option<String>,
    properties: &Properties,
    cx: &CommandContext,
) -> Result<()> {
    if serde.is_some() && !table.is_hive() {
        bail!(
            "UNSUPPORTED_FEATURE.ALTER_TABLE_SERDE_FOR_DATASOURCE_TABLE",
            "{} is no Hive table, and has no serde.",
            table.name.quoted()
        );
    }
    let change = |storage: &mut Storage| {
        storage.serde = serde.clone().or(storage.serde.take());
        storage.properties.extend(properties.clone());
    };
    let has_own_serdes = table.data_source().is_none();
    let before = Storage { location: None, ..table.storage.clone() };
    if spec.is_empty() {
        change(&mut table.storage);
    } else if has_own_serdes {
        change(partitions::entry(spec, table, cx)?.storage.get_or_insert_with(|| before.clone()));
    } else {
        bail!("OPERATION_NOT_ALLOWED", "The partitions of {} are all read in one way.", table.name.quoted());
    }
    let after = Storage { location: None, ..table.storage.clone() };
    for partition in Arc::make_mut(&mut table.partitions).values_mut().filter(|_| has_own_serdes) {
        partition.storage =
            partition.storage.take().or_else(|| Some(before.clone())).filter(|own| *own != after);
    }
    Ok(())
}

/// No file moves, so the partitions that the table has stay where they are.
fn set_location(
    table: &mut CatalogTable,
    spec: &PartitionSpec,
    path: &str,
    cx: &CommandContext,
) -> Result<()> {
    table.statistics = None;
    if !spec.is_empty() {
        let location = partitions::locate(path, table, cx)?;
        let partition = partitions::entry(spec, table, cx)?;
        (partition.location, partition.statistics) = (Some(location), None);
        return Ok(());
    }
    let before = table.clone();
    for (name, partition) in Arc::make_mut(&mut table.partitions) {
        partition.location = Some(before.location_of(name));
    }
    table.storage.location = Some(cx.locate(path)?.to_string());
    Ok(())
}
