//! `CREATE VIEW`, over a query or over files, and `ALTER VIEW ... AS`.

use catalyst_catalog::{TempView, VARIABLE_REFERENCE, Warehouse};
use catalyst_expressions::{Attribute, Expr, ExprKind, Name};
use catalyst_logical::command::{CreateTempViewUsing, CreateView, ViewQuery, ViewType};
use catalyst_logical::{
    CatalogTable, Plan, PlanKind, Properties, SchemaMode, TableName, TableType, ViewDefinition,
};
use catalyst_tree::TreeNode;
use catalyst_types::settings::{
    ANSI_ENABLED, BANG_EQUALS_NOT, CONSECUTIVE_STRING_LITERALS, CTE_PRECEDENCE, DOUBLE_QUOTED_IDENTIFIERS,
    ESCAPED_STRING_LITERALS, GROUP_BY_ALIASES, GROUP_BY_ORDINAL, LEGACY_HAVING_AS_WHERE,
    LEGACY_SETOPS_PRECEDENCE, ORDER_BY_ORDINAL, QUOTED_REGEX_COLUMN_NAMES, SESSION_TIME_ZONE,
    VIEW_SCHEMA_BINDING, VIEW_SCHEMA_COMPENSATION,
};
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Field, Result, Switch, ambient, bail};

use super::CommandContext;
use super::alter_table::require_stored_view;
use super::columns::comments_of;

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
    if command.view_type == ViewType::PersistedView {
        return store(command, cx);
    }
    if command.schema_mode.is_some() {
        return Err(refuse_schema_mode());
    }
    let view = with_columns(described(&command.query, SchemaMode::Binding, cx)?, &command.columns)?;
    let view = CatalogTable { comment: command.comment.clone(), ..view };
    let name = temp_name(&command.name[0], command.view_type);
    make_temporary(name, view, &command.query.plan, command.replace, cx)
}

/// Makes a plain temporary view.
pub(super) fn name_query(
    name: Vec<Name>,
    query: &ViewQuery,
    replace: bool,
    cx: &CommandContext,
) -> Result<()> {
    make_temporary(name, described(query, SchemaMode::Binding, cx)?, &query.plan, replace, cx)
}

fn make_temporary(
    name: Vec<Name>,
    view: CatalogTable,
    query: &Plan,
    replace: bool,
    cx: &CommandContext,
) -> Result<()> {
    if replace {
        check_not_recursive(&name, query)?;
    }
    cx.catalog().create_temp_view(name, TempView::Query(view.into()), replace)
}

pub(super) fn refuse_schema_mode() -> Error {
    Error::new(
        "UNSUPPORTED_FEATURE.TEMPORARY_VIEW_WITH_SCHEMA_BINDING_MODE",
        "A temporary view takes no WITH SCHEMA.",
    )
}

pub(super) fn over_files(command: &CreateTempViewUsing, cx: &CommandContext) -> Result<()> {
    let (paths, options): (Properties, Properties) =
        command.options.clone().into_iter().partition(|(key, _)| key.eq_ignore_ascii_case("path"));
    let schema = Some(command.columns.schema.clone()).filter(|schema| !schema.is_empty());
    let comments = command.columns.comments.clone();
    super::Workspace::check_provider(&command.provider)?;
    let view = match (paths.last(), schema) {
        (Some((_, path)), schema) => {
            let source = cx.workspace.open_files(&command.provider, path, &options, schema, cx.conf)?;
            TempView::Files(source.into(), comments)
        }
        (None, Some(schema)) => {
            TempView::Plan(Plan::local(&Attribute::from_fields(&schema), Vec::new()), comments)
        }
        (None, None) => bail!(
            "UNABLE_TO_INFER_SCHEMA",
            "The view `{}` has no files to read. Add OPTIONS (path '...').",
            command.name
        ),
    };
    cx.catalog().create_temp_view(temp_name(&command.name, command.view_type), view, command.replace)
}

fn temp_name(name: &Name, view_type: ViewType) -> Vec<Name> {
    let qualifier = (view_type == ViewType::GlobalTempView).then(|| TableName::GLOBAL_TEMP.into());
    qualifier.into_iter().chain([name.clone()]).collect()
}

/// A view, with no name yet, that has the columns of `query`.
fn described(query: &ViewQuery, schema_mode: SchemaMode, cx: &CommandContext) -> Result<CatalogTable> {
    let definition = ViewDefinition {
        text: query.text.clone(),
        query_columns: query.plan.output().iter().map(|column| column.name.to_string()).collect(),
        database: cx.catalog().current_database(),
        settings: MEANINGFUL_SETTINGS
            .into_iter()
            .chain(Switch::keys())
            .filter_map(|key| Some((key.to_string(), cx.conf.text(key)?)))
            .collect(),
        schema_mode,
    };
    Ok(CatalogTable {
        table_type: TableType::View,
        schema: query.plan.declared_schema(),
        column_comments: comments_of(&query.plan, cx)?,
        view: Some(definition),
        created: ambient::now(),
        ..CatalogTable::default()
    })
}

/// `view` with the names and comments that the statement gives its columns, if it gives any.
fn with_columns(view: CatalogTable, names: &[(Name, Option<String>)]) -> Result<CatalogTable> {
    if names.is_empty() {
        return Ok(view);
    }
    let (named, given) = (names.len(), view.schema.len());
    if named != given {
        let condition = match given < named {
            true => "CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS",
            false => "CREATE_VIEW_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS",
        };
        return Err(Error::new(
            condition,
            format!("The view names {named} columns, but its query has {given}."),
        ));
    }
    let renamed = |(column, (name, _)): (&Field, &(Name, _))| Field { name: name.clone(), ..column.clone() };
    let schema = view.schema.iter().zip(names).map(renamed).collect();
    let comments = names.iter().filter_map(|(name, comment)| Some((name.to_string(), comment.clone()?)));
    Ok(CatalogTable { schema, column_comments: comments.collect(), ..view })
}

fn store(command: &CreateView, cx: &CommandContext) -> Result<()> {
    let name = cx.table_name(&command.name)?;
    let schema_mode = match command.schema_mode {
        // Columns that are named cannot follow the query's.
        Some(SchemaMode::Evolution) if !command.columns.is_empty() => SchemaMode::TypeEvolution,
        Some(mode) => mode,
        None if cx.conf.get(&VIEW_SCHEMA_BINDING) && cx.conf.get(&VIEW_SCHEMA_COMPENSATION) => {
            SchemaMode::Compensation
        }
        None => SchemaMode::Binding,
    };
    let view = with_columns(described(&command.query, schema_mode, cx)?, &command.columns)?;
    check_can_last(&name, &command.query.plan)?;
    Warehouse::require_valid(&name.table)?;
    let (owner, mut edit) = (cx.user()?, cx.edit()?);
    cx.warehouse().require_database(&name.database)?;
    match cx.warehouse().table(&name)? {
        Some(_) if command.if_not_exists => return Ok(()),
        Some(_) if !command.replace => return Err(Warehouse::already_exists(&name)),
        Some(old) => require_stored_view(&old)?,
        None => {}
    }
    check_not_recursive(&name.parts(), &command.query.plan)?;
    edit.put_table(CatalogTable {
        name,
        comment: command.comment.clone(),
        properties: command.properties.clone(),
        owner,
        ..view
    })?;
    edit.commit()
}

/// `ALTER VIEW name AS query`. The view keeps all but its columns.
pub(super) fn replace_query(written: &[Name], query: &ViewQuery, cx: &CommandContext) -> Result<()> {
    if let Some((name, _)) = cx.catalog().temp_view(written) {
        return name_query(name, query, true, cx);
    }
    cx.update_table(&cx.catalog().require(written)?.name, |old| {
        require_stored_view(old)?;
        check_can_last(&old.name, &query.plan)?;
        check_not_recursive(&old.name.parts(), &query.plan)?;
        let new = described(query, old.view.as_ref().map(|view| view.schema_mode).unwrap_or_default(), cx)?;
        (old.schema, old.column_comments, old.view) = (new.schema, new.column_comments, new.view);
        Ok(())
    })
}

/// A stored view can read nothing that ends with the session. Only its own kind has a name of three parts.
fn check_can_last(name: &TableName, query: &Plan) -> Result<()> {
    let view = views_in(query)
        .find(|view| view.len() < 3)
        .map(|view| format!("the temporary view {}", quote_parts(view)));
    let is_variable = |expr: &&Expr| matches!(expr.kind(), ExprKind::Replaceable { function, .. } if function.is(&VARIABLE_REFERENCE));
    let mut expressions = query.nodes_with_subqueries().flat_map(Plan::expressions).flat_map(Expr::nodes);
    if let Some(temporary) = view.or_else(|| expressions.find(is_variable).map(Expr::to_string)) {
        bail!("INVALID_TEMP_OBJ_REFERENCE", "{} would outlive {temporary}, which it reads.", name.quoted());
    }
    Ok(())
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
