//! `SHOW` and `DESCRIBE`, which answer with rows about the catalog and change nothing.

mod describe;
mod details;
mod functions;
mod json;
mod listings;
mod show_create_table;

use catalyst_logical::command::{Describe, Show};
use catalyst_logical::{Properties, TableName};
use catalyst_types::settings::shown_value;
use catalyst_types::{Result, Row};

use crate::CommandContext;

pub(super) fn show(show: &Show, cx: &CommandContext) -> Result<Vec<Row>> {
    match show {
        Show::Catalogs { pattern } => Ok(listings::names([TableName::CATALOG.into()], pattern.as_deref())),
        Show::CurrentDatabase => {
            Ok(vec![vec![TableName::CATALOG.into(), cx.catalog().current_database().into()]])
        }
        Show::Databases { parent, pattern } => listings::databases(parent, pattern.as_deref(), cx),
        Show::Tables { database, pattern, as_json } => {
            listings::tables(database.as_deref(), pattern.as_deref(), *as_json, cx)
        }
        Show::TablesExtended { database, pattern, partition } => {
            listings::tables_extended(database.as_deref(), pattern, partition, cx)
        }
        Show::Views { database, pattern } => listings::views(database.as_deref(), pattern.as_deref(), cx),
        Show::Columns { table, database } => listings::columns(table, database.as_deref(), cx),
        Show::Properties { table, key } => listings::properties(table, key.as_deref(), cx),
        Show::Partitions { table, partition } => listings::partitions(table, partition, cx),
        Show::CreateTable { table, as_serde } => {
            Ok(vec![vec![show_create_table::statement(table, *as_serde, cx)?.into()]])
        }
        Show::Functions(show) => functions::list(show, cx),
    }
}

pub(super) fn describe(what: &Describe, cx: &CommandContext) -> Result<Vec<Row>> {
    match what {
        Describe::Database { name, extended } => describe::database(name, *extended, cx),
        Describe::Table { name, extended, partition } => describe::table(name, *extended, partition, cx),
        Describe::Json { name, partition } => {
            Ok(vec![vec![json::table(name, partition, cx)?.to_string().into()]])
        }
        Describe::Column { table, column, extended } => describe::column(table, column, *extended, cx),
        Describe::Query(query) => describe::query(query, cx),
        Describe::Function { name, extended } => functions::describe(name, *extended, cx),
    }
}

/// Properties in order of key, with their secrets hidden.
fn shown(properties: &Properties) -> Properties {
    let mut shown: Properties =
        properties.iter().map(|(key, value)| (key.clone(), shown_value(key, value))).collect();
    shown.sort_keys();
    shown
}
