//! Computes the rows of `VALUES`, once the functions in them are resolved.
//!
//! ```sql
//! VALUES (upper('tea')), ('jam')
//! ```

use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule};
use catalyst_types::Result;

use crate::Analyzer;
use crate::analyzer::resolve_operators;

pub(crate) struct ResolveInlineTables;

impl Rule<Analyzer> for ResolveInlineTables {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedRelation, |table| match table.kind() {
            PlanKind::UnresolvedInlineTable { names, rows }
                if rows.iter().flatten().all(|cell| cell.is_resolved()) =>
            {
                Plan::inline_table(names, rows, analyzer.dialect).map(Some)
            }
            _ => Ok(None),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_column_gets_a_type_that_holds_all_its_values() {
        assert_eq!(columns("VALUES (array(1)), (array(2.5)), (NULL)"), "col1: array<decimal(11,1)>");
        assert_eq!(
            refusal("VALUES (upper('a')), (1)"),
            "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE"
        );
    }
}
