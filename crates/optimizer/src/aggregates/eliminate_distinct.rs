//! Drops `DISTINCT` from an aggregate call that ignores repeats, or whose arguments have none.
//!
//! ```sql
//! SELECT max(DISTINCT a) FROM t
//! ```

use crate::duplicates::{drop_distinct, ignores_repeats};
use crate::prelude::*;

pub(crate) struct EliminateDistinct;

impl Rule<Optimizer> for EliminateDistinct {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::AggregateCall, |node| {
            let PlanKind::Aggregate { child, .. } = node.kind() else { return None };
            Some(drop_distinct(node, |call| ignores_repeats(call) || child.is_unique_on(&call.args)))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn max_ignores_repeats() {
        after(EliminateDistinct, "SELECT max(DISTINCT a) FROM t").has("[max(a) AS");
    }

    #[test]
    fn sum_does_not() {
        after(EliminateDistinct, "SELECT sum(DISTINCT a) FROM t").is_unchanged();
    }
}
