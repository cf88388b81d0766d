//! Groups the rows once before grouping sets copy them.
//!
//! `Expand` gives each row once for each set, and the aggregate above groups all of those. Grouping by all the columns
//! first usually leaves far fewer rows to copy, and the sets can then be merged from their states.
//!
//! ```sql
//! SELECT id % 2, grouping(id % 2), count(*) FROM range(5) GROUP BY ROLLUP (id % 2)
//! ```
//!
//! ```text
//! HashAggregate count (Expand (scan))  =>  HashAggregate merge_count (Expand (HashAggregate partial_count (scan)))
//! ```

use catalyst_expressions::{Attribute, AttributeSet, Expr};
use catalyst_planner::{Aggregate, AggregateMode, AggregateStep, SparkPlan, SparkPlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;
use crate::operators::aggregate::minds_order;

pub struct AggregateBeforeExpand;

impl Rule<Lowering> for AggregateBeforeExpand {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Aggregate, |node| {
            let SparkPlanKind::Aggregate(sets) = node.kind() else { return None };
            let SparkPlanKind::Expand { projections, output, child } = sets.child.kind() else { return None };
            let is_mergeable = |step: &AggregateStep| step.mode.reads_rows() && !minds_order(step);
            if !sets.steps.iter().all(is_mergeable) || node.contains(Pattern::Nondeterministic) {
                return None;
            }
            // The functions must read only columns that every copy has as they came.
            let is_kept = |(at, column): &(usize, &Attribute)| {
                projections.iter().all(|list| list[*at].as_attribute().is_some_and(|own| own.id == column.id))
            };
            let kept: AttributeSet =
                output.iter().enumerate().filter(is_kept).map(|(_, column)| column).collect();
            let mut reads = sets.steps.iter().flat_map(|step| step.call.args.iter().chain(&step.call.filter));
            if !reads.all(|expr| expr.reads_only(&kept)) {
                return None;
            }
            let keys: AttributeSet = sets.grouping.iter().flat_map(Expr::attributes).collect();
            let keys: Vec<usize> = (0..output.len()).filter(|at| keys.contains(&output[*at])).collect();
            let sources: AttributeSet = projections
                .iter()
                .flat_map(|list| keys.iter().flat_map(|at| list[*at].attributes()))
                .collect();
            let sources = Expr::columns(child.output().iter().filter(|column| sources.contains(column)));
            // With no key, there would be a group even of no rows. And grouping would make -0.0 into 0.0.
            if sources.is_empty() || sources.iter().any(|key| key.data_type().any(&|part| part.is_floating()))
            {
                return None;
            }

            let with_mode = |mode: fn(AggregateMode) -> AggregateMode| {
                sets.steps
                    .iter()
                    .map(|step| AggregateStep { mode: mode(step.mode), ..step.clone() })
                    .collect()
            };
            let mut finest = Aggregate {
                grouping: sources,
                steps: with_mode(|_| AggregateMode::Partial),
                clustered_keys: None,
                child: child.clone(),
                ..sets.clone()
            };
            finest.list = Expr::columns(&finest.group_columns());
            let buffers = || sets.steps.iter().flat_map(|step| &step.buffer);
            let copy = |list: &Vec<Expr>| {
                keys.iter().map(|at| list[*at].clone()).chain(Expr::columns(buffers())).collect()
            };
            let copies = SparkPlanKind::Expand {
                projections: projections.iter().map(copy).collect(),
                output: keys.iter().map(|at| &output[*at]).chain(buffers()).cloned().collect(),
                child: SparkPlanKind::Aggregate(finest).into(),
            };
            let steps = with_mode(|mode| {
                if mode.gives_result() { AggregateMode::Final } else { AggregateMode::PartialMerge }
            });
            Some(SparkPlanKind::Aggregate(Aggregate { steps, child: copies.into(), ..sets.clone() }).into())
        }))
    }
}
