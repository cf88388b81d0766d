//! Finds the files of a data source or a table, and the reader and writer for them.

mod discovery;
mod hive_options;
mod partition_index;

use std::sync::Arc;

use catalyst_formats::{FileFormat, TableDescription, data_source, hive_format};
use catalyst_logical::{CatalogTable, HiveFormat};
use catalyst_types::{Field, Result, Schema, SqlConf};
pub(crate) use discovery::Discovery;
pub(crate) use hive_options::with_hive_options;
pub(crate) use partition_index::{Origin, PartitionFiles, PartitionIndex};

/// The format of a table's files: its data source, or else its Hive serde.
pub(crate) fn table_format(table: &CatalogTable, conf: &SqlConf) -> Result<Arc<dyn FileFormat>> {
    match &table.provider {
        Some(provider) if !table.is_hive() => data_source(provider, &table.storage.properties, conf),
        _ => {
            hive_format(&hive_description(table), conf).inspect(|format| crate::notices::watch(table, format))
        }
    }
}

/// The columns of a table's files. The lengths of `CHAR` and `VARCHAR` columns belong to the table, and not to them.
pub(crate) fn stored_schema(table: &CatalogTable) -> Schema {
    table.data_fields().iter().map(|field| Field { lengths: None, ..field.clone() }).collect()
}

/// What a serde is told about a table. A table property overrides a serde property of the same name.
pub(crate) fn hive_description(table: &CatalogTable) -> TableDescription {
    let storage = table.storage.clone().or_format(HiveFormat::TEXT);
    let mut properties = storage.properties;
    properties.extend(table.properties.clone());
    TableDescription {
        serde: storage.serde.unwrap_or_default(),
        input_format: storage.input_format.unwrap_or_default(),
        output_format: storage.output_format.unwrap_or_default(),
        properties: properties.into_iter().collect(),
    }
}
