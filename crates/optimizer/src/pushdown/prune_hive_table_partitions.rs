//! Finds the partitions of a Hive table that its filter leaves, and lists them in the plan.
//!
//! ```sql
//! CREATE TABLE logs (line STRING) PARTITIONED BY (day STRING) STORED AS TEXTFILE;
//! ALTER TABLE logs ADD PARTITION (day = 'mon') PARTITION (day = 'tue');
//! SELECT line FROM logs WHERE day = 'tue'
//! ```

use super::prune_file_source_partitions::{prune_below_filters, pruned};
use crate::prelude::*;

pub(crate) struct PruneHiveTablePartitions;

impl Rule<Optimizer> for PruneHiveTablePartitions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        prune_below_filters(plan, |relation, terms| {
            let PlanKind::HiveTableRelation { table, size_in_bytes, partitioned_by, output } =
                relation.kind()
            else {
                return Ok(None);
            };
            Ok(pruned(partitioned_by.as_ref(), terms, output)?.map(|(partitioned_by, size)| {
                PlanKind::HiveTableRelation {
                    table: table.clone(),
                    size_in_bytes: if size > 0 { Some(size) } else { *size_in_bytes },
                    partitioned_by: Some(partitioned_by),
                    output: output.clone(),
                }
            }))
        })
    }
}
