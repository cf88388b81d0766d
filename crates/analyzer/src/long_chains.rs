//! Resolves a long chain of subqueries or CTEs a link at a time.
//!
//! A pass of the rules resolves about one link, and goes through all the others to find it. A chain of `n` would so
//! take `n * n` steps. Here each link gets passes of its own, once those that it reads are resolved, as each step of a
//! `DataFrame` does. A plan of the usual size is left alone, so that its trace shows whole plans.

use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::Result;
use hashbrown::HashMap;

use crate::relations::{resolved_definition, with_columns_of};

/// A plan is long if it is deeper than this, or if a `WITH` clause has more definitions.
const USUAL_DEPTH: u32 = 100;
const USUAL_DEFINITIONS: usize = 30;

/// `plan`, in which `resolve` has been applied to the links of any long chain.
pub(crate) fn resolve_links(plan: &Plan, resolve: &mut dyn FnMut(&Plan) -> Result<Plan>) -> Result<Plan> {
    Links { resolve, is_stuck: false }.visit(plan)
}

struct Links<'a> {
    resolve: &'a mut dyn FnMut(&Plan) -> Result<Plan>,
    /// A link can need more than the rules give it, such as a variable. Those above it must then wait too.
    is_stuck: bool,
}

impl Links<'_> {
    fn visit(&mut self, plan: &Plan) -> Result<Plan> {
        let is_deep = |plan: &Plan| plan.extent().depth > USUAL_DEPTH;
        match plan.kind() {
            _ if plan.is_resolved() || !(is_deep(plan) || plan.contains(Pattern::Cte)) => Ok(plan.clone()),
            PlanKind::WithCte { definitions, .. }
                if is_deep(plan) || definitions.len() > USUAL_DEFINITIONS =>
            {
                with_stack(|| self.visit_in_turn(plan))
            }
            _ => plan.try_map_children(|input| {
                let resolves_apart = is_deep(input) && is_boundary(plan, input);
                let mut input = self.visit(input)?;
                if resolves_apart && !self.is_stuck && !input.is_resolved() {
                    input = (self.resolve)(&input)?;
                    self.is_stuck = !input.is_resolved();
                }
                Ok(input)
            }),
        }
    }

    /// Each definition of a `WITH` clause comes after those that it reads, and the query comes last.
    fn visit_in_turn(&mut self, clause: &Plan) -> Result<Plan> {
        let mut known = HashMap::new();
        clause.try_map_children(|part| {
            let mut part = self.visit(&with_columns_of(&known, part))?;
            if matches!(part.kind(), PlanKind::CteRelationDef { .. }) {
                part = (self.resolve)(&part)?;
                known.extend(resolved_definition(&part));
            }
            Ok(part)
        })
    }
}

/// Whether `input` means the same without `operator`. An aggregate does not: a `HAVING` above it can add to it.
fn is_boundary(operator: &Plan, input: &Plan) -> bool {
    matches!(
        (operator.kind(), input.kind()),
        (PlanKind::SubqueryAlias { .. } | PlanKind::PipeOperator(_), _)
            | (PlanKind::Project { .. }, PlanKind::Project { .. })
    )
}
