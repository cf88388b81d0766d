//! Rewrites `INTERSECT` as the distinct left rows that have an equal row on the right.
//!
//! ```sql
//! SELECT a FROM t INTERSECT SELECT x FROM u
//! ```
//!
//! becomes `SELECT DISTINCT a FROM t LEFT SEMI JOIN u ON a <=> x`.

use super::row_equality::distinct_join;
use crate::prelude::*;

pub(crate) struct ReplaceIntersectWithSemiJoin;

impl Rule<Optimizer> for ReplaceIntersectWithSemiJoin {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Intersect, |node| {
            let PlanKind::Intersect { left, right, all: false } = node.kind() else { return None };
            Some(distinct_join(left, right, JoinType::LeftSemi))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn nulls_match_each_other() {
        after(ReplaceIntersectWithSemiJoin, "SELECT a FROM t INTERSECT SELECT x FROM u")
            .has("Distinct Join LeftSemi, (a <=> x)");
    }

    #[test]
    fn intersect_all_needs_counts() {
        after(ReplaceIntersectWithSemiJoin, "SELECT a FROM t INTERSECT ALL SELECT x FROM u").is_unchanged();
    }
}
