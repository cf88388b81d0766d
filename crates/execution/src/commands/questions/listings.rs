//! The kinds of `SHOW` that list names: of databases, tables, views, columns, properties and partitions.

use catalyst_catalog::Catalog;
use catalyst_expressions::Name;
use catalyst_logical::{CatalogTable, PartitionSpec, TableName, partition_name};
use catalyst_types::text::quote_parts;
use catalyst_types::{Result, Row, Value, bail};
use regex::Regex;
use serde_json::json;

use super::details::Details;
use super::shown;
use crate::CommandContext;
use crate::commands::partitions::{require, require_partitioned};

/// Regular expressions separated by `|`, in which `*` is any text. One that is not valid matches nothing.
struct NamePattern(Vec<Regex>);

impl NamePattern {
    fn new(pattern: Option<&str>) -> NamePattern {
        let compile = |choice: &str| Regex::new(&format!("(?i)^(?:{})$", choice.replace('*', ".*"))).ok();
        NamePattern(pattern.unwrap_or("*").trim().split('|').filter_map(compile).collect())
    }

    fn matches(&self, name: &str) -> bool {
        self.0.iter().any(|choice| choice.is_match(name))
    }
}

/// A row for each name that matches.
pub(super) fn names(names: impl IntoIterator<Item = String>, pattern: Option<&str>) -> Vec<Row> {
    let pattern = NamePattern::new(pattern);
    names.into_iter().filter(|name| pattern.matches(name)).map(|name| vec![name.into()]).collect()
}

/// Databases do not nest, so there are none inside another.
pub(super) fn databases(parent: &[Name], pattern: Option<&str>, cx: &CommandContext) -> Result<Vec<Row>> {
    if parent.is_empty() || parent.join(".").eq_ignore_ascii_case(TableName::CATALOG) {
        return Ok(names(cx.warehouse().database_names()?, pattern));
    }
    cx.warehouse().require_database(&Catalog::database_name(parent)?).map(|_| Vec::new())
}

/// The tables and views of a database, and then the temporary views that are not global.
fn table_names(
    database: Option<&[Name]>,
    pattern: Option<&str>,
    cx: &CommandContext,
) -> Result<Vec<TableName>> {
    let database = cx.database_or_current(database)?;
    let pattern = NamePattern::new(pattern);
    let mut names = if database == TableName::GLOBAL_TEMP {
        Vec::new()
    } else {
        cx.warehouse().table_names(&database)?
    };
    let temporary = cx.catalog().temp_views().into_iter().map(|view| view.name);
    names.extend(temporary.filter(|name| name.database.is_empty() || name.database == database));
    names.retain(|name| pattern.matches(&name.table));
    Ok(names)
}

/// What those names stand for, but for any that another process has dropped meanwhile.
fn entries(
    database: Option<&[Name]>,
    pattern: Option<&str>,
    cx: &CommandContext,
) -> Result<Vec<CatalogTable>> {
    table_names(database, pattern, cx)?
        .iter()
        .filter_map(|name| cx.catalog().find(&name.parts()).transpose())
        .collect()
}

fn name_row(name: &TableName) -> Row {
    vec![name.database.as_str().into(), name.table.as_str().into(), name.is_temporary().into()]
}

pub(super) fn tables(
    database: Option<&[Name]>,
    pattern: Option<&str>,
    as_json: bool,
    cx: &CommandContext,
) -> Result<Vec<Row>> {
    let names = table_names(database, pattern, cx)?;
    if !as_json {
        return Ok(names.iter().map(name_row).collect());
    }
    let item = |name: &TableName| {
        let namespace = Vec::from_iter(Some(&name.database).filter(|database| !database.is_empty()));
        json!({"name": name.table, "namespace": namespace, "isTemporary": name.is_temporary()})
    };
    Ok(vec![vec![json!({"tables": Vec::from_iter(names.iter().map(item))}).to_string().into()]])
}

pub(super) fn views(
    database: Option<&[Name]>,
    pattern: Option<&str>,
    cx: &CommandContext,
) -> Result<Vec<Row>> {
    let views = entries(database, pattern, cx)?.into_iter().filter(|entry| entry.provider.is_none());
    Ok(views.map(|view| name_row(&view.name)).collect())
}

/// With a partition, the pattern is the name of one table.
pub(super) fn tables_extended(
    database: Option<&[Name]>,
    pattern: &str,
    spec: &PartitionSpec,
    cx: &CommandContext,
) -> Result<Vec<Row>> {
    let row = |table: &CatalogTable, information: String| {
        [name_row(&table.name), vec![information.into()]].concat()
    };
    if spec.is_empty() {
        let information = |table: &CatalogTable| {
            Details::of_table(table, cx).to_string() + &super::details::schema_tree(table)
        };
        return Ok(entries(database, Some(pattern), cx)?
            .iter()
            .map(|table| row(table, information(table)))
            .collect());
    }
    let table = cx.require_table(&[cx.database_or_current(database)?.into(), pattern.into()])?;
    Ok(vec![row(&table, Details::of_partition(&require(spec, &table, cx)?, &table).to_string())])
}

pub(super) fn columns(table: &[Name], database: Option<&[Name]>, cx: &CommandContext) -> Result<Vec<Row>> {
    let name = match (database, table) {
        (Some(database), [_]) => [database, table].concat(),
        _ => table.to_vec(),
    };
    let found = super::describe::current(&name, cx)?;
    if let Some(database) = database
        && Catalog::database_name(database)? != found.name.database
    {
        bail!(
            "SHOW_COLUMNS_WITH_CONFLICT_NAMESPACE",
            "{} is not in {}.",
            found.name.quoted(),
            quote_parts(database)
        );
    }
    Ok(found.schema.iter().map(|field| vec![(*field.name).into()]).collect())
}

pub(super) fn properties(name: &[Name], key: Option<&str>, cx: &CommandContext) -> Result<Vec<Row>> {
    let table = cx.catalog().require(name)?;
    let options =
        table.storage.properties.iter().map(|(key, value)| (format!("option.{key}"), value.clone()));
    let all = shown(&table.properties.clone().into_iter().chain(options).collect());
    Ok(match key {
        _ if table.name.is_temporary() => Vec::new(),
        None => all.into_iter().map(|(key, value)| vec![key.into(), value.into()]).collect(),
        Some(key) => {
            let missing = || format!("Table {} does not have property: {key}", table.name);
            vec![vec![key.into(), all.get(key).cloned().unwrap_or_else(missing).into()]]
        }
    })
}

pub(super) fn partitions(name: &[Name], spec: &PartitionSpec, cx: &CommandContext) -> Result<Vec<Row>> {
    let table = cx.require_table(name)?;
    require_partitioned(&table)?;
    // The columns are spelled as they were declared, however the directories spell them.
    let respelled = |name: &str| {
        let texts: Vec<Value> = partition_name::levels(name).map(|(_, text)| text.into()).collect();
        partition_name::of(table.partition_fields(), &texts, cx.zone())
    };
    let mut found = Vec::from_iter(
        table.partitions_matching(&spec.resolve(&table, cx.zone())?, cx.zone())?.into_iter().map(respelled),
    );
    found.sort();
    Ok(found.into_iter().map(|name| vec![name.into()]).collect())
}
