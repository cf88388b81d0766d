//! Replaces each use of a `WITH` definition by the definition itself.
//!
//! A deterministic query gives the same rows each time that it runs, so each use can have its own copy. Filters
//! and column pruning then reach into each copy separately.
//!
//! ```sql
//! WITH big AS (SELECT a FROM t WHERE a > 9) SELECT * FROM big x JOIN big y ON x.a = y.a
//! ```

use catalyst_types::Error;
use hashbrown::{HashMap, HashSet};

use crate::prelude::*;

pub(crate) struct InlineCTE;

impl Rule<Optimizer> for InlineCTE {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let definitions = plan.nodes().filter_map(|node| match node.kind() {
            PlanKind::CteRelationDef { id, child, .. } => Some((*id, child)),
            _ => None,
        });
        Inliner { definitions: definitions.collect(), used: HashSet::new() }.inline(plan)
    }
}

struct Inliner<'a> {
    definitions: HashMap<u64, &'a Plan>,
    used: HashSet<u64>,
}

impl Inliner<'_> {
    fn inline(&mut self, plan: &Plan) -> Result<Plan> {
        match plan.kind() {
            _ if !plan.contains(Pattern::Cte) => Ok(plan.clone()),
            PlanKind::WithCte { child, .. } => with_stack(|| self.inline(child)),
            PlanKind::CteRelationRef { id, .. } => with_stack(|| self.copy_for(plan, *id)),
            _ => plan.try_map_children(|child| self.inline(child)),
        }
    }

    /// The definition `id`, giving the columns of `reference`.
    fn copy_for(&mut self, reference: &Plan, id: u64) -> Result<Plan> {
        let definition = self.definitions.get(&id);
        let definition = *definition.ok_or_else(|| Error::internal(format!("CTE {id} is not defined.")))?;
        let body = self.inline(definition)?;
        if !self.used.insert(id) && body.contains(Pattern::Nondeterministic) {
            return Err(Error::not_implemented("Using a nondeterministic CTE more than once"));
        }
        if body.output_set() == reference.output_set() {
            return Ok(body);
        }
        let copy = body.fresh_copy();
        let pairs = copy.output().iter().zip(reference.output());
        Ok(copy.project(
            pairs.map(|(own, used)| Expr::from(own).alias_with_id(used.name.clone(), used.id)).collect(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn each_use_gets_its_own_copy() {
        after(
            InlineCTE,
            "WITH big AS (SELECT a FROM t WHERE a > 9) SELECT * FROM big x JOIN big y ON x.a = y.a",
        )
        .has("Filter (a > 9) t Project [a AS a] Project [a] Filter (a > 9) t");
    }

    #[test]
    fn a_subquery_is_inline_already() {
        after(InlineCTE, "SELECT * FROM (SELECT a FROM t)").is_unchanged();
    }
}
