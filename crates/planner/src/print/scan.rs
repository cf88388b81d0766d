//! How a plan shows a scan of files.

use catalyst_logical::{Plan, PlanKind, abbreviate, bracketed, shown_location, truncated};
use catalyst_tree::join;
use catalyst_types::{DataType, SqlConf};

use super::line;
use super::pushed_filter::pushed_filter;
use crate::{FileScan, HiveTableScan};

pub(super) fn file_scan(scan: &FileScan, conf: &SqlConf) -> String {
    let source = &scan.source;
    let format = match source.provider.as_str() {
        "parquet" => "Parquet".into(),
        "text" => "Text".into(),
        "avro" => "Avro".into(),
        acronym => acronym.to_uppercase(),
    };
    let (index, locations) = file_index(scan);
    let details = [
        ("Batched", scan.batched.to_string()),
        ("DataFilters", format!("[{}]", join(&scan.data_filters, ", "))),
        ("Format", format),
        ("Location", format!("{index}({} paths)[{}]", locations.len(), locations.join(", "))),
        ("PartitionFilters", format!("[{}]", join(&scan.partition_filters, ", "))),
        ("PushedFilters", pushed_filters(scan)),
        ("ReadSchema", read_schema(scan)),
    ];
    let details = join(details.map(|(label, text)| format!("{label}: {}", abbreviate(text, conf))), ", ");
    format!(
        "FileScan {} {}[{}] {details}",
        source.provider,
        join(&source.table, ""),
        truncated(&scan.output, ",", conf)
    )
}

/// Spark's class for finding the scan's files, and the directories that it starts from.
pub(super) fn file_index(scan: &FileScan) -> (&'static str, Vec<String>) {
    let source = &scan.source;
    let root = vec![shown_location(&scan.source.location)];
    match source.partitioned_by.as_ref().map(|by| &by.pruned) {
        Some(Some(pruned)) => {
            ("InMemoryFileIndex", pruned.locations.iter().map(|at| shown_location(at)).collect())
        }
        Some(None) if source.table.is_some() => ("CatalogFileIndex", root),
        _ => ("InMemoryFileIndex", root),
    }
}

pub(super) fn pushed_filters(scan: &FileScan) -> String {
    let nested = scan.source.is_columnar();
    format!("[{}]", join(scan.data_filters.iter().filter_map(|filter| pushed_filter(filter, nested)), ", "))
}

pub(super) fn read_schema(scan: &FileScan) -> String {
    DataType::Struct(scan.data_and_partition_columns().0.iter().map(|column| column.field()).collect())
        .to_string()
}

pub(super) fn hive_table_scan(scan: &HiveTableScan, conf: &SqlConf) -> String {
    let relation = PlanKind::HiveTableRelation {
        table: scan.table.clone(),
        size_in_bytes: None,
        partitioned_by: scan.partitioned_by.clone(),
        output: scan.table_columns.clone(),
    };
    line(
        &format!("Scan hive {}", scan.table.name),
        [
            bracketed(&scan.output, conf),
            Plan::from(relation).describe(conf),
            bracketed(&scan.partition_filters, conf),
        ],
    )
}
