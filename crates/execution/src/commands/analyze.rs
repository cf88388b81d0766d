//! `ANALYZE TABLE`: measures a table, its partitions or its columns, and keeps the figures in the catalog.
//!
//! The planner uses only the size, of a partitioned table that a query does not prune.

use std::collections::HashMap;
use std::sync::Arc;

use catalyst_expressions::Name;
use catalyst_logical::command::Measure;
use catalyst_logical::{CatalogTable, PartitionSpec, Properties, Statistics};
use catalyst_tree::join;
use catalyst_types::text::quote;
use catalyst_types::{DataType, Field, Result, Row, bail};

use super::columns::require_column;
use super::{CommandContext, partitions};

pub(super) fn table(
    name: &[Name],
    spec: &PartitionSpec,
    measure: &Measure,
    cx: &CommandContext,
) -> Result<()> {
    let table = cx.catalog().require(name)?;
    if table.table_type == catalyst_logical::TableType::View {
        bail!(
            "UNSUPPORTED_FEATURE.ANALYZE_VIEW",
            "{} is a view, and has no files to measure.",
            table.name.quoted()
        );
    }
    if spec.is_empty() || matches!(measure, Measure::Columns(_)) {
        whole(&table, measure, cx)
    } else {
        some_partitions(&table, spec, *measure == Measure::Rows, cx)
    }
}

pub(super) fn tables(database: Option<&[Name]>, measure: &Measure, cx: &CommandContext) -> Result<()> {
    for name in cx.warehouse().table_names(&cx.database_or_current(database)?)? {
        if let Some(table) = cx.warehouse().table(&name)?.filter(|table| table.view.is_none()) {
            whole(&table, measure, cx)?;
        }
    }
    Ok(())
}

fn whole(table: &CatalogTable, measure: &Measure, cx: &CommandContext) -> Result<()> {
    let bytes = if table.partition_columns.is_empty() {
        cx.workspace.survey(table.location(), &table.schema, cx.conf)?.0
    } else {
        partition_sizes(table, cx)?.values().sum()
    };
    let fields: Vec<&Field> = match measure {
        Measure::Columns(names) if names.is_empty() => table.schema.iter().collect(),
        Measure::Columns(names) => names
            .iter()
            .map(|name| Ok(&table.schema[require_column(name, table, "COLUMN_NOT_FOUND")?]))
            .collect::<Result<_>>()?,
        _ => Vec::new(),
    };
    let figures = fields.iter().map(|field| figures_of(field)).collect::<Result<Vec<_>>>()?;
    let items = figures.iter().flatten().map(|(_, sql)| format!(", CAST({sql} AS STRING)"));
    let sql = format!("SELECT count(*){} FROM {}", join(items, ""), table.name.quoted());
    let mut values =
        if *measure == Measure::Size { Vec::new() } else { cx.run_sql(&sql)?.concat() }.into_iter();
    let rows = values.next().and_then(|count| count.as_integer()).map(i64::unsigned_abs);
    let mut of_column = |figures: Vec<(&str, String)>| -> Properties {
        let found = figures.into_iter().zip(&mut values);
        found.filter_map(|((label, _), value)| Some((label.into(), value.as_str()?.into()))).collect()
    };
    let columns: Vec<_> = fields
        .iter()
        .zip(figures)
        .map(|(field, figures)| (field.name.to_string(), of_column(figures)))
        .collect();
    cx.update_table(&table.name, |table| {
        record(&mut table.statistics, bytes, rows).columns.extend(columns);
        Ok(())
    })
}

/// The label and the SQL of each figure that is kept of a column.
fn figures_of(field: &Field) -> Result<Vec<(&'static str, String)>> {
    let (column, size) = (quote(&field.name), field.data_type.default_size());
    let mut figures = vec![
        ("num_nulls", format!("count(*) - count({column})")),
        ("distinct_count", format!("least(approx_count_distinct({column}), count({column}))")),
    ];
    let bound = |function: &str| match field.data_type {
        DataType::Timestamp => format!("date_format({function}({column}), 'yyyy-MM-dd HH:mm:ss.SSSSSS Z')"),
        DataType::TimestampNtz => format!("date_format({function}({column}), 'yyyy-MM-dd HH:mm:ss.SSSSSS')"),
        _ => format!("{function}({column})"),
    };
    match &field.data_type {
        DataType::String | DataType::Binary => figures.extend([
            ("avg_col_len", format!("coalesce(ceil(avg(length({column}))), {size})")),
            ("max_col_len", format!("coalesce(max(length({column})), {size})")),
        ]),
        fixed if fixed.is_numeric() || fixed.is_datetime() || *fixed == DataType::Boolean => {
            figures.extend([
                ("min", bound("min")),
                ("max", bound("max")),
                ("avg_col_len", size.to_string()),
                ("max_col_len", size.to_string()),
            ])
        }
        other => bail!(
            "UNSUPPORTED_FEATURE.ANALYZE_UNSUPPORTED_COLUMN_TYPE",
            "{column} is {}, which is not measured.",
            other.sql()
        ),
    }
    Ok(figures)
}

fn some_partitions(
    table: &CatalogTable,
    spec: &PartitionSpec,
    counts_rows: bool,
    cx: &CommandContext,
) -> Result<()> {
    let given = spec.resolve(table, cx.zone())?;
    if given.iter().skip_while(|value| value.is_some()).any(Option::is_some) {
        bail!("INVALID_PARTITION_SPEC", "In {spec}, the columns with values must be the table's first.");
    }
    let names = table.partitions_matching(&given, cx.zone())?;
    if names.is_empty() && !spec.values.is_empty() {
        return Err(partitions::not_found(spec, table));
    }
    let sizes = partition_sizes(table, cx)?;
    let counts = counts_rows.then(|| row_counts(table, &given, cx)).transpose()?;
    cx.update_table(&table.name, |now| {
        for name in names {
            let values = table.partition_values(name, cx.zone())?;
            let rows = counts.as_ref().map(|counts| counts.get(&values).copied().unwrap_or(0));
            if let Some((partition, bytes)) =
                Arc::make_mut(&mut now.partitions).get_mut(name).zip(sizes.get(name))
            {
                record(&mut partition.statistics, *bytes, rows);
            }
        }
        Ok(())
    })
}

fn partition_sizes(table: &CatalogTable, cx: &CommandContext) -> Result<HashMap<String, u64>> {
    let partitions = cx.workspace.index_of(table, cx.conf).list(&[], &[])?;
    Ok(partitions.iter().map(|partition| (partition.name.clone(), partition.size_in_bytes())).collect())
}

/// The number of rows in each partition that has the `given` values, by all of its values.
fn row_counts(
    table: &CatalogTable,
    given: &[Option<catalyst_types::Value>],
    cx: &CommandContext,
) -> Result<HashMap<Row, u64>> {
    let keys = join(table.partition_columns.iter().map(|name| quote(name)), ", ");
    let tests = table.partition_fields().iter().zip(given).filter_map(|(field, value)| {
        let literal = catalyst_logical::literal_sql(value.as_ref()?, &field.data_type, cx.zone());
        Some(format!(" AND {} <=> {literal}", quote(&field.name)))
    });
    let rows = cx.run_sql(&format!(
        "SELECT {keys}, count(*) FROM {} WHERE true{} GROUP BY {keys}",
        table.name.quoted(),
        join(tests, "")
    ))?;
    Ok(rows
        .into_iter()
        .filter_map(|mut row| row.pop()?.as_integer().map(|count| (row, count.unsigned_abs())))
        .collect())
}

/// What was measured before stays, unless the size shows that the files have changed.
fn record(statistics: &mut Option<Statistics>, bytes: u64, rows: Option<u64>) -> &mut Statistics {
    let before = statistics.take().filter(|before| before.bytes == bytes).unwrap_or_default();
    statistics.insert(Statistics { bytes, rows: rows.or(before.rows), ..before })
}
