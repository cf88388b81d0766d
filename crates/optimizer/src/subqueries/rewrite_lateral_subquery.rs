//! Turns a lateral join into a plain one, now that its right side has been decorrelated.
//!
//! ```sql
//! SELECT * FROM t, LATERAL (SELECT y FROM u WHERE x = a)
//! -- SELECT t.*, y FROM t JOIN u ON x = a
//! ```

use super::joining::RightSide;
use crate::prelude::*;

pub(crate) struct RewriteLateralSubquery;

impl Rule<Optimizer> for RewriteLateralSubquery {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Subquery, |node| {
            let PlanKind::LateralJoin { left, right, join_type, condition } = node.kind() else {
                return None;
            };
            let mut right = RightSide::of(right.as_subquery()?, left);
            right.conditions.splice(0..0, condition.clone());
            Some(right.joined_to(left, *join_type))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_join_has_both_conditions() {
        after(
            RewriteLateralSubquery,
            "SELECT * FROM t LEFT JOIN LATERAL (SELECT * FROM u WHERE x = a) ON y > b",
        )
        .has("Join LeftOuter, ((y > b) AND (x = a)) t u");
    }

    #[test]
    fn other_subqueries_are_not_its_business() {
        after(RewriteLateralSubquery, "SELECT (SELECT max(y) FROM u WHERE x = a) FROM t").is_unchanged();
    }
}
