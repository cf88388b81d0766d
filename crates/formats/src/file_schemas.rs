//! The columns of several files, each of which names its own.

use catalyst_storage::DataFile;
use catalyst_types::{DataType, Field, Result, Schema, bail};

use crate::error::cannot_infer;

/// The first file, since a schema cannot be inferred from none.
pub(crate) fn first_file<'a>(format: &str, files: &'a [DataFile]) -> Result<&'a DataFile> {
    files.first().ok_or_else(|| cannot_infer(format, "there are no data files, so declare them"))
}

/// As in Spark, the first file speaks for all, unless the user asks that their columns be `merged`. Hive leaves an
/// empty file for a task that had no rows, and those have no say.
pub(crate) fn schema_of_files(
    format: &str,
    files: &[DataFile],
    merged: bool,
    schema_of: impl Fn(&DataFile) -> Result<Schema>,
) -> Result<Schema> {
    let files: Vec<_> = files.iter().filter(|file| file.size > 0).cloned().collect();
    let first = schema_of(first_file(format, &files)?)?;
    files[1..].iter().filter(|_| merged).try_fold(first, |so_far, file| {
        merge_fields(&so_far, &schema_of(file)?).map_err(|error| error.context(&file.location))
    })
}

/// Fields are matched by name, and new ones go last.
fn merge_fields(left: &Schema, right: &Schema) -> Result<Schema> {
    if left == right {
        return Ok(left.clone());
    }
    let mut fields = left.to_vec();
    let names: Vec<_> = left.iter().map(|field| field.name.to_lowercase()).collect();
    for field in right.iter() {
        let lower = field.name.to_lowercase();
        match names.iter().position(|name| *name == lower) {
            Some(index) => fields[index].data_type = merge(&left[index].data_type, field, &field.data_type)?,
            None => fields.push(field.clone()),
        }
    }
    Ok(fields.into())
}

fn merge(left: &DataType, field: &Field, right: &DataType) -> Result<DataType> {
    use DataType::*;
    Ok(match (left, right) {
        (Null, other) | (other, Null) => other.clone(),
        (Array(a), Array(b)) => DataType::array(merge(&a.element, field, &b.element)?, true),
        (Map(a), Map(b)) => {
            DataType::map(merge(&a.key, field, &b.key)?, merge(&a.value, field, &b.value)?, true)
        }
        (Struct(a), Struct(b)) => Struct(merge_fields(a, b)?),
        (Decimal(a), Decimal(b)) if a.scale == b.scale => Decimal(a.wider(*b)),
        _ if left == right => left.clone(),
        _ => bail!(
            "CANNOT_MERGE_SCHEMAS",
            "{} holds {} here, and {} in an earlier file. Declare the columns.",
            catalyst_types::text::quote(&field.name),
            right.sql(),
            left.sql()
        ),
    })
}
