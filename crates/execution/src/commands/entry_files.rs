//! The lasting catalog, kept as one small file for each database and table.
//!
//! ```text
//! spark-warehouse/
//!   _catalog/default/orders.json     what the table is, and which partitions it has
//!   _catalog/sales.json              what the database is
//!   _catalog/sales/returns.json
//!   orders/                          its data
//!   sales.db/returns/
//! ```
//!
//! This file reads them. They are changed only through an [`Edit`](super::edit::Edit).

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use catalyst_catalog::Metastore;
use catalyst_logical::{CatalogTable, Database, TableName};
use catalyst_storage::{FileSystems, Location, Transaction};
use catalyst_types::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Raised whenever a reader of the version before would misread a file.
const FORMAT_VERSION: u64 = 1;
const EXTENSION: &str = ".json";

pub(super) struct EntryFiles {
    directory: Location,
    file_systems: FileSystems,
    /// The tables that were read last, with their files' bytes. Another process may change a file at any time, so
    /// it is still read for each use, and only decoding it is saved.
    decoded: Mutex<HashMap<TableName, (Vec<u8>, CatalogTable)>>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format_version: u64,
    #[serde(flatten)]
    entry: T,
}

pub(super) fn database_file(directory: &Location, name: &str) -> Location {
    directory.join(format!("{name}{EXTENSION}"))
}

pub(super) fn table_file(directory: &Location, name: &TableName) -> Location {
    directory.join(format!("{}/{}{EXTENSION}", name.database, name.table))
}

pub(super) fn encode(entry: &impl Serialize) -> String {
    let versioned = Versioned { format_version: FORMAT_VERSION, entry };
    serde_json::to_string_pretty(&versioned).expect("an entry has only strings for keys") + "\n"
}

fn decode<T: DeserializeOwned>(bytes: &[u8], file: impl Display) -> Result<T> {
    let unreadable =
        |why: &dyn Display| Error::new("CORRUPTED_CATALOG_TABLE", format!("Cannot read {file}: {why}."));
    let json: serde_json::Value = serde_json::from_slice(bytes).map_err(|error| unreadable(&error))?;
    let found = &json["format_version"];
    if *found != FORMAT_VERSION {
        return Err(unreadable(&format!(
            "its format version is {found}, and this release reads version {FORMAT_VERSION}"
        )));
    }
    serde_json::from_value(json).map_err(|error| unreadable(&error))
}

impl EntryFiles {
    pub fn at(directory: Location, file_systems: FileSystems) -> EntryFiles {
        EntryFiles { directory, file_systems, decoded: Mutex::default() }
    }

    /// The catalog's directory, once no change to it is half done.
    fn settled(&self) -> Result<&Location> {
        Transaction::settle(&self.directory, &self.file_systems)?;
        Ok(&self.directory)
    }
}

fn names_in(directory: &Location) -> Result<Vec<String>> {
    let name =
        |entry: catalyst_storage::Entry| entry.location.name().strip_suffix(EXTENSION).map(String::from);
    Ok(directory.entries()?.into_iter().filter_map(name).collect())
}

impl Metastore for EntryFiles {
    fn database_names(&self) -> Result<Vec<String>> {
        names_in(self.settled()?)
    }

    fn database(&self, name: &str) -> Result<Option<Database>> {
        let file = database_file(self.settled()?, name);
        file.read()?.map(|bytes| decode(&bytes, &file)).transpose()
    }

    fn table_names(&self, database: &str) -> Result<Vec<String>> {
        names_in(&self.settled()?.join(database))
    }

    fn table(&self, name: &TableName) -> Result<Option<CatalogTable>> {
        let file = table_file(self.settled()?, name);
        let Some(bytes) = file.read()? else { return Ok(None) };
        let mut decoded = self.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, table)) = decoded.get(name).filter(|(known, _)| *known == bytes) {
            return Ok(Some(table.clone()));
        }
        let table = CatalogTable { name: name.clone(), ..decode(&bytes, &file)? };
        table.check_partitions().map_err(|error| error.context(format!("Cannot read {file}")))?;
        decoded.insert(name.clone(), (bytes, table.clone()));
        Ok(Some(table))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file of format version 1. It must keep opening in every later release.
    const VERSION_1: &str = r#"{
      "format_version": 1, "table_type": "external", "provider": "csv", "location": "/data/orders",
      "serde": null, "input_format": null, "output_format": null, "storage_properties": {"sep": ";"},
      "schema": {"type": "struct", "fields": [{"name": "id", "type": "long", "nullable": true, "metadata": {}}]},
      "column_comments": {"id": "the key"}, "column_defaults": {"id": "1 + 1"}, "existence_defaults": {"id": "2L"},
      "partition_columns": ["id"], "partitions": {"id=1": {}, "id=2": {"location": "/old"}},
      "buckets": {"count": 2, "columns": ["id"], "sort_columns": []}, "clustering_columns": ["id"],
      "statistics": {"bytes": 9, "rows": 1, "columns": {"id": {"min": "1"}}},
      "comment": "one row an order", "properties": {"team": "sales"}, "owner": "ann", "created": 7,
      "revision": 3,
      "view": {"text": "SELECT 1L AS n", "query_columns": ["n"], "database": "default", "settings": {"a": "b"},
               "schema_mode": "type_evolution"}
    }"#;

    #[test]
    fn version_1_opens_whole() {
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        let table: CatalogTable = decode(VERSION_1.as_bytes(), "t.json").unwrap();
        assert_eq!(json(&encode(&table)), json(VERSION_1));
    }

    #[test]
    fn a_later_version_is_refused_by_number() {
        let refusal =
            decode::<Database>(br#"{"format_version": 2, "anything": true}"#, "d.json").unwrap_err();
        assert!(refusal.message().contains("format version is 2"), "{refusal}");
    }
}
