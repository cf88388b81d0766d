//! `DESCRIBE` of a database, a table, a partition, a column or a query.

use catalyst_catalog::Catalog;
use catalyst_expressions::Name;
use catalyst_logical::{CatalogTable, PartitionSpec, Plan, SchemaMode, TableName, TableType, shown_location};
use catalyst_tree::join;
use catalyst_types::{Field, Result, Row, Value, bail};

use super::details::Details;
use super::shown;
use crate::CommandContext;
use crate::commands::columns::{comments_of, inherited_comments, require_column};
use crate::commands::{partitions, position_of};

/// What `ANALYZE` can find out about a column.
const COLUMN_FIGURES: [&str; 7] =
    ["min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len", "histogram"];

fn row<const N: usize>(cells: [&str; N]) -> Row {
    cells.map(Value::from).into()
}

pub(super) fn database(name: &[Name], extended: bool, cx: &CommandContext) -> Result<Vec<Row>> {
    let name = Catalog::database_name(name)?;
    let database = cx.warehouse().require_database(&name)?;
    let mut rows = vec![
        row(["Catalog Name", TableName::CATALOG]),
        row(["Namespace Name", &name]),
        row(["Comment", &database.comment.unwrap_or_default()]),
        row(["Location", &shown_location(&cx.warehouse().directory_of(&name)?)]),
        row(["Owner", &database.owner]),
    ];
    if extended {
        let pairs =
            join(shown(&database.properties).iter().map(|(key, value)| format!("({key},{value})")), ", ");
        rows.push(row(["Properties", &if pairs.is_empty() { pairs } else { format!("({pairs})") }]));
    }
    Ok(rows)
}

/// A table or a view. One whose columns follow its query's has them as they are now, if the query still works.
pub(super) fn current(name: &[Name], cx: &CommandContext) -> Result<CatalogTable> {
    let mut found = cx.catalog().require(name)?;
    let mode = found.view.as_ref().map(|view| view.schema_mode);
    if let Some(SchemaMode::TypeEvolution | SchemaMode::Evolution) = mode
        && let Ok(query) = (cx.analyze_query)(&format!("TABLE {}", found.name.quoted()))
    {
        (found.schema, found.column_comments) = (query.declared_schema(), comments_of(&query, cx)?);
    }
    Ok(found)
}

/// The name of the partition that `spec` stands for, unless it is empty.
pub(super) fn partition(
    spec: &PartitionSpec,
    table: &CatalogTable,
    cx: &CommandContext,
) -> Result<Option<String>> {
    if !spec.is_empty() && table.table_type == TableType::View {
        bail!("FORBIDDEN_OPERATION", "{} is a view, and has no partitions.", table.name.quoted());
    }
    (!spec.is_empty()).then(|| partitions::require(spec, table, cx)).transpose()
}

fn column_row(field: &Field, comment: Option<&String>) -> Row {
    vec![(*field.name).into(), field.declared_type().into(), comment.cloned().into()]
}

pub(super) fn table(
    name: &[Name],
    extended: bool,
    spec: &PartitionSpec,
    cx: &CommandContext,
) -> Result<Vec<Row>> {
    let table = current(name, cx)?;
    let described = |field: &Field| column_row(field, table.column_comments.get(&*field.name));
    let mut rows: Vec<Row> = table.schema.iter().map(described).collect();
    for (heading, names) in [
        ("# Partition Information", &table.partition_columns),
        ("# Clustering Information", &table.clustering_columns),
    ] {
        if !names.is_empty() {
            rows.extend([row([heading, "", ""]), row(["# col_name", "data_type", "comment"])]);
            rows.extend(
                names
                    .iter()
                    .filter_map(|name| position_of(name, &table.schema))
                    .map(|at| described(&table.schema[at])),
            );
        }
    }
    let mut section = |heading: &str, lines: Vec<Row>| {
        if !lines.is_empty() {
            rows.extend([row(["", "", ""]), row([heading, "", ""])].into_iter().chain(lines));
        }
    };
    let lines = |details: Details| details.texts().map(|(label, text)| row([label, &text, ""])).collect();
    match partition(spec, &table, cx)? {
        _ if !extended || table.name.is_temporary() => {}
        None => section("# Detailed Table Information", lines(Details::of_table(&table, cx))),
        Some(name) => {
            let of_table =
                [row(["Database", &table.name.database, ""]), row(["Table", &table.name.table, ""])];
            section(
                "# Detailed Partition Information",
                [of_table.into(), lines(Details::of_partition(&name, &table))].concat(),
            );
            section("# Storage Information", lines(Details::of_storage(&table)));
        }
    }
    let with_default =
        |field: &Field| Some(column_row(field, Some(table.column_defaults.get(&*field.name)?)));
    section("# Column Default Values", table.schema.iter().filter_map(with_default).collect());
    Ok(rows)
}

pub(super) fn column(
    table: &[Name],
    written: &[Name],
    extended: bool,
    cx: &CommandContext,
) -> Result<Vec<Row>> {
    let table = current(table, cx)?;
    // The name may be qualified by the end of its table's.
    let (parts, dotted) = (table.name.parts(), |parts: &[Name]| parts.join(".").to_lowercase());
    let is_qualifier = |count: &usize| {
        parts
            .len()
            .checked_sub(*count)
            .is_some_and(|start| dotted(&parts[start..]) == dotted(&written[..*count]))
    };
    let path = &written[(0..written.len()).rev().find(is_qualifier).unwrap_or(0)..];
    let field = &table.schema[require_column(&path[0], &table, "COLUMN_NOT_FOUND")?];
    if path.len() > 1 {
        bail!(
            "OPERATION_NOT_ALLOWED",
            "Only a whole column is described, and `{}` is part of one.",
            path.join(".")
        );
    }
    let or_null = |text: Option<&String>| text.cloned().unwrap_or_else(|| "NULL".into());
    let mut rows = vec![
        row(["col_name", &path[0]]),
        row(["data_type", &field.declared_type()]),
        row(["comment", &or_null(table.column_comments.get(&*field.name))]),
    ];
    if extended {
        let figures = table.statistics.as_ref().and_then(|statistics| statistics.columns.get(&*field.name));
        rows.extend(
            COLUMN_FIGURES
                .map(|label| row([label, &or_null(figures.and_then(|figures| figures.get(label)))])),
        );
        rows.extend(table.column_defaults.get(&*field.name).map(|sql| row(["default", sql])));
    }
    Ok(rows)
}

pub(super) fn query(query: &Plan, cx: &CommandContext) -> Result<Vec<Row>> {
    let schema = query.declared_schema();
    let comments = inherited_comments(query, cx)?;
    Ok(schema.iter().zip(&comments).map(|(field, comment)| column_row(field, comment.as_ref())).collect())
}
