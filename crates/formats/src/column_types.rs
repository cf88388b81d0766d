//! Which types a format can hold, and how Spark names those that it lacks.

use catalyst_types::{DataType, Error, Field, Result, Schema, bail, text};

/// The attribute in which Spark names a type that ORC or Avro lacks.
pub(crate) const SPARK_TYPE: &str = "spark.sql.catalyst.type";

/// The type of a column that is `stored` as integers, and may have a [`SPARK_TYPE`].
pub(crate) fn annotated_type(stored: DataType, annotation: Option<&str>) -> Result<DataType> {
    use DataType::*;
    let Some(name) = annotation else { return Ok(stored) };
    match (&stored, DataType::from_json(&name.into())) {
        (Int, Some(named @ YearMonthInterval(_)))
        | (Long, Some(named @ (DayTimeInterval(_) | TimestampNtz))) => Ok(named),
        _ if name == stored.to_string() => Ok(stored),
        _ => Err(Error::not_implemented(format!("the type {name}"))),
    }
}

/// Checks that there are columns, that no struct is empty, and that each column's type is `supported`.
pub(crate) fn check_columns(format: &str, schema: &Schema, supported: fn(&DataType) -> bool) -> Result<()> {
    let is_empty = |part: &DataType| matches!(part, DataType::Struct(fields) if fields.is_empty());
    if DataType::Struct(schema.clone()).any(&is_empty) {
        bail!(
            "EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
            "{format} files cannot hold a row or struct with no fields."
        );
    }
    check_types(format, schema, supported)
}

/// Checks that each column's type is `supported`.
pub(crate) fn check_types(format: &str, schema: &Schema, supported: fn(&DataType) -> bool) -> Result<()> {
    schema.iter().try_for_each(|field| field.data_type.check_extent())?;
    let fits = |data_type: &DataType| {
        supported(data_type) && !data_type.any(&|part| *part == DataType::CalendarInterval)
    };
    if let Some(Field { name, data_type, .. }) = schema.iter().find(|field| !fits(&field.data_type)) {
        let (name, data_type) = (text::quote(name), data_type.sql());
        bail!(
            "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
            "{format} files cannot hold {name}, of type {data_type}."
        );
    }
    Ok(())
}
