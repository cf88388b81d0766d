//! Gathers neighbouring operators into stages, each of which is compiled as one piece.
//!
//! A plan shows an operator's stage as `*(n)`. A stage ends at any operator that has no generated code, such as an
//! exchange, or one that holds a `CodegenFallback` expression. `properties/codegen.rs` says which those are.
//!
//! ```text
//! *(3) Project [k]
//! +- Generate replicaterows(sum, k)    interpreted, so it parts stage 3 from stage 2
//!    +- *(2) Filter (sum > 0)
//!       +- *(2) HashAggregate
//!          +- Exchange
//! ```

use catalyst_tree::{Rule, TreeNode};
use catalyst_types::Result;
use catalyst_types::settings::WHOLE_STAGE_CODEGEN;

use crate::SparkPlanKind::*;
use crate::{JoinStrategy, Planner, SparkPlan};

pub(super) struct CollapseCodegenStages;

impl Rule<Planner> for CollapseCodegenStages {
    fn apply(&self, plan: &SparkPlan, planner: &Planner) -> Result<SparkPlan> {
        Ok(if planner.conf.get(&WHOLE_STAGE_CODEGEN) { outside_stage(plan, &mut 0) } else { plan.clone() })
    }
}

/// Stages are numbered as they are completed, so a stage's inputs have lower numbers than it has.
fn outside_stage(plan: &SparkPlan, stages: &mut usize) -> SparkPlan {
    // Rows that are at hand gain nothing from a stage of their own.
    if matches!(plan.kind(), LocalTableScan { .. }) || !plan.supports_codegen() {
        return plan.map_children(|child| outside_stage(child, stages));
    }
    let child = inside_stage(plan, stages);
    *stages += 1;
    WholeStageCodegen { stage: *stages, child }.into()
}

fn inside_stage(plan: &SparkPlan, stages: &mut usize) -> SparkPlan {
    // Compiled code pushes rows up to its parent, but a merge join must pull from each side in turn.
    let pulls = matches!(plan.kind(), Join(join) if join.strategy == JoinStrategy::SortMerge);
    plan.map_children(|child| {
        if !pulls && child.supports_codegen() {
            inside_stage(child, stages)
        } else {
            InputAdapter(outside_stage(child, stages)).into()
        }
    })
}
