use crate::prelude::*;

pub(crate) struct RewritePredicateSubquery;

impl Rule<Optimizer> for RewritePredicateSubquery {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.clone())
    }
}
