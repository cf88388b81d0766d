//! Gives each reference to a CTE the columns of its definition, once that is resolved.
//!
//! ```sql
//! WITH ones AS (SELECT 1 AS n) SELECT n FROM ones
//! ```

use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;
use hashbrown::HashMap;

use crate::Analyzer;
use crate::analyzer::resolve_operators;

#[allow(clippy::upper_case_acronyms)] // Spark's name
pub(crate) struct ResolveWithCTE;

impl Rule<Analyzer> for ResolveWithCTE {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Cte, |with| {
            let PlanKind::WithCte { definitions, .. } = with.kind() else { return Ok(None) };
            let resolved: HashMap<u64, &Plan> = definitions.iter().filter_map(resolved_definition).collect();
            let fill_in = |reference: &Plan| {
                let PlanKind::CteRelationRef { id, output: None, .. } = reference.kind() else { return None };
                let definition = resolved.get(id)?;
                Some(
                    PlanKind::CteRelationRef {
                        id: *id,
                        output: Some(definition.output().to_vec()),
                        max_rows: definition.max_rows(),
                        unlimited: false,
                    }
                    .into(),
                )
            };
            with.try_map_children(|child| resolve_operators(child, Pattern::Cte, |node| Ok(fill_in(node))))
                .map(Some)
        })
    }
}

fn resolved_definition(definition: &Plan) -> Option<(u64, &Plan)> {
    match definition.kind() {
        PlanKind::CteRelationDef { id, child, .. } if child.is_resolved() => Some((*id, child)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn columns_pass_along_a_chain_of_definitions() {
        assert_eq!(
            columns("WITH a(x) AS (SELECT 1L), b AS (SELECT x AS y FROM a) SELECT * FROM b"),
            "y: bigint"
        );
        assert_eq!(
            refusal("WITH a AS (SELECT nope) SELECT * FROM a"),
            "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION"
        );
    }
}
