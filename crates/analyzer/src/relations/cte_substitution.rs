//! Turns each `WITH` clause into numbered definitions, and each use of one into a reference by number.
//!
//! This runs before any table is looked up, so a CTE hides a table of the same name. Once names have become
//! numbers, scope no longer matters, and the definitions of nested clauses gather in one `WithCTE`.
//!
//! ```sql
//! WITH ones AS (SELECT 1 AS n) SELECT n FROM ones
//! ```

use catalyst_expressions::{ExprId, Name};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::Analyzer;

#[allow(clippy::upper_case_acronyms)] // Spark's name
pub(crate) struct CTESubstitution;

impl Rule<Analyzer> for CTESubstitution {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        Ok(gather_at_lowest_common_operator(plan))
    }
}

fn gather_at_lowest_common_operator(plan: &Plan) -> Plan {
    if !plan.contains(Pattern::Cte) || plan.is_resolved() {
        return plan.clone();
    }
    let branches = plan.children().into_iter().filter(|child| child.contains(Pattern::Cte)).count();
    if branches < 2 && !matches!(plan.kind(), PlanKind::UnresolvedWith { .. }) {
        return plan.map_children(gather_at_lowest_common_operator);
    }
    let mut substitution = Substitution::default();
    let body = substitution.substitute(plan);
    let define = |child: &Plan| {
        PlanKind::WithCte { definitions: substitution.definitions.clone(), child: child.clone() }.into()
    };
    match body.as_command() {
        _ if substitution.definitions.is_empty() => body,
        // A command must stay at the root, so `WITH ... INSERT` defines its tables just below it.
        Some(_) => body.map_children(define),
        None => define(&body),
    }
}

#[derive(Default)]
struct Substitution {
    /// The names that are visible here, with the innermost last.
    scope: Vec<(Name, u64)>,
    /// Each definition comes after those that it uses.
    definitions: Vec<Plan>,
}

impl Substitution {
    fn substitute(&mut self, plan: &Plan) -> Plan {
        match plan.kind() {
            PlanKind::UnresolvedWith { definitions, child, .. } => {
                let outer_names = self.scope.len();
                for (name, definition) in definitions {
                    let (id, child) = (ExprId::fresh().0, self.substitute(definition));
                    self.definitions.push(PlanKind::CteRelationDef { id, max_level: None, child }.into());
                    self.scope.push((name.clone(), id));
                }
                let body = catalyst_tree::with_stack(|| self.substitute(child));
                self.scope.truncate(outer_names);
                body
            }
            PlanKind::UnresolvedRelation(parts) if parts.len() == 1 => {
                let found =
                    self.scope.iter().rfind(|(name, _)| crate::references::same_name(name, &parts[0]));
                let reference = |(_, id): &(Name, u64)| {
                    Plan::from(PlanKind::CteRelationRef {
                        id: *id,
                        output: None,
                        max_rows: None,
                        unlimited: false,
                    })
                };
                found.map_or_else(|| plan.clone(), |found| reference(found).aliased(parts.clone()))
            }
            _ => plan.map_children(|child| self.substitute(child)),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_innermost_definition_wins_and_hides_a_table() {
        assert_eq!(
            columns(
                "WITH orders AS (SELECT 1 AS a) SELECT * FROM (WITH orders AS (SELECT 2 AS b) TABLE orders), orders"
            ),
            "b: int, a: int"
        );
    }

    #[test]
    fn a_definition_does_not_see_itself() {
        assert_eq!(columns("WITH orders AS (SELECT id FROM orders) SELECT * FROM orders"), "id: bigint");
    }
}
