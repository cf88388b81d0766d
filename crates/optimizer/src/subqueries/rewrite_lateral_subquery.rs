use crate::prelude::*;

pub(crate) struct RewriteLateralSubquery;

impl Rule<Optimizer> for RewriteLateralSubquery {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.clone())
    }
}
