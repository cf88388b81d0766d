//! Partitions: the directories that a table's rows are dealt into, by the values of some columns.
//!
//! ```text
//! sales/country=se/day=2024-01-02/part-00000.parquet
//! ```

use catalyst_types::settings::{PARTITION_OVERWRITE_MODE, PartitionOverwriteMode};
use catalyst_types::{Field, Result, Row, SqlConf, TimeZone, Value, bail};
use serde::{Deserialize, Serialize};

use crate::{CatalogTable, Statistics, Storage, partition_name};

/// What the catalog knows about a partition besides its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Partition {
    /// Its directory, unless that is the one of its name inside the table's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// Its serde, formats and properties, unless they are the table's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<Storage>,
    /// What `ANALYZE TABLE` found, unless it has been written since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statistics: Option<Statistics>,
}

impl CatalogTable {
    /// The partition columns as the names of new directories spell them, which Hive does in lower case.
    pub fn directory_fields(&self) -> Vec<Field> {
        let spelled = |field: &Field| match self.is_hive() {
            true => Field { name: field.name.to_lowercase().into(), ..field.clone() },
            false => field.clone(),
        };
        self.partition_fields().iter().map(spelled).collect()
    }

    /// The name that a new partition with these values gets.
    pub fn partition_name(&self, values: &[Value], zone: TimeZone) -> Result<String> {
        partition_name::checked(&self.directory_fields(), values, zone)
    }

    /// The values of the partition with this name.
    pub fn partition_values(&self, name: &str, zone: TimeZone) -> Result<Row> {
        partition_name::values(name, self.partition_fields(), zone)
    }

    /// The directory of the partition with this name, whether or not it exists. The empty name is the table itself.
    pub fn location_of(&self, name: &str) -> String {
        let own = self.partitions.get(name).and_then(|partition| partition.location.clone());
        own.unwrap_or_else(|| {
            if name.is_empty() { self.location().into() } else { format!("{}/{name}", self.location()) }
        })
    }

    /// The names of the partitions that have the value `given` for each column that is given one.
    pub fn partitions_matching(&self, given: &[Option<Value>], zone: TimeZone) -> Result<Vec<&str>> {
        let mut names = Vec::new();
        for name in self.partitions.keys() {
            let values = self.partition_values(name, zone)?;
            if given
                .iter()
                .zip(&values)
                .all(|(given, value)| given.as_ref().is_none_or(|given| given == value))
            {
                names.push(name.as_str());
            }
        }
        Ok(names)
    }

    /// Fails if an entry that was read from a file has partitions that would lead out of the table's directory.
    pub fn check_partitions(&self) -> Result<()> {
        let is_sound = |name: &String| name.split('/').all(|level| level.contains('='));
        if self.partition_columns.len() > self.schema.len() || !self.partitions.keys().all(is_sound) {
            bail!("CORRUPTED_CATALOG_TABLE", "its partitions do not fit its columns.");
        }
        Ok(())
    }

    /// Whether an overwrite replaces only the partitions that it has rows for, as it always does in Hive.
    pub fn overwrites_dynamically(&self, conf: &SqlConf) -> Result<bool> {
        Ok(self.is_hive() || self.storage.overwrites_dynamically(conf)?)
    }
}

impl Storage {
    /// Whether the option `partitionOverwriteMode`, or else the setting, is `dynamic`.
    pub fn overwrites_dynamically(&self, conf: &SqlConf) -> Result<bool> {
        let mut conf = conf.clone();
        for (_, mode) in
            self.properties.iter().filter(|(key, _)| key.eq_ignore_ascii_case("partitionOverwriteMode"))
        {
            conf.set(PARTITION_OVERWRITE_MODE.key, mode)?;
        }
        Ok(conf.get(&PARTITION_OVERWRITE_MODE) == PartitionOverwriteMode::Dynamic)
    }
}
