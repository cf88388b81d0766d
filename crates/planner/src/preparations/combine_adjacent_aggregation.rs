//! Merges the partial and final passes of an aggregate when no exchange came between them.
//!
//! The first pass is there to shrink what is exchanged. If each group is in one partition already, it has
//! found the whole group, and the second would only build the same table again.
//!
//! ```sql
//! SELECT a, count(*) FROM (SELECT a FROM t EXCEPT ALL SELECT x FROM u) GROUP BY a
//! ```

use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::properties::same_keys;
use crate::{Aggregate, AggregateMode, AggregateStep, Planner, SparkPlan, SparkPlanKind};

pub(super) struct CombineAdjacentAggregation;

impl Rule<Planner> for CombineAdjacentAggregation {
    fn apply(&self, plan: &SparkPlan, _: &Planner) -> Result<SparkPlan> {
        Ok(plan.transform_down(Pattern::Aggregate, |plan| {
            let SparkPlanKind::Aggregate(last) = plan.kind() else { return None };
            let SparkPlanKind::Aggregate(first) = last.child.kind() else { return None };
            let is_pair = last.clustered_keys.is_some()
                && first.clustered_keys.is_none()
                && last.steps.iter().all(|step| step.mode == AggregateMode::Final)
                && first.steps.iter().all(|step| step.mode == AggregateMode::Partial)
                && same_keys(&first.grouping, &last.grouping);
            is_pair.then(|| SparkPlanKind::Aggregate(combine(first, last)).into())
        }))
    }
}

fn combine(first: &Aggregate, last: &Aggregate) -> Aggregate {
    let complete = |step: &AggregateStep| AggregateStep { mode: AggregateMode::Complete, ..step.clone() };
    Aggregate {
        steps: first.steps.iter().map(complete).collect(),
        child: first.child.clone(),
        ..last.clone()
    }
}

#[cfg(test)]
mod tests {
    use catalyst_functions::SUM;

    use crate::fixtures::*;

    #[test]
    fn one_partition_is_aggregated_in_one_pass() {
        let t = range(9, 1);
        let plan = planned(&t.aggregate(vec![], vec![call(&SUM, col(&t, "id")).alias("total")]));
        let expected = "\
*(1) HashAggregate(keys=[], functions=[sum(id)], output=[total])
+- *(1) Range (0, 9, step=1, splits=1)
";
        assert_eq!(text(&plan), expected);
    }

    #[test]
    fn a_first_pass_that_computes_its_keys_stays() {
        let query = grouped(&table().limit(lit(3)), &["d"]);
        assert_eq!(
            shape(&query),
            "HashAggregate HashAggregate GlobalLimit Exchange LocalLimit LocalTableScan"
        );
    }
}
