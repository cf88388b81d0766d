//! Plans each subquery that is left in an expression, as a query of its own.
//!
//! It gets its own exchanges and its own stages, numbered from 1. Only reuse looks across the boundary.
//!
//! ```sql
//! SELECT item FROM orders WHERE price > (SELECT avg(price) FROM orders)
//! ```

use catalyst_expressions::{ExprId, Subquery, SubqueryKind};
use catalyst_logical::Plan;
use catalyst_tree::{Batch, Pattern, Rule, Trace, TreeNode};
use catalyst_types::{Error, Result};
use hashbrown::HashMap;

use crate::{Planner, SparkPlan, SparkPlanKind};

pub(super) struct PlanSubqueries;

impl Rule<Planner> for PlanSubqueries {
    fn apply(&self, plan: &SparkPlan, planner: &Planner) -> Result<SparkPlan> {
        // Strategies copy expressions, as from a filter to its scan. Planning each copy would double the work
        // at each level of nesting.
        let mut planned: HashMap<ExprId, (Plan, SparkPlan)> = HashMap::new();
        let mut plan_once = |subquery: &Subquery| {
            let (id, logical) = (subquery.id, Plan::of(subquery));
            if !planned.get(&id).is_some_and(|(known, _)| known.is_same(logical)) {
                planned.insert(id, (logical.clone(), plan_subquery(subquery, planner)?));
            }
            let scalar = subquery.kind != SubqueryKind::List;
            Ok(SparkPlanKind::Subquery { id, scalar, child: planned[&id].1.clone() }.into())
        };
        plan.try_transform_up(Pattern::Subquery, |operator| {
            operator.replan_subqueries(&mut plan_once).map(Some)
        })
    }
}

fn plan_subquery(subquery: &Subquery, planner: &Planner) -> Result<SparkPlan> {
    if subquery.is_correlated() || matches!(subquery.kind, SubqueryKind::Exists | SubqueryKind::Lateral) {
        return Err(Error::not_implemented("a subquery that cannot be turned into a join here"));
    }
    let chosen = planner.plan_root(Plan::of(subquery))?;
    Batch::run_all(&[super::PREPARATIONS], &chosen, planner, &mut Trace::default())
}

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn a_subquery_has_its_own_stages() {
        let query =
            range(9, 2).project(vec![scalar(&grouped(&range(5, 2), &["id"]).limit(lit(1))).alias("x")]);
        let expected = "\
*(1) Project [Subquery scalar-subquery, [id=] AS x]
:  +- Subquery scalar-subquery, [id=]
:     +- CollectLimit 1
:        +- *(1) SortAggregate(key=[id], functions=[], output=[id])
:           +- *(1) Range (0, 5, step=1, splits=2)
+- *(1) Range (0, 9, step=1, splits=2)
";
        assert_eq!(text(&planned(&query)), expected);
    }

    #[test]
    fn nested_subqueries_that_a_scan_repeats_are_planned_once() {
        let nest = |inner, _| {
            let t = files("csv");
            t.filter(col(&t, "v").equals(&scalar(&inner))).project(vec![col(&t, "v")])
        };
        let plan = text(&planned(&(0..8).fold(range(1, 1), nest)));
        assert_eq!(plan.matches("+- Subquery ").count(), 8);
    }
}
