use crate::prelude::*;

pub(crate) struct RewriteNonCorrelatedExists;

impl Rule<Optimizer> for RewriteNonCorrelatedExists {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.clone())
    }
}
