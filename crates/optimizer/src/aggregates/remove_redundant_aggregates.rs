//! Removes a grouping that makes no difference.
//!
//! A grouping is needless below another that reads only its keys and does not mind duplicates. It is also
//! needless if it only removes duplicates from an input that has none.
//!
//! ```sql
//! SELECT a, max(b) FROM (SELECT DISTINCT a, b FROM t) GROUP BY a
//! ```

use crate::columns::only_those_in;
use crate::duplicates::{as_group_only, ignores_repeated_rows};
use crate::prelude::*;

pub(crate) struct RemoveRedundantAggregates;

impl Rule<Optimizer> for RemoveRedundantAggregates {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Aggregate, |node| {
            let PlanKind::Aggregate { grouping, list, child } = node.kind() else { return None };
            if ignores_repeated_rows(list)
                && let Some(ungrouped) = ungrouped(child, node)
            {
                return Some(node.with_child(ungrouped));
            }
            (as_group_only(node).is_some() && child.is_unique_on(grouping))
                .then(|| child.project(list.clone()))
        }))
    }
}

/// The columns of `lower` that `upper` reads, without the grouping, if they can be had that way.
fn ungrouped(lower: &Plan, upper: &Plan) -> Option<Plan> {
    let PlanKind::Aggregate { grouping, list, child } = lower.kind() else { return None };
    let read = only_those_in(list, &upper.references());
    let is_key = |item: &Expr| item.is_deterministic() && !item.contains(Pattern::AggregateCall);
    let sees_normalizing = || read.iter().chain(upper.expressions()).any(Expr::can_tell_zeros_apart);
    // Without keys, `lower` gives a row even if its input has none.
    (!grouping.is_empty() && read.iter().all(is_key) && !sees_normalizing()).then(|| child.project(read))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn max_does_not_need_distinct_rows() {
        after(RemoveRedundantAggregates, "SELECT a, max(b) FROM (SELECT DISTINCT a, b FROM t) GROUP BY a")
            .has("AS max(b)] Project [a, b] Project [a, b] t");
    }

    #[test]
    fn a_count_does() {
        after(RemoveRedundantAggregates, "SELECT a, count(b) FROM (SELECT DISTINCT a, b FROM t) GROUP BY a")
            .is_unchanged();
    }
}
