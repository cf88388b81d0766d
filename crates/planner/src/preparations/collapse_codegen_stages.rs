//! Gathers neighbouring operators into stages, each of which is compiled as one piece.
//!
//! A plan shows an operator's stage as `*(n)`. A stage ends at any operator that has no generated code, such
//! as an exchange, or one that holds a `CodegenFallback` expression. `properties/codegen.rs` says which those
//! are.
//!
//! ```sql
//! SELECT a FROM t EXCEPT ALL SELECT x FROM u
//! ```
//!
//! ```text
//! *(3) Project [a]
//! +- Generate replicaterows(sum, a)    interpreted, so it parts stage 3 from stage 2
//!    +- *(2) Filter (sum > 0)
//!       +- *(2) HashAggregate
//!          +- Exchange
//! ```

use catalyst_tree::{Rule, TreeNode};
use catalyst_types::Result;
use catalyst_types::settings::WHOLE_STAGE_CODEGEN;

use crate::SparkPlanKind::*;
use crate::{Planner, SparkPlan};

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
    // Compiled code pushes rows up to its parent, but a join of two shuffles must pull from each side in turn.
    let pulls = matches!(plan.kind(), Join(join) if join.is_shuffled());
    plan.map_children(|child| {
        if !pulls && child.supports_codegen() {
            inside_stage(child, stages)
        } else {
            InputAdapter(outside_stage(child, stages)).into()
        }
    })
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::{ExprKind, ReplicateRows};
    use catalyst_logical::{Generate, JoinType, Plan, PlanKind};

    use crate::fixtures::*;

    #[test]
    fn a_fallback_expression_parts_two_stages() {
        let t = range(9, 2);
        let id = col(&t, "id");
        let generator = ExprKind::Generator { generator: &ReplicateRows, args: vec![id.clone(), id] }.into();
        let generate = Generate {
            outer: false,
            qualifier: None,
            generator,
            unrequired: vec![0],
            generated: t.output().to_vec(),
            child: t,
        };
        let expected = "\
*(2) Filter true
+- Generate replicaterows(id, id), false, [id]
   +- *(1) Range (0, 9, step=1, splits=2)
";
        assert_eq!(text(&planned(&Plan::from(PlanKind::Generate(generate)).filter(lit(true)))), expected);
    }

    #[test]
    fn a_union_is_compiled_only_if_it_just_concatenates() {
        let is_compiled = |query: Plan| text(&planned_with(&query, &[NO_BROADCAST])).starts_with('*');
        let of_many = |count| PlanKind::Union((0..count).map(|_| table()).collect()).into();
        assert!(is_compiled(of_many(64)));
        assert!(!is_compiled(of_many(65)));
        assert!(!is_compiled(union(&range(9, 1), &range(5, 1))));
        assert!(!is_compiled(union(&table(), &of_many(2))));
        assert!(!is_compiled(union(&table(), &joined(&table(), &table(), JoinType::LeftSemi, &["k"]))));
    }

    #[test]
    fn very_wide_rows_are_not_compiled() {
        let wide = |width| range(9, 2).project((0..width).map(|n| lit(n).alias("n")).collect());
        assert!(text(&planned(&wide(100))).starts_with("*(1) Project"));
        assert!(text(&planned(&wide(101))).starts_with("Project"));
    }

    #[test]
    fn the_setting_turns_every_stage_off() {
        let plan =
            planned_with(&grouped(&files("parquet"), &["k"]), &[("spark.sql.codegen.wholeStage", "false")]);
        assert!(!text(&plan).contains('*') && text(&plan).contains("Batched: false"));
    }
}
