//! `DROP TABLE`, `DROP VIEW` and `DROP DATABASE`.

use catalyst_catalog::Catalog;
use catalyst_expressions::Name;
use catalyst_types::{Result, bail};

use super::CommandContext;

pub(super) fn table(name: &[Name], if_exists: bool, is_view: bool, cx: &CommandContext) -> Result<()> {
    if cx.catalog().drop_temp_view(name) {
        return Ok(());
    }
    match cx.catalog().warehouse().table(&cx.table_name(name)?)? {
        None if if_exists => Ok(()),
        None => Err(Catalog::not_found(name)),
        Some(table) if is_view && table.view.is_none() => {
            bail!("WRONG_COMMAND_FOR_OBJECT_TYPE", "{} is a table. Use DROP TABLE.", table.name.quoted())
        }
        Some(table) => cx.catalog().warehouse().drop_table(&table),
    }
}

pub(super) fn database(name: &[Name], if_exists: bool, cascade: bool, cx: &CommandContext) -> Result<()> {
    let (warehouse, name) = (cx.catalog().warehouse(), Catalog::database_name(name)?);
    if if_exists && !warehouse.has_database(&name) { Ok(()) } else { warehouse.drop_database(&name, cascade) }
}
