//! The labelled facts about a table or a partition, which `DESCRIBE EXTENDED` and `SHOW TABLE EXTENDED` show.

use std::fmt::{self, Display};

use catalyst_logical::{
    CatalogTable, Properties, Statistics, Storage, TableName, partition_name, shown_location,
};
use catalyst_tree::join;
use catalyst_types::text::{Style, quote, value_text};
use catalyst_types::{DataType, Field, Value};
use serde_json::{Value as Json, json};

use super::shown;
use crate::CommandContext;

/// Each fact is held as JSON, from which its text follows.
#[derive(Default)]
pub(super) struct Details(pub Vec<(&'static str, Json)>);

impl Details {
    pub fn of_table(table: &CatalogTable, cx: &CommandContext) -> Details {
        let (name, mut details) = (&table.name, Details::default());
        let created =
            value_text(&Value::Timestamp(table.created), &DataType::Timestamp, Style::Cast, cx.zone());
        details.add("Catalog", (!name.is_temporary()).then_some(TableName::CATALOG));
        details.add("Database", &name.database);
        details.add("Table", &name.table);
        details.add("Owner", &table.owner);
        details.add("Created Time", created.split('.').next().filter(|_| table.created != 0));
        details.add("Type", format!("{:?}", table.table_type).to_uppercase());
        details.add("Provider", &table.provider);
        details.add_buckets(table);
        details.add("Comment", &table.comment);
        if let Some(view) = &table.view {
            details.add("View Text", &view.text);
            details.add("View Schema Mode", view.schema_mode.keywords());
            details.add("View Catalog and Namespace", format!("{}.{}", TableName::CATALOG, view.database));
            details.add("View Query Output Columns", &view.query_columns);
        }
        details.add("Table Properties", shown(&table.properties));
        details.add("Statistics", table.statistics.as_ref().map(size_and_rows));
        details.add_storage(&table.storage);
        details.add("Partition Provider", (!table.partition_columns.is_empty()).then_some("Catalog"));
        details
    }

    pub fn of_partition(name: &str, table: &CatalogTable) -> Details {
        let (partition, mut details) = (&table.partitions[name], Details::default());
        let storage = partition.storage.as_ref().unwrap_or(&table.storage).clone();
        details.add("Partition Values", Properties::from_iter(partition_name::levels(name)));
        details.add_storage(&Storage { location: Some(table.location_of(name)), ..storage });
        details.add("Partition Statistics", partition.statistics.as_ref().map(size_and_rows));
        details
    }

    pub fn of_storage(table: &CatalogTable) -> Details {
        let mut details = Details::default();
        details.add_buckets(table);
        details.add_storage(&table.storage);
        details
    }

    fn add_buckets(&mut self, table: &CatalogTable) {
        if let Some(buckets) = &table.buckets {
            self.add("Num Buckets", buckets.count);
            self.add("Bucket Columns", &buckets.columns);
            self.add("Sort Columns", &buckets.sort_columns);
        }
    }

    fn add_storage(&mut self, storage: &Storage) {
        self.add("Location", storage.location.as_deref().map(shown_location));
        self.add("Serde Library", &storage.serde);
        self.add("InputFormat", &storage.input_format);
        self.add("OutputFormat", &storage.output_format);
        self.add("Storage Properties", shown(&storage.properties));
    }

    /// What is missing or empty is left out.
    fn add(&mut self, label: &'static str, fact: impl serde::Serialize) {
        let fact = json!(fact);
        if ![Json::Null, json!(""), json!([]), json!({})].contains(&fact) {
            self.0.push((label, fact));
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.0.iter().map(|(label, fact)| match fact {
            _ if label.ends_with("Statistics") => {
                let rows = fact.get("num_rows").map(|rows| format!(", {rows} rows"));
                (*label, format!("{} bytes{}", fact["size_in_bytes"], join(rows, "")))
            }
            _ => (*label, text_of(fact)),
        })
    }
}

impl Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.texts().try_for_each(|(label, text)| writeln!(f, "{label}: {text}"))
    }
}

fn size_and_rows(statistics: &Statistics) -> Json {
    let rows = statistics.rows.map(|rows| ("num_rows", rows));
    [("size_in_bytes", statistics.bytes)].into_iter().chain(rows).collect()
}

fn text_of(fact: &Json) -> String {
    match fact {
        Json::String(text) => text.clone(),
        Json::Array(names) => format!("[{}]", join(names.iter().map(|name| quote(&text_of(name))), ", ")),
        Json::Object(pairs) => {
            format!("[{}]", join(pairs.iter().map(|(key, value)| format!("{key}={}", text_of(value))), ", "))
        }
        other => other.to_string(),
    }
}

/// The last lines of `SHOW TABLE EXTENDED`: the partition columns, and the schema with a line for each part of it.
pub(super) fn schema_tree(table: &CatalogTable) -> String {
    fn line(name: &str, data_type: &DataType, nulls: String, indent: &str) -> String {
        let (json, deeper) = (data_type.to_json(), format!("{indent}    |"));
        let inside = match data_type {
            DataType::Struct(fields) => lines(fields, &deeper),
            DataType::Array(array) => {
                line("element", &array.element, format!(" (containsNull = {})", array.contains_null), &deeper)
            }
            DataType::Map(map) => {
                let nulls = format!(" (valueContainsNull = {})", map.value_contains_null);
                line("key", &map.key, String::new(), &deeper) + &line("value", &map.value, nulls, &deeper)
            }
            _ => String::new(),
        };
        format!("{indent}-- {name}: {}{nulls}\n{inside}", text_of(json.get("type").unwrap_or(&json)))
    }
    fn lines(fields: &[Field], indent: &str) -> String {
        fields
            .iter()
            .map(|field| {
                line(&field.name, &field.data_type, format!(" (nullable = {})", field.nullable), indent)
            })
            .collect()
    }
    let mut partitioning = Details::default();
    partitioning.add("Partition Columns", &table.partition_columns);
    format!("{partitioning}Schema: root\n{}", lines(&table.schema, " |"))
}
