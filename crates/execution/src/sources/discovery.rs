//! Partition discovery: learns from the names of a directory's subdirectories how its files are partitioned.
//!
//! ```sql
//! SELECT * FROM parquet.`sales` WHERE day = DATE '2024-01-02'  -- sales/country=se/day=2024-01-02/part-00000.parquet
//! ```

use catalyst_logical::partition_name;
use catalyst_storage::{DataFile, Location, expand, list_tree};
use catalyst_types::settings::PARTITION_TYPE_INFERENCE;
use catalyst_types::{DataType, DecimalType, Field, Result, SqlConf, TimeZone, bail};

/// The data files at a path or a pattern, by the partitions that they are in.
pub(crate) struct Discovery {
    /// The partition columns, outermost first. There are none if the files lie at the top.
    pub columns: Vec<String>,
    /// The name and the files of each partition that has any.
    pub partitions: Vec<(String, Vec<DataFile>)>,
}

impl Discovery {
    /// `location` must exist, or be a pattern with some matches.
    pub fn at(location: &Location) -> Result<Discovery> {
        let (mut columns, mut partitions) = (None, Vec::<(String, _)>::new());
        for root in expand(location)? {
            for directory in list_tree(&root)?.into_iter().filter(|directory| !directory.files.is_empty()) {
                if let Some(depth) =
                    directory.names.iter().position(|level| level.find('=').is_none_or(|at| at == 0))
                {
                    return Err(catalyst_storage::Error::NestedData(
                        root.join(directory.names[..=depth].join("/")),
                    )
                    .into());
                }
                let name = directory.names.join("/");
                let own: Vec<String> = partition_name::levels(&name).map(|(column, _)| column).collect();
                let lower = |columns: &[String]| columns.join(", ").to_lowercase();
                let first = columns.get_or_insert_with(|| own.clone());
                if lower(first) != lower(&own) {
                    bail!(
                        "CONFLICTING_PARTITION_COLUMN_NAMES",
                        "Some files at {location} are partitioned by ({}), but those in {} by ({}).",
                        first.join(", "),
                        root.join(&name),
                        own.join(", ")
                    );
                }
                partitions.push((name, directory.files));
            }
        }
        Ok(Discovery { columns: columns.unwrap_or_default(), partitions })
    }

    /// Like [`at`](Self::at), with no files where there is nothing.
    pub fn unless_missing(location: &Location) -> Result<Discovery> {
        match Discovery::at(location) {
            Err(error) if error.condition() == "PATH_NOT_FOUND" => {
                Ok(Discovery { columns: Vec::new(), partitions: Vec::new() })
            }
            found => found,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &DataFile> {
        self.partitions.iter().flat_map(|(_, files)| files)
    }

    pub fn size_in_bytes(&self) -> u64 {
        self.files().map(|file| file.size).sum()
    }

    /// The partition columns, each with the narrowest type that holds all of its values.
    pub fn inferred_fields(&self, conf: &SqlConf) -> Vec<Field> {
        let start = if conf.get(&PARTITION_TYPE_INFERENCE) { DataType::Null } else { DataType::String };
        let mut fields: Vec<Field> =
            self.columns.iter().map(|name| Field::new(name.as_str(), start.clone(), true)).collect();
        for (name, _) in &self.partitions {
            for (field, (_, text)) in fields.iter_mut().zip(partition_name::levels(name)) {
                field.data_type = wider(&field.data_type, &type_of(&text));
            }
        }
        fields
    }
}

fn type_of(text: &str) -> DataType {
    let shape = text.replace(|c: char| c.is_ascii_digit(), "0");
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_valid = |data_type: DataType| partition_name::value(text, &data_type, TimeZone::UTC).is_ok();
    match shape.as_str() {
        _ if text == partition_name::NULL => DataType::Null,
        _ if text.parse::<i32>().is_ok() => DataType::Int,
        _ if text.parse::<i64>().is_ok() => DataType::Long,
        _ if text.parse::<i128>().is_ok()
            && let Ok(decimal) = DecimalType::new(digits.len() as u32, 0) =>
        {
            DataType::Decimal(decimal)
        }
        _ if shape.contains('0') && text.parse().is_ok_and(f64::is_finite) => DataType::Double,
        "0000-00-00" if is_valid(DataType::Date) => DataType::Date,
        _ if shape.starts_with("0000-00-00 00:00:00") && is_valid(DataType::Timestamp) => DataType::Timestamp,
        _ => DataType::String,
    }
}

/// A `DOUBLE` cannot hold every `BIGINT`, so those two make a `STRING`.
fn wider(a: &DataType, b: &DataType) -> DataType {
    use DataType::*;
    match (a, b) {
        _ if a == b => a.clone(),
        (Null, other) | (other, Null) => other.clone(),
        (Int, number) | (number, Int) if number.is_numeric() => number.clone(),
        (Long, Decimal(digits)) | (Decimal(digits), Long) => Decimal(*digits),
        (Decimal(a), Decimal(b)) => Decimal(if a.precision > b.precision { *a } else { *b }),
        (Date, Timestamp) | (Timestamp, Date) => Timestamp,
        _ => String,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_gets_the_narrowest_type_that_holds_its_values() {
        let inferred = |texts: &[&str]| {
            texts.iter().fold(DataType::Null, |so_far, text| wider(&so_far, &type_of(text))).to_string()
        };
        assert_eq!(inferred(&["07", partition_name::NULL]), "int");
        assert_eq!(inferred(&["1", "99999999999999999999"]), "decimal(20,0)");
        assert_eq!(inferred(&["1", "1.5"]), "double");
        assert_eq!(inferred(&["3000000000", "1.5"]), "string");
        assert_eq!(inferred(&["2024-01-02", "2024-01-02 03:04:05"]), "timestamp");
        assert_eq!(inferred(&["2024-02-30"]), "string");
        assert_eq!(inferred(&["nan"]), "string");
    }
}
