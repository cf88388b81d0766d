//! Checks which columns a table or a directory is partitioned, bucketed or clustered by.

use catalyst_logical::CatalogTable;
use catalyst_types::{DataType, Error, Field, Result, bail};

use super::position_of;

/// The positions of `fields` in the order that they are stored: first those for the files, and then the partition
/// columns `names`.
pub(super) fn partition_columns_last(fields: &[Field], names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    let last = positions(names, fields, "partition")?;
    if let Some(field) = last.iter().map(|at| &fields[*at]).find(|field| !can_partition(&field.data_type)) {
        let (name, data_type) = (&field.name, field.data_type.sql());
        bail!(
            "INVALID_PARTITION_COLUMN_DATA_TYPE",
            "`{name}` is {data_type}, which cannot name a directory."
        );
    }
    if !last.is_empty() && last.len() == fields.len() {
        bail!(
            "ALL_PARTITION_COLUMNS_NOT_ALLOWED",
            "Every column is a partition column, so none is left for the files."
        );
    }
    Ok((0..fields.len()).filter(|position| !last.contains(position)).chain(last.iter().copied()).collect())
}

fn can_partition(data_type: &DataType) -> bool {
    !data_type.is_nested() && !matches!(data_type, DataType::Null | DataType::CalendarInterval)
}

/// Checks the table's bucket and clustering columns, and spells them as they were declared.
pub(super) fn check_buckets_and_clustering(table: &mut CatalogTable) -> Result<()> {
    let (fields, data_columns) = (table.schema.clone(), table.data_fields().len());
    let buckets =
        table.buckets.iter_mut().flat_map(|by| [("bucket", &mut by.columns), ("sort", &mut by.sort_columns)]);
    for (role, names) in buckets.chain([("clustering", &mut table.clustering_columns)]) {
        let positions = positions(names, &fields, role)?;
        if let Some(at) = positions.iter().find(|position| **position >= data_columns) {
            bail!(
                "OPERATION_NOT_ALLOWED",
                "The partition column `{}` cannot be a {role} column too.",
                fields[*at].name
            );
        }
        *names = positions.into_iter().map(|position| fields[position].name.to_string()).collect();
    }
    Ok(())
}

fn positions(names: &[impl AsRef<str>], fields: &[Field], role: &str) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        let missing = || {
            Error::new(
                "COLUMN_NOT_DEFINED_IN_TABLE",
                format!("The {role} column `{name}` is not among the columns."),
            )
        };
        let position = position_of(name, fields).ok_or_else(missing)?;
        if found.contains(&position) {
            bail!("COLUMN_ALREADY_EXISTS", "`{name}` is given twice as a {role} column.");
        }
        found.push(position);
    }
    Ok(found)
}
