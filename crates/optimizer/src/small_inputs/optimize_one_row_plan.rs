//! Removes the work that a single row does not need: it is in order, and it has no duplicates.
//!
//! ```sql
//! SELECT count(*) AS n FROM t ORDER BY n
//! ```

use crate::duplicates::{as_group_only, drop_distinct};
use crate::prelude::*;

pub(crate) struct OptimizeOneRowPlan;

impl Rule<Optimizer> for OptimizeOneRowPlan {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Sort | Pattern::Aggregate, |node| match node.kind() {
            PlanKind::Sort { global, child, .. } => {
                let one_per_partition = child.max_rows_per_partition().is_some_and(|rows| rows <= 1);
                (child.gives_at_most(1) || (!global && one_per_partition)).then(|| child.clone())
            }
            PlanKind::Aggregate { child, .. } if child.gives_at_most(1) => Some(match as_group_only(node) {
                Some((list, _)) => child.project(list.to_vec()),
                None => drop_distinct(node, |_| true),
            }),
            _ => None,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn one_row_needs_no_sort() {
        after(OptimizeOneRowPlan, "SELECT count(*) AS n FROM t ORDER BY n")
            .starts_with("Aggregate [count(1) AS n]");
    }

    #[test]
    fn two_rows_do() {
        after(OptimizeOneRowPlan, "SELECT * FROM range(2) ORDER BY id DESC").is_unchanged();
    }
}
