//! Plans the reading of a Hive table.
//!
//! Conditions on partition columns rule out whole directories. A serde knows nothing of the others, but it can give
//! columns in any order. So if a query only picks columns, the scan gives exactly those, and the projection above it is redundant.

use std::sync::Arc;

use catalyst_expressions::{Attribute, AttributeSet, Expr};
use catalyst_logical::{CatalogTable, PartitionedBy};

use super::scan_operation::ScanOperation;
use crate::{HiveTableScan, SparkPlan, SparkPlanKind};

pub(super) fn plan(
    table: &Arc<CatalogTable>,
    partitioned_by: &Option<PartitionedBy>,
    columns: &[Attribute],
    mut operation: ScanOperation,
) -> SparkPlan {
    let (partition_filters, terms) = operation.take_partition_filters(&columns[table.data_fields().len()..]);
    let mentions =
        || operation.list.iter().chain(&terms).chain(&operation.conditions).flat_map(Expr::attributes);
    let picked: Option<Vec<&Attribute>> = operation.list.iter().map(Expr::as_attribute).collect();
    let output = match picked {
        Some(picked) if mentions().collect::<AttributeSet>() == picked.iter().copied().collect() => picked,
        _ => {
            let mut seen = AttributeSet::default();
            let mut used: Vec<&Attribute> = mentions().filter(|column| seen.insert(column)).collect();
            used.sort_by_key(|column| (&column.name, column.id));
            used
        }
    };
    let output = output.into_iter().cloned().collect();
    let scan = HiveTableScan {
        table: table.clone(),
        table_columns: columns.to_vec(),
        output,
        partitioned_by: partitioned_by.clone(),
        partition_filters,
    };
    operation.over(terms, SparkPlanKind::HiveTableScan(scan).into())
}

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn picked_columns_are_read_in_the_order_asked_for() {
        let t = hive_table();
        let picked = planned(&t.project(vec![col(&t, "v"), col(&t, "k")]));
        assert!(text(&picked).starts_with("Scan hive spark_catalog.default.t [v, k], HiveTableRelation"));
    }

    #[test]
    fn a_column_that_only_a_filter_reads_is_projected_away() {
        let t = hive_table();
        let query = t.filter(col(&t, "k").test_not_null()).project(vec![col(&t, "v")]);
        assert_eq!(shape(&query), "Project Filter Scan");
        assert!(text(&planned(&query)).contains(".t [k, v], "));
    }
}
