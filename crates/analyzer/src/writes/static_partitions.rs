//! Checks the `PARTITION` clause of an `INSERT`.
//!
//! A partition column is *static* if the clause gives it a value, and *dynamic* if each row does. The static ones
//! come first, so together they name one directory, below which the dynamic ones choose.

use catalyst_logical::{CatalogTable, PartitionSpec};
use catalyst_types::settings::{HIVE_DYNAMIC_PARTITION_MODE, HiveDynamicPartitionMode};
use catalyst_types::{Result, Row, bail};

use crate::Analyzer;

/// The values of the static columns, in the table's order.
pub(super) fn static_values(spec: &PartitionSpec, table: &CatalogTable, analyzer: &Analyzer) -> Result<Row> {
    let given = spec.resolve(table, analyzer.dialect.zone)?;
    if !spec.is_empty() && spec.values.len() + spec.open.len() != given.len() {
        return Err(spec.mismatch(table));
    }
    let values: Row = given.iter().map_while(Clone::clone).collect();
    if values.len() < spec.values.len() {
        bail!(
            "INVALID_PARTITION_SPEC",
            "In {spec}, a column with a value comes after one without. Those with values must be the table's first."
        );
    }
    let is_strict = analyzer.conf.get(&HIVE_DYNAMIC_PARTITION_MODE) == HiveDynamicPartitionMode::Strict;
    if is_strict && table.data_source().is_none() && values.is_empty() && !given.is_empty() {
        bail!(
            "DYNAMIC_PARTITION_STRICT_MODE",
            "An insert into a Hive table must give its first partition column a value, unless {}=nonstrict.",
            HIVE_DYNAMIC_PARTITION_MODE.key
        );
    }
    Ok(values)
}
