//! `CREATE DATABASE` and `ALTER DATABASE`.

use catalyst_catalog::{Catalog, Warehouse};
use catalyst_expressions::Name;
use catalyst_logical::command::DatabaseChange;
use catalyst_logical::{Database, TableName};
use catalyst_types::{Result, bail};

use super::CommandContext;

pub(super) fn create(
    name: &[Name],
    database: &Database,
    if_not_exists: bool,
    cx: &CommandContext,
) -> Result<()> {
    let name = Catalog::database_name(name)?;
    Warehouse::require_valid(&name)?;
    if name == TableName::GLOBAL_TEMP {
        bail!("RESERVED_DATABASE_NAME", "The name `{name}` is kept for global temporary views.");
    }
    let location =
        database.location.as_ref().map(|path| cx.locate(path)).transpose()?.map(|at| at.to_string());
    let (owner, mut edit) = (cx.user()?, cx.edit()?);
    match cx.warehouse().database(&name)? {
        Some(_) if if_not_exists => return Ok(()),
        Some(_) => bail!("SCHEMA_ALREADY_EXISTS", "The database `{name}` already exists."),
        None => edit.set_database(&name, Some(Database { location, owner, ..database.clone() })),
    }
    edit.commit()
}

pub(super) fn alter(name: &[Name], change: &DatabaseChange, cx: &CommandContext) -> Result<()> {
    let (name, mut edit) = (Catalog::database_name(name)?, cx.edit()?);
    let mut database = cx.warehouse().require_database(&name)?;
    match change {
        DatabaseChange::Properties(change) => change.apply(&mut database.properties, &mut database.comment),
        DatabaseChange::Location(path) => database.location = Some(cx.locate(path)?.to_string()),
    }
    edit.set_database(&name, Some(database));
    edit.commit()
}
