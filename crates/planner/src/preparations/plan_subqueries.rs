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
        let mut plan_once = |subquery: &Subquery| match planned.get(&subquery.id) {
            Some((logical, physical)) if logical.is_same(Plan::of(subquery)) => Ok(physical.clone()),
            _ => {
                let physical = plan_subquery(subquery, planner)?;
                planned.insert(subquery.id, (Plan::of(subquery).clone(), physical.clone()));
                Ok(physical)
            }
        };
        plan.try_transform_up(Pattern::Subquery, |operator| {
            operator.replan_subqueries(&mut plan_once).map(Some)
        })
    }
}

fn plan_subquery(subquery: &Subquery, planner: &Planner) -> Result<SparkPlan> {
    let scalar = matches!(subquery.kind, SubqueryKind::Scalar { .. });
    if subquery.is_correlated() || !(scalar || subquery.kind == SubqueryKind::List) {
        return Err(Error::not_implemented("a subquery that cannot be turned into a join here"));
    }
    let chosen = planner.plan_root(Plan::of(subquery))?;
    let child = Batch::run_all(&[super::PREPARATIONS], &chosen, planner, &mut Trace::default())?;
    Ok(SparkPlanKind::Subquery { id: subquery.id, scalar, child }.into())
}
