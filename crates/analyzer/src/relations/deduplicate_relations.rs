//! Makes sure that no two inputs of an operator share a column id.
//!
//! A self-join of one `DataFrame`, or two uses of one CTE, would otherwise have the same `id#1` on both sides,
//! and `l.id = r.id` would compare a column with itself. The first use keeps its ids; later ones get new ids.
//!
//! ```sql
//! WITH t AS (SELECT 1 AS id) SELECT * FROM t AS l JOIN t AS r ON l.id = r.id
//! ```

use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;
use hashbrown::HashSet;

use crate::Analyzer;

pub(crate) struct DeduplicateRelations;

impl Rule<Analyzer> for DeduplicateRelations {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        let set_operations = Pattern::Union | Pattern::Except | Pattern::Intersect;
        if !plan.contains(set_operations | Pattern::Join | Pattern::Cte | Pattern::Subquery) {
            return Ok(plan.clone());
        }
        let mut seen = HashSet::new();
        Ok(plan.transform_up_with_new_output(Pattern::Any, |node| {
            // The first reference to a CTE shares its definition's ids, so references are counted apart.
            let is_reference = matches!(node.kind(), PlanKind::CteRelationRef { .. });
            let ids: Vec<_> = node.defined_ids().into_iter().map(|id| (is_reference, id)).collect();
            if ids.iter().any(|id| seen.contains(id)) {
                return Some(node.with_fresh_ids());
            }
            seen.extend(ids);
            None
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn ctes_that_share_columns_can_be_joined_and_subtracted() {
        let with = "WITH a AS (SELECT 1 AS x, 2 AS y), b AS (SELECT x FROM a)";
        assert_eq!(columns(&format!("{with} SELECT * FROM a JOIN b ON a.x = b.x")), "x: int, y: int, x: int");
        assert_eq!(columns(&format!("{with} SELECT * FROM a EXCEPT ALL SELECT * FROM a")), "x: int, y: int");
    }
}
