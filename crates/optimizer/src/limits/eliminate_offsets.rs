//! Removes an offset that skips no row, or with it an input that it skips entirely. Adjacent offsets add up.
//!
//! ```sql
//! SELECT * FROM t OFFSET 0
//! ```

use super::row_count::{row_count, total_count};
use crate::columns::empty_like;
use crate::prelude::*;

pub(crate) struct EliminateOffsets;

impl Rule<Optimizer> for EliminateOffsets {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Limit, |node| {
            let PlanKind::Offset { offset, child } = node.kind() else { return None };
            match (row_count(offset)?, child.kind()) {
                (0, _) => Some(child.clone()),
                (skipped, _) if child.gives_at_most(skipped) => Some(empty_like(child)),
                (_, PlanKind::Offset { offset: inner, child }) => Some(
                    PlanKind::Offset { offset: total_count(offset, inner)?, child: child.clone() }.into(),
                ),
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
    fn offset_zero_goes() {
        after(EliminateOffsets, "SELECT * FROM t OFFSET 0").starts_with("t");
    }

    #[test]
    fn a_real_offset_stays() {
        after(EliminateOffsets, "SELECT * FROM range(3) OFFSET 2").is_unchanged();
    }
}
