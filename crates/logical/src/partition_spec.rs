//! The `PARTITION` clause, which stands for one or some of a table's partitions.

use std::fmt::{self, Display};

use catalyst_expressions::Name;
use catalyst_tree::join;
use catalyst_types::{Error, Field, Lengths, Result, TimeZone, Value, bail};

use crate::{CatalogTable, partition_name};

/// `PARTITION (country = 'se', day)`, as it was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartitionSpec {
    /// The columns that are given values, each as text or NULL.
    pub values: Vec<(Name, Option<String>)>,
    /// The columns that are only named.
    pub open: Vec<Name>,
}

impl PartitionSpec {
    /// Whether there was no such clause.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.open.is_empty()
    }

    /// For each partition column of `table`, the value that it is given, if any.
    pub fn resolve(&self, table: &CatalogTable, zone: TimeZone) -> Result<Vec<Option<Value>>> {
        let fields = table.partition_fields();
        let is_called = |field: &Field, name: &str| field.name.to_lowercase() == name.to_lowercase();
        let mut names = self.values.iter().map(|(name, _)| name).chain(&self.open);
        if let Some(name) = names.find(|name| !fields.iter().any(|field| is_called(field, name))) {
            bail!("PARTITIONS_NOT_FOUND", "{} has no partition column `{name}`.", table.name.quoted());
        }
        let value = |field: &Field| match self.values.iter().find(|(name, _)| is_called(field, name)) {
            None => Ok(None),
            Some((_, None)) => Ok(Some(Value::Null)),
            Some((name, Some(text))) if text.is_empty() => {
                bail!("INVALID_PARTITION_SPEC", "The value of the partition column `{name}` cannot be empty.")
            }
            Some((_, Some(text))) => {
                let value = partition_name::value(text, &field.data_type, zone)?;
                fit_length(value, field).map(Some)
            }
        };
        fields.iter().map(value).collect()
    }

    /// The error for a clause that must name every partition column of `table`, and does not.
    pub fn mismatch(&self, table: &CatalogTable) -> Error {
        let (name, columns) = (table.name.quoted(), table.partition_columns.join(", "));
        Error::new(
            "INVALID_PARTITION_SPEC",
            format!("PARTITION {self} must name all the partition columns of {name}: ({columns})."),
        )
    }
}

/// `value` as a `CHAR` or `VARCHAR` column stores it.
fn fit_length(value: Value, field: &Field) -> Result<Value> {
    let (Some(text), Some(Lengths::Char(most) | Lengths::Varchar(most))) = (value.as_str(), &field.lengths)
    else {
        return Ok(value);
    };
    let most = *most as usize;
    if text.trim_end_matches(' ').chars().count() > most {
        bail!(
            "EXCEED_LIMIT_LENGTH",
            "'{text}' is too long for `{}`, which is {}.",
            field.name,
            field.declared_type()
        );
    }
    let padded = if matches!(field.lengths, Some(Lengths::Char(_))) { most } else { 0 };
    Ok(format!("{:padded$}", text.chars().take(most).collect::<String>()).into())
}

impl Display for PartitionSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let given = |(name, value): &(Name, Option<String>)| {
            format!("{name}={}", value.as_deref().unwrap_or(partition_name::NULL))
        };
        write!(
            f,
            "({})",
            join(self.values.iter().map(given).chain(self.open.iter().map(Name::to_string)), ", ")
        )
    }
}
