//! `DESCRIBE EXTENDED ... AS JSON`, which is for programs to read.

use catalyst_expressions::Name;
use catalyst_logical::{PartitionSpec, TableName};
use catalyst_types::{DataType, Field, Result};
use serde_json::{Value as Json, json};

use super::describe::{current, partition};
use super::details::Details;
use crate::CommandContext;

pub(super) fn table(name: &[Name], spec: &PartitionSpec, cx: &CommandContext) -> Result<Json> {
    let table = current(name, cx)?;
    let column = |field: &Field| {
        let mut column = field_json(field);
        for (key, by_name) in [("comment", &table.column_comments), ("default", &table.column_defaults)] {
            by_name.get(&*field.name).into_iter().for_each(|text| column[key] = json!(text));
        }
        column
    };
    let (catalog, database) = match table.name.database.as_str() {
        "" => ("system", "session"),
        database => (TableName::CATALOG, database),
    };
    let mut json = json!({
        "table_name": table.name.table, "catalog_name": catalog, "namespace": [database], "schema_name": database,
        "columns": Vec::from_iter(table.schema.iter().map(column)),
    });
    let of_partition =
        partition(spec, &table, cx)?.map(|name| Details::of_partition(&name, &table)).unwrap_or_default();
    // The partition's location and serde take the place of the table's.
    for (label, fact) in Details::of_table(&table, cx).0.into_iter().chain(of_partition.0) {
        if !["Catalog", "Database", "Table"].contains(&label) {
            json[label.replace("Format", " format").to_lowercase().replace(' ', "_")] = fact;
        }
    }
    for (key, names) in
        [("partition_columns", &table.partition_columns), ("clustering_columns", &table.clustering_columns)]
    {
        if !names.is_empty() {
            json[key] = json!(names);
        }
    }
    Ok(json)
}

fn field_json(field: &Field) -> Json {
    json!({"name": *field.name, "type": type_json(&field.data_type), "nullable": field.nullable})
}

fn type_json(data_type: &DataType) -> Json {
    match data_type {
        DataType::String => json!({"name": "string", "collation": "UTF8_BINARY"}),
        DataType::Timestamp => json!({"name": "timestamp_ltz"}),
        DataType::Decimal(decimal) => {
            json!({"name": "decimal", "precision": decimal.precision, "scale": decimal.scale})
        }
        DataType::YearMonthInterval(range) | DataType::DayTimeInterval(range) => {
            let units = range.to_string().to_lowercase();
            let (start, end) = units.split_once(" to ").unwrap_or((&units, &units));
            json!({"name": "interval", "start_unit": start, "end_unit": end})
        }
        DataType::Array(array) => {
            json!({"name": "array", "element_type": type_json(&array.element), "element_nullable": array.contains_null})
        }
        DataType::Map(map) => json!({
            "name": "map", "key_type": type_json(&map.key), "value_type": type_json(&map.value),
            "value_nullable": map.value_contains_null,
        }),
        DataType::Struct(fields) => {
            json!({"name": "struct", "fields": Vec::from_iter(fields.iter().map(field_json))})
        }
        other => json!({"name": other.to_string()}),
    }
}
