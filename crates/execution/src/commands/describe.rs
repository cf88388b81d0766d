//! `SHOW DATABASES`, `SHOW TABLES` and `DESCRIBE`.

use catalyst_catalog::{Catalog, TempView};
use catalyst_expressions::Name;
use catalyst_logical::Properties;
use catalyst_types::{Field, Result, Row};
use regex::Regex;

use super::CommandContext;

pub(super) fn databases(pattern: Option<&str>, cx: &CommandContext) -> Result<Vec<Row>> {
    Ok(matching(cx.catalog().warehouse().databases()?, pattern).map(|name| vec![name.into()]).collect())
}

pub(super) fn tables(
    database: Option<&[Name]>,
    pattern: Option<&str>,
    cx: &CommandContext,
) -> Result<Vec<Row>> {
    let database = database.map_or_else(|| Ok(cx.catalog().current_database()), Catalog::database_name)?;
    let stored = matching(cx.catalog().warehouse().table_names(&database)?, pattern)
        .map(|name| (database.as_str(), name, false));
    let temporary = matching(cx.catalog().temp_view_names(), pattern).map(|name| ("", name, true));
    Ok(stored
        .chain(temporary)
        .map(|(database, name, is_temporary)| vec![database.into(), name.into(), is_temporary.into()])
        .collect())
}

pub(super) fn columns(name: &[Name], cx: &CommandContext) -> Result<Vec<Row>> {
    let (schema, comments) = match cx.catalog().temp_view(name).map(|(_, view)| view) {
        Some(TempView::Query(schema, _)) => (schema, Properties::new()),
        Some(TempView::Files(source)) => (source.schema, Properties::new()),
        Some(TempView::Plan(plan)) => (plan.declared_schema(), Properties::new()),
        None => {
            let table = cx
                .catalog()
                .warehouse()
                .table(&cx.table_name(name)?)?
                .ok_or_else(|| Catalog::not_found(name))?;
            (table.schema, table.column_comments)
        }
    };
    let row = |field: &Field| {
        vec![(*field.name).into(), field.declared_type().into(), comments.get(&*field.name).cloned().into()]
    };
    Ok(schema.iter().map(row).collect())
}

/// A pattern is regular expressions separated by `|`, in which `*` is any text. One that is not valid matches
/// nothing.
pub(super) fn matching(names: Vec<String>, pattern: Option<&str>) -> impl Iterator<Item = String> + use<> {
    let compile = |choice: &str| Regex::new(&format!("(?i)^(?:{})$", choice.replace('*', ".*"))).ok();
    let choices: Vec<Regex> = pattern.unwrap_or("*").trim().split('|').filter_map(compile).collect();
    names.into_iter().filter(move |name| choices.iter().any(|choice| choice.is_match(name)))
}
