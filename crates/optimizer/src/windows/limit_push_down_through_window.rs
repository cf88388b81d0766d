//! Ranks only the first rows, where a limit keeps no others.
//!
//! With one partition, the rank of a row depends only on those before it. Finding the first few is far cheaper than
//! sorting them all.
//!
//! ```sql
//! SELECT rank() OVER (ORDER BY a) FROM t LIMIT 5
//! ```

use super::window::{Window, function_of, is_ranking};
use crate::limits::{as_local_limit, row_count};
use crate::prelude::*;

pub(crate) struct LimitPushDownThroughWindow;

impl Rule<Optimizer> for LimitPushDownThroughWindow {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Limit, |node| {
            let (limit, child) = as_local_limit(node)?;
            match child.kind() {
                PlanKind::Project { child: window, .. } => Some(child.with_child(rank_first(window, limit)?)),
                _ => rank_first(child, limit),
            }
        }))
    }
}

fn rank_first(plan: &Plan, limit: &Expr) -> Option<Plan> {
    let (window, count) = (Window::of(plan)?, row_count(limit)?);
    let only_ranks = window.all_calls(|call| function_of(call).is_some_and(is_ranking));
    if !only_ranks || !window.partition.is_empty() || window.input.gives_at_most(count) {
        return None;
    }
    let sorted = PlanKind::Sort { order: window.order.to_vec(), global: true, child: window.input.clone() };
    Some(plan.with_child(Plan::from(sorted).limit(limit.clone())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_limit_goes_below() {
        after(LimitPushDownThroughWindow, "SELECT rank() OVER (ORDER BY a) FROM t LIMIT 5")
            .has("GlobalLimit 5 LocalLimit 5 Sort [a ASC NULLS FIRST], true");
    }

    #[test]
    fn a_share_needs_every_row() {
        after(LimitPushDownThroughWindow, "SELECT percent_rank() OVER (ORDER BY a) FROM t LIMIT 5")
            .is_unchanged();
    }
}
