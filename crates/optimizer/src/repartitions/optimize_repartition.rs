//! Makes one partition where the keys are constant, since every row would go to the same one anyway.
//!
//! ```sql
//! SELECT * FROM t DISTRIBUTE BY 'all'
//! ```

use crate::prelude::*;

pub(crate) struct OptimizeRepartition;

impl Rule<Optimizer> for OptimizeRepartition {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Repartition, |node| {
            let PlanKind::RepartitionByExpression { keys, by_range, partitions: None, child } = node.kind()
            else {
                return None;
            };
            (!keys.is_empty() && keys.iter().all(Expr::is_foldable)).then(|| {
                PlanKind::RepartitionByExpression {
                    keys: keys.clone(),
                    by_range: *by_range,
                    partitions: Some(1),
                    child: child.clone(),
                }
                .into()
            })
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn constant_keys_need_one_partition() {
        after(OptimizeRepartition, "SELECT * FROM t DISTRIBUTE BY 'all'")
            .has("RepartitionByExpression [all], 1");
    }

    #[test]
    fn a_column_needs_many() {
        after(OptimizeRepartition, "SELECT * FROM t DISTRIBUTE BY a").is_unchanged();
    }
}
