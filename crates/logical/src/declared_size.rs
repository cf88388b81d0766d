//! The size that a table says it has, so that an empty one is planned as the real one would be.
//!
//! ```sql
//! CREATE TABLE orders (id BIGINT) TBLPROPERTIES (totalSize = '80gb', numRows = 2000000000)
//! ```

use catalyst_types::settings::{Bytes, SettingValue};
use catalyst_types::{Result, bail};

use crate::CatalogTable;
use crate::statistics::row_size;

/// What Spark puts before Hive's names for these properties.
const SPARK_PREFIX: &str = "spark.sql.statistics.";

impl CatalogTable {
    /// `totalSize` in bytes, or else `numRows` times the estimated size of a row.
    pub fn declared_size(&self) -> Result<Option<u64>> {
        let bytes = self.statistic("totalSize", |text| Some(Bytes::parse(text)?.0))?;
        let rows = self.statistic("numRows", |text| text.trim().parse().ok())?;
        let row_size = row_size(self.schema.iter().map(|field| &field.data_type));
        Ok(bytes.or(rows.map(|rows| rows.saturating_mul(row_size))))
    }

    /// Hive writes 0 or -1 for what it has not measured, so only a positive value counts.
    fn statistic(&self, name: &str, parse: fn(&str) -> Option<i64>) -> Result<Option<u64>> {
        let is_named = |key: &str| key.strip_prefix(SPARK_PREFIX).unwrap_or(key).eq_ignore_ascii_case(name);
        let Some((key, text)) = self.properties.iter().rfind(|(key, _)| is_named(key)) else {
            return Ok(None);
        };
        let Some(value) = parse(text) else {
            bail!(
                "INVALID_PROPERTY_VALUE",
                "The property {key} of {} must be a whole number, not '{text}'.",
                self.name.quoted()
            );
        };
        Ok(u64::try_from(value).ok().filter(|value| *value > 0))
    }
}
