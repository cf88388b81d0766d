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
use catalyst_tree::{Pattern, Rule, TreeNode, with_stack};
use catalyst_types::Result;
use catalyst_types::settings::{CTE_PRECEDENCE, CtePrecedence};

use super::legacy_ctes::{check_unambiguous, paste_definitions};
use super::recursion::as_loop;
use crate::Analyzer;
use crate::references::same_name;

#[allow(clippy::upper_case_acronyms)] // Spark's name
pub(crate) struct CTESubstitution;

impl Rule<Analyzer> for CTESubstitution {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        if !plan.contains(Pattern::Cte) {
            return Ok(plan.clone());
        }
        match analyzer.conf.get(&CTE_PRECEDENCE) {
            CtePrecedence::Legacy => return paste_definitions(plan),
            CtePrecedence::Exception => check_unambiguous(plan, &[], true)?,
            CtePrecedence::Corrected => {}
        }
        Substitution::default().gather(plan)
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
    /// Substitutes a query that keeps its own definitions, at the lowest operator above all of its `WITH` clauses.
    fn gather(&mut self, plan: &Plan) -> Result<Plan> {
        let is_clause = matches!(plan.kind(), PlanKind::UnresolvedWith { .. });
        let branches = plan.children().into_iter().filter(|child| child.contains(Pattern::Cte)).count();
        if !is_clause && branches == 1 {
            return plan
                .try_map_children(|child| self.gather(child))?
                .try_map_subqueries(|inner| self.gather(inner));
        }
        let outer_definitions = std::mem::take(&mut self.definitions);
        let body = self.substitute(plan)?;
        let definitions = std::mem::replace(&mut self.definitions, outer_definitions);
        let define = |child: &Plan| {
            PlanKind::WithCte { definitions: definitions.clone(), child: child.clone() }.into()
        };
        Ok(match body.as_command() {
            _ if definitions.is_empty() => body,
            None if body.as_several_inserts().is_some() => {
                body.map_children(|insert| insert.map_children(define))
            }
            // A command must stay at the root, so `WITH ... INSERT` defines its tables just below it.
            Some(_) => body.map_children(define),
            None => define(&body),
        })
    }

    fn substitute(&mut self, plan: &Plan) -> Result<Plan> {
        match plan.kind() {
            _ if plan.is_resolved() || (self.scope.is_empty() && !plan.contains(Pattern::Cte)) => {
                Ok(plan.clone())
            }
            PlanKind::UnresolvedWith { definitions, recursive, max_levels, child } => {
                let outer_names = self.scope.len();
                for ((name, definition), max_level) in definitions.iter().zip(max_levels) {
                    with_stack(|| self.define(name, definition, *recursive, *max_level))?;
                }
                let body = with_stack(|| self.substitute(child));
                self.scope.truncate(outer_names);
                body
            }
            PlanKind::UnresolvedRelation(parts) if parts.len() == 1 => {
                let Some(&(_, id)) = self.scope.iter().rfind(|(name, _)| same_name(name, &parts[0])) else {
                    return Ok(plan.clone());
                };
                Ok(Plan::from(PlanKind::CteRelationRef {
                    id,
                    output: None,
                    max_rows: None,
                    unlimited: false,
                })
                .aliased(parts.clone()))
            }
            // A subquery may be correlated, so its definitions stay inside it.
            _ => plan
                .try_map_children(|child| self.substitute(child))?
                .try_map_subqueries(|inner| self.gather(inner)),
        }
    }

    fn define(
        &mut self,
        name: &Name,
        definition: &Plan,
        recursive: bool,
        max_level: Option<i32>,
    ) -> Result<()> {
        let id = ExprId::fresh().0;
        let child = if recursive {
            self.scope.push((name.clone(), id));
            as_loop(&self.gather(definition)?, id, max_level).map_err(|error| error.at(definition.span()))?
        } else {
            let child = self.substitute(definition)?;
            self.scope.push((name.clone(), id));
            child
        };
        self.definitions.push(PlanKind::CteRelationDef { id, max_level, child }.into());
        Ok(())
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
