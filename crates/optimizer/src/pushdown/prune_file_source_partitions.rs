//! Finds the partitions of a table that its filter leaves, so that the table is planned by their size alone.
//!
//! Until now, none of a partitioned table's files has been listed. The filter stays: the planner hands its conditions
//! on partition columns to the scan.
//!
//! ```sql
//! CREATE TABLE sales USING parquet PARTITIONED BY (day) AS SELECT id, id % 2 AS day FROM range(4);
//! SELECT id FROM sales WHERE day = 1
//! ```

use std::sync::Arc;

use catalyst_logical::{FileSource, PartitionedBy};

use crate::prelude::*;

pub(crate) struct PruneFileSourcePartitions;

impl Rule<Optimizer> for PruneFileSourcePartitions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        prune_below_filters(plan, |relation, terms| {
            let PlanKind::Relation { source, output } = relation.kind() else { return Ok(None) };
            // A directory that is no table has been listed whole already.
            let partitioned_by = source.partitioned_by.as_ref().filter(|_| source.table.is_some());
            let Some((partitioned_by, size)) = pruned(partitioned_by, terms, output)? else {
                return Ok(None);
            };
            // A table with no files keeps the size that it declares.
            let size_in_bytes = source.size_in_bytes.filter(|_| size == 0).or(Some(size));
            let source =
                FileSource { partitioned_by: Some(partitioned_by), size_in_bytes, ..(**source).clone() };
            Ok(Some(PlanKind::Relation { source: Arc::new(source), output: output.clone() }))
        })
    }
}

/// Lets `prune` replace the input of each filter, given the terms of its condition.
pub(super) fn prune_below_filters(
    plan: &Plan,
    prune: impl Fn(&Plan, &[Expr]) -> Result<Option<PlanKind>>,
) -> Result<Plan> {
    plan.try_transform_up(Pattern::Filter, |node| {
        let PlanKind::Filter { condition, child } = node.kind() else { return Ok(None) };
        if child.table_name().is_none() {
            return Ok(None);
        }
        let terms = condition.conjuncts();
        Ok(prune(child, &terms)?.map(|relation| Plan::from(relation).filter_all(terms)))
    })
}

/// The partitioning with what `terms` leave of it, and the size of that. `None` if they say nothing about it.
pub(super) fn pruned(
    partitioned_by: Option<&PartitionedBy>,
    terms: &[Expr],
    output: &[Attribute],
) -> Result<Option<(PartitionedBy, u64)>> {
    let Some(partitioned_by) = partitioned_by.filter(|by| by.pruned.is_none()) else { return Ok(None) };
    let columns = partitioned_by.among(output);
    let mut conditions = PartitionedBy::conditions(terms, &columns);
    // The value of a subquery is not known until the scan runs.
    conditions.retain(|condition| !condition.contains(Pattern::Subquery | Pattern::OuterReference));
    if conditions.is_empty() {
        return Ok(None);
    }
    let left = partitioned_by.index.prune(&conditions, &columns)?;
    let size = left.size_in_bytes;
    Ok(Some((PartitionedBy { pruned: Some(Arc::new(left)), ..partitioned_by.clone() }, size)))
}
