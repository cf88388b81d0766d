//! Plans the reading of a data source's files.
//!
//! The scan reads only the columns that are used, in the order that the files have them. It is told of the
//! conditions, so that it can skip blocks of rows that fail them. It may not skip them all, so the `Filter`
//! stays, but for the conditions on partition columns, which rule out whole directories.

use std::sync::Arc;

use catalyst_expressions::{Attribute, AttributeSet, Expr, ExprSet};
use catalyst_logical::{FileSource, implied_for};
use catalyst_types::SqlConf;
use catalyst_types::settings::WHOLE_STAGE_CODEGEN;
use hashbrown::HashMap;

use super::scan_operation::ScanOperation;
use crate::properties::has_too_many_fields;
use crate::{FileScan, SparkPlan, SparkPlanKind};

pub(super) fn plan(
    source: &Arc<FileSource>,
    columns: &[Attribute],
    mut operation: ScanOperation,
    conf: &SqlConf,
) -> SparkPlan {
    let partition_columns = source.partitioned_by.as_ref().map_or(Vec::new(), |by| by.among(columns));
    let data_columns: AttributeSet =
        columns.iter().filter(|column| !partition_columns.contains(column)).collect();
    let used = operation.references();
    let read = columns.iter().filter(|column| used.contains(column) && data_columns.contains(column));
    let output: Vec<Attribute> = read.chain(&partition_columns).cloned().collect();
    let (partition_filters, terms) = operation.take_partition_filters(&partition_columns);

    // A query may spell a name in any letter case, but a reader looks for the one in the file.
    let declared: HashMap<_, _> = columns.iter().map(|column| (column.id, &column.name)).collect();
    let respell = |term: &Expr| {
        term.replace_attributes(|column| Some(column.with_name(declared[&column.id].clone()).into()))
    };
    let on_data = terms
        .iter()
        .filter(|term| term.is_deterministic())
        .filter_map(|term| implied_for(term, &data_columns));
    let data_filters = on_data.map(|term| respell(&term)).collect();
    let partition_filters = partition_filters.iter().map(respell).collect();

    let batched = source.is_columnar() && conf.get(&WHOLE_STAGE_CODEGEN) && !has_too_many_fields(&output);
    let scan = FileScan { source: source.clone(), output, data_filters, partition_filters, batched };
    operation.over(ExprSet::from_iter(terms), SparkPlanKind::FileScan(scan).into())
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::ComparisonOp::Less;
    use catalyst_expressions::Expr;

    use crate::fixtures::*;

    #[test]
    fn a_scan_reads_the_used_columns_and_is_told_of_the_conditions() {
        let t = files("csv");
        let upper_case = Expr::from(t.output()[0].with_name("K"));
        let condition = lit(1).compare(Less, &upper_case).and(&col(&t, "v").equals(&col(&t, "v")));
        let expected = "\
*(1) Project [s]
+- *(1) Filter ((1 < K) AND (v = v))
   +- FileScan csv [k,v,s] Batched: false, DataFilters: [(1 < k), (v = v)], Format: CSV, \
Location: InMemoryFileIndex(1 paths)[file:/data], PartitionFilters: [], PushedFilters: [GreaterThan(k,1)], \
ReadSchema: struct<k:int,v:bigint,s:string>
";
        assert_eq!(text(&planned(&t.filter(condition).project(vec![col(&t, "s")]))), expected);
    }
}
