//! Moves a projection below a limit or an offset, where it can merge with the projections already there.
//!
//! A projection gives one row for each row, so it does not matter which of the two comes first.
//!
//! ```sql
//! SELECT a + 1 FROM (SELECT a FROM t LIMIT 5)
//! ```

use crate::prelude::*;

pub(crate) struct PushProjectionThroughLimitAndOffset;

impl Rule<Optimizer> for PushProjectionThroughLimitAndOffset {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Limit, |node| {
            let PlanKind::Project { list, child: cut } = node.kind() else { return None };
            let input = match cut.kind() {
                PlanKind::LocalLimit { child, .. } | PlanKind::Offset { child, .. } => child,
                // The traversal goes on to the projection's new place, and moves it down another step.
                PlanKind::GlobalLimit { child, .. }
                    if matches!(child.kind(), PlanKind::LocalLimit { .. }) =>
                {
                    child
                }
                _ => return None,
            };
            list.iter().all(Expr::is_deterministic).then(|| cut.with_child(node.with_child(input.clone())))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_limit_ends_up_on_top() {
        after(PushProjectionThroughLimitAndOffset, "SELECT a + 1 FROM (SELECT a FROM t LIMIT 5)")
            .has("GlobalLimit 5 LocalLimit 5 Project [(a + 1)");
    }

    #[test]
    fn a_projection_below_the_limit_stays() {
        after(PushProjectionThroughLimitAndOffset, "SELECT a + 1 FROM t LIMIT 5").is_unchanged();
    }
}
