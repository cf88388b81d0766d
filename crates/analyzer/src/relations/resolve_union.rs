//! Gives a column that an input of a `UNION` lists twice a second identity.
//!
//! In `SELECT a, a` both columns are `a#1`, which is right: they hold the same values. After a union they no
//! longer do, and a union's columns take their ids from its first input.
//!
//! ```sql
//! SELECT id, id FROM range(1) UNION ALL SELECT 1L, 2L
//! ```

use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::Analyzer;

pub(crate) struct ResolveUnion;

impl Rule<Analyzer> for ResolveUnion {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Union, |union| {
            let PlanKind::Union(_) = union.kind() else { return None };
            // Widening comes first, since its casts may tell the two columns apart already.
            let is_ready = union.children_are_resolved() && union.inputs_match();
            is_ready.then(|| union.map_children(Plan::with_repeats_renamed))
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_a_repeated_column_is_renamed() {
        assert_eq!(
            operators("SELECT id, id FROM range(1) UNION ALL SELECT 1L, 2L")[1],
            "Project [id, id AS id]"
        );
        assert_eq!(operators("SELECT id FROM range(1) UNION ALL SELECT 1L")[1], "Project [id]");
    }

    #[test]
    fn the_name_still_means_the_first() {
        assert_eq!(
            columns("SELECT id FROM (SELECT id, id FROM orders UNION ALL SELECT 1L, 2L)"),
            "id: bigint"
        );
    }
}
