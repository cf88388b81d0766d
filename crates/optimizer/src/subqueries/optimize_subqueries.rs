use crate::prelude::*;

pub(crate) struct OptimizeSubqueries;

impl Rule<Optimizer> for OptimizeSubqueries {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.clone())
    }
}
