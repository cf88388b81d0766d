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
        Inliner::default().inline(plan)
    }
}

#[derive(Default)]
struct Inliner {
    definitions: HashMap<u64, Plan>,
    used: HashSet<u64>,
}

impl Inliner {
    fn inline(&mut self, plan: &Plan) -> Result<Plan> {
        match plan.kind() {
            _ if !plan.contains(Pattern::Cte) => Ok(plan.clone()),
            PlanKind::WithCte { definitions, child } => {
                for definition in definitions {
                    if let PlanKind::CteRelationDef { id, child, .. } = definition.kind() {
                        self.definitions.insert(*id, child.clone());
                        self.used.remove(id);
                    }
                }
                with_stack(|| self.inline(child))
            }
            PlanKind::CteRelationRef { id, unlimited, .. } => {
                let copy = with_stack(|| self.copy_for(plan, *id))?;
                Ok(if *unlimited { without_row_limit(&copy, *id) } else { copy })
            }
            _ => plan
                .try_map_children(|child| self.inline(child))?
                .try_map_subqueries(|inner| self.inline(inner)),
        }
    }

    /// The definition `id`, giving the columns of `reference`.
    fn copy_for(&mut self, reference: &Plan, id: u64) -> Result<Plan> {
        let definition = self.definitions.get(&id).cloned();
        let definition = definition.ok_or_else(|| Error::internal(format!("CTE {id} is not defined.")))?;
        let body = self.inline(&definition)?;
        if !self.used.insert(id) && body.contains(Pattern::Nondeterministic) {
            return Err(Error::not_implemented("Using a nondeterministic CTE more than once"));
        }
        if body.output_set() == reference.output_set() {
            return Ok(body);
        }
        // The projection hides the columns of a loop, which keep their ids as they do in Spark.
        let copy = body.transform_up_with_new_output(Pattern::Any, |node| {
            (!matches!(node.kind(), PlanKind::UnionLoop { .. })).then(|| node.with_fresh_ids())
        });
        let pairs = copy.output().iter().zip(reference.output());
        Ok(copy.project(
            pairs.map(|(own, used)| Expr::from(own).alias_with_id(used.name.clone(), used.id)).collect(),
        ))
    }
}

/// `plan`, in which the recursive CTE `cte` may give any number of rows.
fn without_row_limit(plan: &Plan, cte: u64) -> Plan {
    plan.transform_down(Pattern::UnionLoop, |node| {
        let mut kind = node.kind().clone();
        let PlanKind::UnionLoop { id, limit, .. } = &mut kind else { return None };
        *limit = Some(-1);
        (*id == cte).then(|| node.replaced_by(kind))
    })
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
