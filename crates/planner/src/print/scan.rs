//! How a plan shows a scan of files.

use catalyst_logical::{Plan, PlanKind, abbreviate, bracketed, truncated};
use catalyst_tree::join;
use catalyst_types::ambient::shown_path;
use catalyst_types::{DataType, SqlConf};

use super::line;
use super::pushed_filter::pushed_filter;
use crate::{FileScan, HiveTableScan};

pub(super) fn file_scan(scan: &FileScan, conf: &SqlConf) -> String {
    let source = &scan.source;
    let format = match source.provider.as_str() {
        "parquet" => "Parquet".into(),
        "text" => "Text".into(),
        acronym => acronym.to_uppercase(),
    };
    let details = [
        ("Batched", scan.batched.to_string()),
        ("DataFilters", format!("[{}]", join(&scan.data_filters, ", "))),
        ("Format", format),
        ("Location", format!("InMemoryFileIndex(1 paths)[file:{}]", shown_path(&source.location))),
        ("PartitionFilters", "[]".into()),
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

pub(super) fn pushed_filters(scan: &FileScan) -> String {
    let nested = scan.source.provider == "parquet";
    format!("[{}]", join(scan.data_filters.iter().filter_map(|filter| pushed_filter(filter, nested)), ", "))
}

pub(super) fn read_schema(scan: &FileScan) -> String {
    DataType::Struct(scan.output.iter().map(|column| column.field()).collect()).to_string()
}

pub(super) fn hive_table_scan(scan: &HiveTableScan, conf: &SqlConf) -> String {
    let relation = PlanKind::HiveTableRelation {
        table: scan.table.clone(),
        size_in_bytes: None,
        output: scan.table_columns.clone(),
    };
    line(
        &format!("Scan hive {}", scan.table.name),
        [bracketed(&scan.output, conf), Plan::from(relation).describe(conf)],
    )
}
