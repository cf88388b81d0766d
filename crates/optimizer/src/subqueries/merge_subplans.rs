use crate::prelude::*;

pub(crate) struct MergeSubplans;

impl Rule<Optimizer> for MergeSubplans {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.clone())
    }
}
