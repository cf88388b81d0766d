//! Rewrites `EXCEPT` as the distinct left rows that have no equal row on the right.
//!
//! ```sql
//! SELECT a FROM t EXCEPT SELECT x FROM u
//! ```
//!
//! becomes `SELECT DISTINCT a FROM t LEFT ANTI JOIN u ON a <=> x`.

use super::row_equality::distinct_join;
use crate::prelude::*;

pub(crate) struct ReplaceExceptWithAntiJoin;

impl Rule<Optimizer> for ReplaceExceptWithAntiJoin {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Except, |node| {
            let PlanKind::Except { left, right, all: false } = node.kind() else { return None };
            Some(distinct_join(left, right, JoinType::LeftAnti))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn nulls_match_each_other() {
        after(ReplaceExceptWithAntiJoin, "SELECT a FROM t EXCEPT SELECT x FROM u")
            .has("Distinct Join LeftAnti, (a <=> x)");
    }

    #[test]
    fn except_all_needs_counts() {
        after(ReplaceExceptWithAntiJoin, "SELECT a FROM t EXCEPT ALL SELECT x FROM u").is_unchanged();
    }
}
