//! The JSON file that describes one table or view.
//!
//! It has its own structs, so that renaming a field of [`CatalogTable`] cannot change what is on disk.

use catalyst_logical::{CatalogTable, Properties, Storage, TableName, TableType, ViewDefinition};
use catalyst_types::{DataType, Error, Result};
use serde::{Deserialize, Serialize};

/// Raised whenever a reader of the version before would misread a file.
const FORMAT_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TableFile {
    format_version: u64,
    #[serde(with = "TableTypeName")]
    table_type: TableType,
    provider: Option<String>,
    /// A managed table has none: its place follows from its name, wherever the warehouse is.
    location: Option<String>,
    serde: Option<String>,
    input_format: Option<String>,
    output_format: Option<String>,
    storage_properties: Properties,
    /// In Spark's JSON form.
    schema: serde_json::Value,
    column_comments: Properties,
    comment: Option<String>,
    properties: Properties,
    view: Option<ViewFile>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TableType", rename_all = "lowercase")]
enum TableTypeName {
    Managed,
    External,
    View,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ViewFile {
    text: String,
    query_columns: Vec<String>,
    database: String,
    settings: Properties,
}

pub(crate) fn encode(table: &CatalogTable) -> String {
    let CatalogTable {
        table_type,
        provider,
        storage,
        schema,
        column_comments,
        comment,
        properties,
        view,
        ..
    } = table.clone();
    let file = TableFile {
        format_version: FORMAT_VERSION,
        table_type,
        provider,
        location: storage.location.filter(|_| table_type == TableType::External),
        serde: storage.serde,
        input_format: storage.input_format,
        output_format: storage.output_format,
        storage_properties: storage.properties,
        schema: DataType::Struct(schema).to_json(),
        column_comments,
        comment,
        properties,
        view: view.map(|ViewDefinition { text, query_columns, database, settings }| ViewFile {
            text,
            query_columns,
            database,
            settings,
        }),
    };
    serde_json::to_string_pretty(&file).expect("a table's description has only strings for keys") + "\n"
}

pub(crate) fn decode(name: &TableName, text: &str) -> Result<CatalogTable> {
    let unreadable = |why: &dyn std::fmt::Display| Error::new("CORRUPTED_CATALOG_TABLE", why.to_string());
    let json: serde_json::Value = serde_json::from_str(text).map_err(|error| unreadable(&error))?;
    if json["format_version"] != FORMAT_VERSION {
        let found = &json["format_version"];
        return Err(unreadable(&format!(
            "its format version is {found}, and this release reads version {FORMAT_VERSION}"
        )));
    }
    let file: TableFile = serde_json::from_value(json).map_err(|error| unreadable(&error))?;
    let Some(DataType::Struct(schema)) = DataType::from_json(&file.schema) else {
        return Err(unreadable(&"its schema is not valid"));
    };
    let TableFile {
        location, serde, input_format, output_format, column_comments, comment, properties, ..
    } = file;
    Ok(CatalogTable {
        name: name.clone(),
        table_type: file.table_type,
        provider: file.provider,
        storage: Storage {
            location,
            serde,
            input_format,
            output_format,
            properties: file.storage_properties,
        },
        schema,
        column_comments,
        comment,
        properties,
        view: file.view.map(|ViewFile { text, query_columns, database, settings }| ViewDefinition {
            text,
            query_columns,
            database,
            settings,
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file of format version 1. It must keep opening in every later release.
    const VERSION_1: &str = r#"{
      "format_version": 1, "table_type": "external", "provider": "csv", "location": "/data/orders",
      "serde": null, "input_format": null, "output_format": null, "storage_properties": {"sep": ";"},
      "schema": {"type": "struct", "fields": [{"name": "id", "type": "long", "nullable": true, "metadata": {}}]},
      "column_comments": {"id": "the key"}, "comment": "one row an order", "properties": {"owner": "sales"},
      "view": {"text": "SELECT 1L AS n", "query_columns": ["n"], "database": "default", "settings": {"a": "b"}}
    }"#;

    fn name() -> TableName {
        TableName { database: "default".into(), table: "orders".into() }
    }

    #[test]
    fn version_1_opens_whole() {
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(json(&encode(&decode(&name(), VERSION_1).unwrap())), json(VERSION_1));
    }

    #[test]
    fn a_later_version_is_refused_by_number() {
        let refusal = decode(&name(), r#"{"format_version": 2, "anything": true}"#).unwrap_err();
        assert!(refusal.message().contains("format version is 2"), "{refusal}");
    }
}
