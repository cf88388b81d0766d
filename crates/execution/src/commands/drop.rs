//! `DROP TABLE`, `DROP VIEW` and `DROP DATABASE`. Only the files of a managed table are deleted.

use catalyst_catalog::{Catalog, Warehouse};
use catalyst_expressions::Name;
use catalyst_logical::CatalogTable;
use catalyst_types::{Result, bail};

use super::CommandContext;
use super::edit::Edit;

pub(super) fn table(name: &[Name], if_exists: bool, is_view: bool, cx: &CommandContext) -> Result<()> {
    if cx.catalog().drop_temp_view(name) {
        return Ok(());
    }
    // Taking the lock makes the warehouse, which is not worth doing to drop nothing.
    let edit = cx.catalog().find(name)?.map(|_| cx.edit()).transpose()?;
    match edit.zip(cx.catalog().find(name)?) {
        None if if_exists => Ok(()),
        None => Err(Catalog::not_found(name)),
        Some((_, table)) if is_view && table.view.is_none() => {
            bail!("WRONG_COMMAND_FOR_OBJECT_TYPE", "{} is a table. Use DROP TABLE.", table.name.quoted())
        }
        Some((mut edit, table)) => remove(&table, &mut edit, cx).and_then(|()| edit.commit()),
    }
}

pub(super) fn database(name: &[Name], if_exists: bool, cascade: bool, cx: &CommandContext) -> Result<()> {
    let (warehouse, name) = (cx.warehouse(), Catalog::database_name(name)?);
    if name == Warehouse::DEFAULT_DATABASE {
        bail!("UNSUPPORTED_FEATURE.DROP_DATABASE", "The default database cannot be dropped.");
    }
    if if_exists && warehouse.database(&name)?.is_none() {
        return Ok(());
    }
    let mut edit = cx.edit()?;
    let directory = cx.stored(&warehouse.directory_of(&name)?)?;
    for table in warehouse.table_names(&name)? {
        if !cascade {
            bail!(
                "SCHEMA_NOT_EMPTY",
                "The database `{name}` still has tables. Use CASCADE to drop them too."
            );
        }
        warehouse.table(&table)?.iter().try_for_each(|table| remove(table, &mut edit, cx))?;
    }
    edit.set_database(&name, None);
    // Anything still in its directory belongs to no managed table, and so stays.
    edit.delete_if_empty(&directory);
    edit.commit()
}

fn remove(table: &CatalogTable, edit: &mut Edit, cx: &CommandContext) -> Result<()> {
    edit.remove_table(&table.name);
    owned_directories(table).try_for_each(|directory| edit.delete_directory(&cx.stored(directory)?))
}

/// The directories that go with `table`.
pub(super) fn owned_directories(table: &CatalogTable) -> impl Iterator<Item = &str> {
    let elsewhere = table.partitions.values().filter_map(|partition| partition.location.as_deref());
    elsewhere.chain([table.location()]).filter(|_| table.is_managed())
}
