use crate::prelude::*;

pub(crate) struct RewriteCorrelatedScalarSubquery;

impl Rule<Optimizer> for RewriteCorrelatedScalarSubquery {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.clone())
    }
}
