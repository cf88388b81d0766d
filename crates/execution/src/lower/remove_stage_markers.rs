//! Removes the marks where Spark's stages begin and end.
//!
//! Spark turns batches into rows, and compiles each run of operators into one loop over them. Here every operator
//! takes batches, so a pipeline runs on through an operator that Spark leaves out of its stages.
//!
//! ```sql
//! SELECT a FROM t WHERE a > 5
//! ```
//!
//! ```text
//! WholeStageCodegen(Filter(ColumnarToRow(InputAdapter(scan))))  =>  Filter(scan)
//! ```

use catalyst_planner::SparkPlan;
use catalyst_planner::SparkPlanKind::{ColumnarToRow, InputAdapter, WholeStageCodegen};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;

pub struct RemoveStageMarkers;

impl Rule<Lowering> for RemoveStageMarkers {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Any, |node| match node.kind() {
            WholeStageCodegen { child, .. } | InputAdapter(child) | ColumnarToRow(child) => {
                Some(child.clone())
            }
            _ => None,
        }))
    }
}
