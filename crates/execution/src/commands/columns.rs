//! What a table's columns can be declared with, and `ADD COLUMNS` and `ALTER COLUMN`.

use catalyst_expressions::{Cast, CastMode, Expr, ExprKind, Name};
use catalyst_logical::command::{ColumnChange, Columns};
use catalyst_logical::{CatalogTable, Plan, PlanKind, Properties, SchemaMode, Storage, literal_sql};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{DataType, Error, Field, Result, TimeZone, Value, bail};

use super::{CommandContext, position_of};
use crate::sources::{stored_schema, table_format};

/// Fails unless the table's files can hold its columns.
pub(super) fn check_types(table: &CatalogTable, cx: &CommandContext) -> Result<()> {
    if let Some(field) =
        table.schema.iter().find(|field| table.is_hive() && field.data_type.any(&DataType::is_interval))
    {
        bail!(
            "UNSUPPORTED_FEATURE.HIVE_WITH_ANSI_INTERVALS",
            "A Hive table cannot hold the interval `{}`.",
            field.name
        );
    }
    if let Some(field) =
        table.schema.iter().find(|field| field.data_type.any(&|part| *part == DataType::CalendarInterval))
    {
        bail!(
            "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
            "`{}` is an INTERVAL with no units, which no file can hold.",
            field.name
        );
    }
    // A column that is always NULL can be declared, and read, whether or not it can be written.
    table_format(table, cx.conf)?.check_schema(&stored_schema(table).iter().map(void_as_string).collect())
}

pub(super) fn void_as_string(field: &Field) -> Field {
    match field.data_type {
        DataType::Null => Field::new(field.name.clone(), DataType::String, true),
        _ => field.clone(),
    }
}

/// The position of a column that a statement names.
pub(super) fn require_column(name: &str, table: &CatalogTable, condition: &'static str) -> Result<usize> {
    let missing = || Error::new(condition, format!("{} has no column `{name}`.", table.name.quoted()));
    position_of(name, &table.schema).ok_or_else(missing)
}

/// They go before the partition columns.
pub(super) fn add(table: &mut CatalogTable, added: &Columns, cx: &CommandContext) -> Result<()> {
    let mut fields = table.schema.to_vec();
    for (position, field) in (table.data_fields().len()..).zip(added.schema.iter()) {
        if position_of(&field.name, &fields).is_some() {
            bail!("COLUMN_ALREADY_EXISTS", "{} has a column `{}` already.", table.name.quoted(), field.name);
        }
        fields.insert(position, field.as_nullable());
    }
    table.schema = fields.into();
    table.column_comments.extend(added.comments.clone());
    table.column_defaults.extend(added.defaults.clone());
    check_types(table, cx)?;
    record_existence_defaults(table, &added.defaults, cx)
}

pub(super) fn alter(
    table: &mut CatalogTable,
    name: &Name,
    change: &ColumnChange,
    cx: &CommandContext,
) -> Result<()> {
    let position = require_column(name, table, "UNRESOLVED_COLUMN.WITH_SUGGESTION")?;
    let field = table.schema[position].clone();
    if position >= table.data_fields().len() {
        bail!("CANNOT_ALTER_PARTITION_COLUMN", "`{name}` is a partition column of {}.", table.name.quoted());
    }
    if let Some(new) = change
        .retyped
        .as_ref()
        .filter(|new| !new.data_type.same_type(&field.data_type) || new.lengths != field.lengths)
    {
        let (from, to) = (field.declared_type(), new.declared_type());
        bail!(
            "NOT_SUPPORTED_CHANGE_COLUMN",
            "`{name}` is {from} in the table's files, and so cannot become {to}."
        );
    }
    change.default.iter().flatten().try_for_each(|sql| default_value(sql, &field, table, cx).map(drop))?;
    for (by_column, new) in
        [(&mut table.column_comments, &change.comment), (&mut table.column_defaults, &change.default)]
    {
        match new {
            Some(Some(text)) => _ = by_column.insert(field.name.to_string(), text.clone()),
            Some(None) => _ = by_column.shift_remove(&*field.name),
            None => {}
        }
    }
    Ok(())
}

/// Checks some new `defaults`. If the table has files that may lack their columns, their values of this moment are
/// what those files will read as, whatever the defaults are changed to later.
pub(super) fn record_existence_defaults(
    table: &mut CatalogTable,
    defaults: &Properties,
    cx: &CommandContext,
) -> Result<()> {
    for field in table.schema.clone().iter() {
        let Some(sql) = defaults.get(&*field.name) else { continue };
        let value = default_value(sql, field, table, cx)?;
        let is_empty = table.partitions.is_empty() && cx.stored(table.location())?.is_vacant()?;
        if is_empty || value.is_null() || table.partition_fields().contains(field) {
            continue;
        }
        if !table.data_source().is_some_and(Storage::is_columnar_provider) {
            return Err(Error::not_implemented(
                "a default for the rows that a table already has, but in Parquet and ORC",
            ));
        }
        table
            .existence_defaults
            .insert(field.name.to_string(), literal_sql(&value, &field.data_type, TimeZone::UTC));
    }
    Ok(())
}

/// What the default `sql` gives now, if it can be a default of `field`.
fn default_value(sql: &str, field: &Field, table: &CatalogTable, cx: &CommandContext) -> Result<Value> {
    if table.data_source() == Some("text") {
        bail!("DEFAULT_UNSUPPORTED", "The columns of a text table have no defaults.");
    }
    let invalid = |condition, why: &str| {
        Error::new(condition, format!("The default of `{}`, {sql}, {why}", field.name))
    };
    let query = (cx.analyze_query)(&format!("SELECT ({sql})")).map_err(|cause| {
        invalid(
            "INVALID_DEFAULT_VALUE.UNRESOLVED_EXPRESSION",
            &format!("is no constant: {}", cause.message()),
        )
    })?;
    let value = match query.kind() {
        _ if query.contains(Pattern::Subquery) => {
            return Err(invalid("INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION", "has a subquery."));
        }
        PlanKind::Project { list, child } if child.children().is_empty() && list[0].is_deterministic() => {
            list[0].without_alias()
        }
        _ => return Err(invalid("INVALID_DEFAULT_VALUE.NOT_CONSTANT", "is no constant.")),
    };
    let cast = Cast::implicit(value.clone(), field.data_type.clone(), cx.conf.dialect());
    let cast = Expr::from(ExprKind::Cast(Cast { mode: CastMode::Ansi, ..cast }));
    let rows = cast
        .is_resolved()
        .then(|| cx.collect(&query.with_select_list(vec![cast.alias("value")])).ok())
        .flatten();
    let unfit =
        || invalid("INVALID_DEFAULT_VALUE.DATA_TYPE", &format!("does not fit {}.", field.data_type.sql()));
    rows.and_then(|rows| rows.into_iter().flatten().next()).ok_or_else(unfit)
}

/// The comment that each column of `query` has in the table or view that it comes from.
pub(super) fn inherited_comments(query: &Plan, cx: &CommandContext) -> Result<Vec<Option<String>>> {
    let mut comments = hashbrown::HashMap::new();
    for node in query.nodes_with_subqueries() {
        let name = if let PlanKind::View { name, .. } = node.kind() {
            Some(name.clone())
        } else {
            node.table_name().map(|name| name.parts())
        };
        let Some(origin) = name.map(|name| cx.catalog().find(&name)).transpose()?.flatten() else { continue };
        if origin.view.as_ref().is_some_and(|view| view.schema_mode == SchemaMode::Evolution) {
            continue;
        }
        for column in node.output() {
            comments.entry(column.id).or_insert_with(|| origin.column_comments.get(&*column.name).cloned());
        }
    }
    query.follow_copies(&mut comments);
    Ok(query.output().iter().map(|column| comments.get(&column.id).cloned().flatten()).collect())
}

/// The [inherited comments](inherited_comments), by column name.
pub(super) fn comments_of(query: &Plan, cx: &CommandContext) -> Result<Properties> {
    let comments = query.output().iter().zip(inherited_comments(query, cx)?);
    Ok(comments.filter_map(|(column, comment)| Some((column.name.to_string(), comment?))).collect())
}
