//! Removes a shuffle whose work the one straight above it would undo.
//!
//! ```sql
//! SELECT * FROM (SELECT * FROM t DISTRIBUTE BY a) DISTRIBUTE BY b
//! ```

use crate::prelude::*;

pub(crate) struct CollapseRepartition;

impl Rule<Optimizer> for CollapseRepartition {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Repartition, |node| {
            let (PlanKind::Repartition { child, .. } | PlanKind::RepartitionByExpression { child, .. }) =
                node.kind()
            else {
                return None;
            };
            match (node.kind(), child.kind()) {
                // Merging partitions moves no row, so the shuffle stays. The merge goes if there is nothing to merge.
                (
                    PlanKind::Repartition { partitions, shuffle: false, .. },
                    PlanKind::Repartition { partitions: made, shuffle: true, .. }
                    | PlanKind::RepartitionByExpression { partitions: Some(made), .. },
                ) => (partitions >= made).then(|| child.clone()),
                (PlanKind::Repartition { shuffle: false, .. }, PlanKind::RepartitionByExpression { .. }) => {
                    None
                }
                (
                    _,
                    PlanKind::Repartition { child: input, .. }
                    | PlanKind::RepartitionByExpression { child: input, .. },
                )
                | (
                    PlanKind::RepartitionByExpression { .. },
                    PlanKind::Sort { global: true, child: input, .. },
                ) => Some(node.with_child(input.clone())),
                _ => None,
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn only_the_last_shuffle_counts() {
        after(CollapseRepartition, "SELECT * FROM (SELECT * FROM t DISTRIBUTE BY a) DISTRIBUTE BY b")
            .has("RepartitionByExpression [b] t");
    }

    #[test]
    fn a_single_one_stays() {
        after(CollapseRepartition, "SELECT * FROM t DISTRIBUTE BY a").is_unchanged();
    }
}
