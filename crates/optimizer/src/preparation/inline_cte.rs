//! Replaces each use of a `WITH` definition by the definition itself.
//!
//! A deterministic query gives the same rows each time that it runs, so each use can have its own copy. Filters
//! and column pruning then reach into each copy separately. A nondeterministic one that is read twice is set
//! aside for `ReplaceCTERefWithRepartition`, and its references stay.
//!
//! ```sql
//! WITH big AS (SELECT a FROM t WHERE a > 9) SELECT * FROM big x JOIN big y ON x.a = y.a
//! ```

use catalyst_logical::limits::check_size;
use hashbrown::HashMap;

use crate::prelude::*;

pub(crate) struct InlineCTE;

impl Rule<Optimizer> for InlineCTE {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Inliner { query: plan, definitions: HashMap::new(), optimizer }.inline(plan, false)
    }
}

struct Inliner<'a> {
    query: &'a Plan,
    /// Those that are to be copied, each with its size once those that it reads are.
    definitions: HashMap<u64, (Plan, u32)>,
    optimizer: &'a Optimizer,
}

impl Inliner<'_> {
    /// If `plan` is `in_copy`, all of it will get new ids afterwards, so the copies inside it need none yet.
    fn inline(&mut self, plan: &Plan, in_copy: bool) -> Result<Plan> {
        with_stack(|| match plan.kind() {
            _ if !plan.contains(Pattern::Cte) => Ok(plan.clone()),
            PlanKind::WithCte { definitions, child } => {
                for definition in definitions {
                    if let PlanKind::CteRelationDef { id, child, .. } = definition.kind() {
                        self.define(*id, child)?;
                    }
                }
                check_size(self.size_once_inlined(child))?;
                self.inline(child, in_copy)
            }
            PlanKind::CteRelationRef { id, unlimited, .. } => {
                let Some((body, _)) = self.definitions.get(id).cloned() else { return Ok(plan.clone()) };
                let body = self.inline(&body, in_copy || !body.has_output_of(plan))?;
                let copy = if in_copy { renamed_for(plan, &body) } else { in_place_of(plan, &body) };
                Ok(if *unlimited { without_row_limit(&copy, *id) } else { copy })
            }
            _ => plan
                .try_map_children(|child| self.inline(child, in_copy))?
                .try_map_subqueries(|inner| self.inline(inner, in_copy)),
        })
    }

    fn define(&mut self, id: u64, body: &Plan) -> Result<()> {
        // One that reads an outer row has other rows for each, so it cannot be computed once.
        let can_differ = body.contains(Pattern::Nondeterministic) && !body.contains(Pattern::OuterReference);
        let size = self.size_once_inlined(body);
        if can_differ && self.is_read_twice(id) {
            let body = check_size(size).and_then(|()| self.inline(body, false))?;
            self.optimizer.shared_ctes.borrow_mut().insert(id, body);
        } else {
            self.definitions.insert(id, (body.clone(), size));
        }
        Ok(())
    }

    /// A chain of definitions that each read the last twice doubles with each, so this is asked before any is copied.
    fn size_once_inlined(&self, plan: &Plan) -> u32 {
        let copies = plan.nodes_with_subqueries().filter_map(|node| match node.kind() {
            PlanKind::CteRelationRef { id, .. } => Some(self.definitions.get(id)?.1),
            _ => None,
        });
        copies.fold(plan.extent().size, u32::saturating_add)
    }

    /// Whether `cte` has two references, or has one in a definition that is copied twice.
    fn is_read_twice(&self, cte: u64) -> bool {
        let references = |plan: &Plan| {
            let is_reference =
                |node: &&Plan| matches!(node.kind(), PlanKind::CteRelationRef { id, .. } if *id == cte);
            plan.nodes_with_subqueries().filter(is_reference).count()
        };
        references(self.query) > 1
            || self.query.nodes_with_subqueries().any(|node| match node.kind() {
                PlanKind::CteRelationDef { id, child, .. } => {
                    references(child) > 0 && with_stack(|| self.is_read_twice(*id))
                }
                _ => false,
            })
    }
}

/// The `body` of a definition, giving the columns of `reference`.
pub(crate) fn in_place_of(reference: &Plan, body: &Plan) -> Plan {
    if body.has_output_of(reference) {
        return body.clone();
    }
    // The projection hides the columns of a loop, which keep their ids as they do in Spark.
    let copy = body.transform_up_with_new_output(Pattern::Any, |node| {
        (!matches!(node.kind(), PlanKind::UnionLoop { .. })).then(|| node.with_fresh_ids())
    });
    renamed_for(reference, &copy)
}

/// `copy`, under a projection that gives the columns of `reference`, unless it has those already.
fn renamed_for(reference: &Plan, copy: &Plan) -> Plan {
    if copy.has_output_of(reference) {
        return copy.clone();
    }
    let pairs = copy.output().iter().zip(reference.output());
    copy.project(pairs.map(|(own, used)| Expr::from(own).alias_with_id(used.name.clone(), used.id)).collect())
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
