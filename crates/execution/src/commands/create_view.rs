//! `CREATE VIEW`, over a query or over files.

use catalyst_catalog::{TempView, Warehouse};
use catalyst_expressions::{Attribute, Name};
use catalyst_logical::command::{CreateTempViewUsing, CreateView};
use catalyst_logical::{CatalogTable, Plan, PlanKind, Properties, Storage, TableType, ViewDefinition};
use catalyst_types::settings::{
    ANSI_ENABLED, BANG_EQUALS_NOT, CONSECUTIVE_STRING_LITERALS, CTE_PRECEDENCE, DOUBLE_QUOTED_IDENTIFIERS,
    ESCAPED_STRING_LITERALS, GROUP_BY_ALIASES, GROUP_BY_ORDINAL, LEGACY_HAVING_AS_WHERE,
    LEGACY_SETOPS_PRECEDENCE, ORDER_BY_ORDINAL, QUOTED_REGEX_COLUMN_NAMES, SESSION_TIME_ZONE,
};
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Field, Result, Schema, Switch, bail};

use super::CommandContext;

/// The settings that decide what a query's text means. A view keeps their values, and those of the switches.
const MEANINGFUL_SETTINGS: [&str; 13] = [
    ANSI_ENABLED.key,
    SESSION_TIME_ZONE.key,
    LEGACY_SETOPS_PRECEDENCE.key,
    LEGACY_HAVING_AS_WHERE.key,
    GROUP_BY_ORDINAL.key,
    ORDER_BY_ORDINAL.key,
    GROUP_BY_ALIASES.key,
    CTE_PRECEDENCE.key,
    QUOTED_REGEX_COLUMN_NAMES.key,
    DOUBLE_QUOTED_IDENTIFIERS.key,
    ESCAPED_STRING_LITERALS.key,
    CONSECUTIVE_STRING_LITERALS.key,
    BANG_EQUALS_NOT.key,
];

pub(super) fn over_query(command: &CreateView, cx: &CommandContext) -> Result<()> {
    let schema = schema(command)?;
    let definition = ViewDefinition {
        text: command.text.clone(),
        query_columns: command.query.output().iter().map(|column| column.name.to_string()).collect(),
        database: cx.catalog().current_database(),
        settings: MEANINGFUL_SETTINGS
            .into_iter()
            .chain(Switch::keys())
            .filter_map(|key| Some((key.to_string(), cx.conf.text(key)?)))
            .collect(),
    };
    if !command.temporary {
        return store(command, schema, definition, cx);
    }
    let name: Name = command.name.join(".").into();
    if command.replace {
        check_not_recursive(std::slice::from_ref(&name), &command.query)?;
    }
    cx.catalog().create_temp_view(&name, TempView::Query(schema, definition), command.replace)
}

pub(super) fn over_files(command: &CreateTempViewUsing, cx: &CommandContext) -> Result<()> {
    let (paths, options): (Properties, Properties) =
        command.options.clone().into_iter().partition(|(key, _)| key.eq_ignore_ascii_case("path"));
    let Some((_, path)) = paths.last() else {
        if let Some(schema) = &command.schema {
            let no_rows = Plan::local(&Attribute::from_fields(schema), Vec::new());
            return cx.catalog().create_temp_view(&command.name, TempView::Plan(no_rows), command.replace);
        }
        bail!(
            "UNABLE_TO_INFER_SCHEMA",
            "The view `{}` has no files to read. Add OPTIONS (path '...').",
            command.name
        );
    };
    let source =
        cx.workspace.open_files(&command.provider, path, &options, command.schema.clone(), cx.conf)?;
    cx.catalog().create_temp_view(&command.name, TempView::Files(source), command.replace)
}

fn schema(command: &CreateView) -> Result<Schema> {
    let (columns, names) = (command.query.declared_schema(), &command.columns);
    let condition = match columns.len() {
        _ if names.is_empty() => return Ok(columns),
        given if given < names.len() => "CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS",
        given if given > names.len() => "CREATE_VIEW_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS",
        _ => {
            return Ok(columns
                .iter()
                .zip(names)
                .map(|(column, (name, _))| Field { name: name.clone(), ..column.clone() })
                .collect());
        }
    };
    Err(Error::new(
        condition,
        format!("The view names {} columns, but its query has {}.", names.len(), columns.len()),
    ))
}

fn store(
    command: &CreateView,
    schema: Schema,
    definition: ViewDefinition,
    cx: &CommandContext,
) -> Result<()> {
    let (warehouse, name) = (cx.catalog().warehouse(), cx.table_name(&command.name)?);
    if let Some(temporary) = views_in(&command.query).find(|view| view.len() == 1) {
        bail!(
            "INVALID_TEMP_OBJ_REFERENCE",
            "{} would outlive the temporary view {}, which it reads.",
            name.quoted(),
            quote_parts(temporary)
        );
    }
    match warehouse.table(&name)? {
        Some(_) if command.if_not_exists => return Ok(()),
        Some(_) if !command.replace => return Err(Warehouse::already_exists(&name)),
        Some(table) if table.view.is_none() => {
            bail!(
                "EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE",
                "{} is a table, which a view cannot replace.",
                name.quoted()
            )
        }
        _ => check_not_recursive(&name.parts(), &command.query)?,
    }
    let view = CatalogTable {
        column_comments: command
            .columns
            .iter()
            .filter_map(|(name, comment)| Some((name.to_string(), comment.clone()?)))
            .collect(),
        comment: command.comment.clone(),
        properties: command.properties.clone(),
        view: Some(definition),
        ..CatalogTable::new(name, TableType::View, Storage::default(), schema)
    };
    warehouse.create_table(&view, command.replace)
}

fn views_in(query: &Plan) -> impl Iterator<Item = &[Name]> {
    query
        .nodes_with_subqueries()
        .filter_map(|node| if let PlanKind::View { name, .. } = node.kind() { Some(&name[..]) } else { None })
}

fn check_not_recursive(name: &[Name], query: &Plan) -> Result<()> {
    let wanted = quote_parts(name).to_lowercase();
    if views_in(query).any(|view| quote_parts(view).to_lowercase() == wanted) {
        bail!("RECURSIVE_VIEW", "The view {} would be defined by itself.", quote_parts(name));
    }
    Ok(())
}
