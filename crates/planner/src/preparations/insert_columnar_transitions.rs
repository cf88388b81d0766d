//! Marks where batches of columns become rows.
//!
//! Spark's Parquet reader gives batches, a union of such readers passes them on, and every other operator
//! takes rows. This engine uses batches throughout, so here the marker only shows where Spark would convert.
//!
//! ```sql
//! SELECT * FROM t UNION ALL SELECT * FROM u  -- one ColumnarToRow, above the Union
//! ```

use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::{Planner, SparkPlan, SparkPlanKind};

pub(super) struct ApplyColumnarRulesAndInsertTransitions;

impl Rule<Planner> for ApplyColumnarRulesAndInsertTransitions {
    fn apply(&self, plan: &SparkPlan, _: &Planner) -> Result<SparkPlan> {
        Ok(as_rows(plan))
    }
}

fn as_rows(plan: &SparkPlan) -> SparkPlan {
    if !plan.contains(Pattern::Relation) {
        plan.clone()
    } else if plan.is_columnar() {
        SparkPlanKind::ColumnarToRow(plan.clone()).into()
    } else {
        plan.map_children(as_rows)
    }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn batches_pass_through_a_union_only_if_all_its_inputs_give_them() {
        assert_eq!(
            shape(&union(&files("parquet"), &files("parquet"))),
            "ColumnarToRow Union FileScan FileScan"
        );
        assert_eq!(shape(&union(&files("parquet"), &files("csv"))), "Union ColumnarToRow FileScan FileScan");
    }
}
