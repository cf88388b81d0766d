//! Drops a grouping key that repeats an earlier one. It splits no group further.
//!
//! ```sql
//! SELECT a, count(*) FROM t GROUP BY a, a
//! ```

use crate::prelude::*;

pub(crate) struct RemoveRepetitionFromGroupExpressions;

impl Rule<Optimizer> for RemoveRepetitionFromGroupExpressions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Aggregate, |node| {
            let PlanKind::Aggregate { grouping, list, child } = node.kind() else { return None };
            let keys: ExprSet = grouping.iter().cloned().collect();
            (keys.len() < grouping.len()).then(|| child.aggregate(keys.into_iter().collect(), list.clone()))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_repeated_key_goes() {
        after(RemoveRepetitionFromGroupExpressions, "SELECT a, count(*) FROM t GROUP BY a, a")
            .has("Aggregate [a], ");
    }

    #[test]
    fn different_keys_stay() {
        after(RemoveRepetitionFromGroupExpressions, "SELECT count(*) FROM t GROUP BY a, b").is_unchanged();
    }
}
