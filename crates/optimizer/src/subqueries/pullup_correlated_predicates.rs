use crate::prelude::*;

pub(crate) struct PullupCorrelatedPredicates;

impl Rule<Optimizer> for PullupCorrelatedPredicates {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.clone())
    }
}
