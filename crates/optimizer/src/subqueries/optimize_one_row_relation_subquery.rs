use crate::prelude::*;

pub(crate) struct OptimizeOneRowRelationSubquery;

impl Rule<Optimizer> for OptimizeOneRowRelationSubquery {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.clone())
    }
}
