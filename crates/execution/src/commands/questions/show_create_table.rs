//! `SHOW CREATE TABLE`: a statement that would make the table or the view again.

use catalyst_expressions::Name;
use catalyst_logical::{CatalogTable, Properties, ViewDefinition, literal_sql, shown_location};
use catalyst_tree::join;
use catalyst_types::settings::VIEW_SCHEMA_BINDING;
use catalyst_types::text::quote_if_needed;
use catalyst_types::{DataType, Field, Lengths, Result, TimeZone, bail};

use super::describe::current;
use super::shown;
use crate::CommandContext;

/// A Hive table is given in Hive's form if it is asked for `as_serde`, or if no data source would read its files.
pub(super) fn statement(name: &[Name], as_serde: bool, cx: &CommandContext) -> Result<String> {
    let table = current(name, cx)?;
    if table.name.is_temporary() {
        bail!(
            "EXPECT_PERMANENT_VIEW_NOT_TEMP",
            "{} is a temporary view, which is not stored.",
            table.name.quoted()
        );
    }
    let lines = match (&table.view, table.data_source()) {
        (Some(view), _) => for_view(&table, view, cx),
        _ if as_serde && !table.is_hive() => bail!(
            "UNSUPPORTED_SHOW_CREATE_TABLE.ON_DATA_SOURCE_TABLE_WITH_AS_SERDE",
            "{} is no Hive table, and has no serde.",
            table.name.quoted()
        ),
        (_, Some(provider)) if !as_serde => for_data_source(&table, provider),
        _ => for_hive(&table),
    };
    Ok(lines.into_iter().flatten().map(|line| line + "\n").collect())
}

type Lines = Vec<Option<String>>;

fn for_view(table: &CatalogTable, view: &ViewDefinition, cx: &CommandContext) -> Lines {
    let column = |field: &Field| quote_if_needed(&field.name) + &comment_on(field, table);
    vec![
        Some(format!("CREATE VIEW {} {}", short_name(table), list(table.schema.iter().map(column)))),
        comment(table),
        properties("TBLPROPERTIES", &table.properties),
        cx.conf.get(&VIEW_SCHEMA_BINDING).then(|| format!("WITH SCHEMA {}", view.schema_mode.keywords())),
        Some(format!("AS {}", view.text)),
    ]
}

fn for_data_source(table: &CatalogTable, provider: &str) -> Lines {
    let name = if table.is_hive() { short_name(table) } else { dotted(&table.name.parts()) };
    let columns = table.schema.iter().map(|field| column(field, table, " COLLATE UTF8_BINARY"));
    vec![
        Some(format!("CREATE TABLE {name} {}", list(columns))),
        Some(format!("USING {provider}")),
        properties("OPTIONS", &table.storage.properties),
        names("PARTITIONED BY", &table.partition_columns),
        names("CLUSTER BY", &table.clustering_columns),
        buckets(table),
        comment(table),
        location(table),
        properties("TBLPROPERTIES", &table.properties),
    ]
}

fn for_hive(table: &CatalogTable) -> Lines {
    let (storage, declared) = (&table.storage, |field| column(field, table, ""));
    let external = if table.is_managed() { "" } else { "EXTERNAL " };
    let partition_columns = join(table.partition_fields().iter().map(declared), ", ");
    vec![
        Some(format!(
            "CREATE {external}TABLE {} {}",
            short_name(table),
            list(table.data_fields().iter().map(declared))
        )),
        comment(table),
        (!partition_columns.is_empty()).then(|| format!("PARTITIONED BY ({partition_columns})")),
        buckets(table),
        storage.serde.as_deref().map(|class| format!("ROW FORMAT SERDE {}", string(class))),
        properties("WITH SERDEPROPERTIES", &storage.properties),
        storage.input_format.as_deref().map(|class| format!("STORED AS\n  INPUTFORMAT {}", string(class))),
        storage.output_format.as_deref().map(|class| format!("  OUTPUTFORMAT {}", string(class))),
        location(table),
        properties("TBLPROPERTIES", &table.properties),
    ]
}

fn short_name(table: &CatalogTable) -> String {
    dotted(&table.name.parts()[1..])
}

fn dotted(parts: &[Name]) -> String {
    join(parts.iter().map(|part| quote_if_needed(part)), ".")
}

fn string(text: &str) -> String {
    literal_sql(&text.into(), &DataType::String, TimeZone::UTC)
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("(\n  {})", join(items, ",\n  "))
}

/// `collation` follows each type of string.
fn column(field: &Field, table: &CatalogTable, collation: &str) -> String {
    let default = table.column_defaults.get(&*field.name).map(|sql| format!(" DEFAULT {sql}"));
    let data_type = type_sql(&field.data_type, field.lengths.as_ref(), collation);
    format!("{} {data_type}{}{}", quote_if_needed(&field.name), join(default, ""), comment_on(field, table))
}

fn type_sql(data_type: &DataType, lengths: Option<&Lengths>, collation: &str) -> String {
    let part =
        |index, data_type| type_sql(data_type, lengths.and_then(|lengths| lengths.part(index)), collation);
    match (data_type, lengths) {
        (_, Some(Lengths::Char(length))) => format!("CHAR({length}){collation}"),
        (_, Some(Lengths::Varchar(length))) => format!("VARCHAR({length}){collation}"),
        (DataType::String, _) => format!("STRING{collation}"),
        (DataType::Array(array), _) => format!("ARRAY<{}>", part(0, &array.element)),
        (DataType::Map(map), _) => format!("MAP<{}, {}>", part(0, &map.key), part(1, &map.value)),
        (DataType::Struct(fields), _) => {
            let parts = fields.iter().enumerate();
            let parts = parts.map(|(index, field)| {
                format!("{}: {}", quote_if_needed(&field.name), part(index, &field.data_type))
            });
            format!("STRUCT<{}>", join(parts, ", "))
        }
        _ => data_type.sql(),
    }
}

fn comment_on(field: &Field, table: &CatalogTable) -> String {
    join(table.column_comments.get(&*field.name).map(|text| format!(" COMMENT {}", string(text))), "")
}

fn comment(table: &CatalogTable) -> Option<String> {
    table.comment.as_deref().map(|text| format!("COMMENT {}", string(text)))
}

fn location(table: &CatalogTable) -> Option<String> {
    (!table.is_managed()).then(|| format!("LOCATION {}", string(&shown_location(table.location()))))
}

fn names(keywords: &str, names: &[String]) -> Option<String> {
    (!names.is_empty())
        .then(|| format!("{keywords} ({})", join(names.iter().map(|name| quote_if_needed(name)), ", ")))
}

fn buckets(table: &CatalogTable) -> Option<String> {
    let buckets = table.buckets.as_ref()?;
    let clauses = [names("CLUSTERED BY", &buckets.columns), names("SORTED BY", &buckets.sort_columns)];
    Some(format!("{}\nINTO {} BUCKETS", join(clauses.into_iter().flatten(), "\n"), buckets.count))
}

fn properties(keywords: &str, properties: &Properties) -> Option<String> {
    let pairs =
        shown(properties).into_iter().map(|(key, value)| format!("{} = {}", string(&key), string(&value)));
    (!properties.is_empty()).then(|| format!("{keywords} {}", list(pairs)))
}
