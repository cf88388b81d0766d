//! Replaces each use of a `WITH` definition by the definition itself.
//!
//! A deterministic query gives the same rows each time that it runs, so each use can have its own copy. Filters
//! and column pruning then reach into each copy separately. A nondeterministic one that is read twice is set
//! aside for `ReplaceCTERefWithRepartition`, and its references stay.
//!
//! ```sql
//! WITH big AS (SELECT a FROM t WHERE a > 9) SELECT * FROM big x JOIN big y ON x.a = y.a
//! ```

use hashbrown::HashMap;

use crate::prelude::*;

pub(crate) struct InlineCTE;

impl Rule<Optimizer> for InlineCTE {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(Inliner { query: plan, definitions: HashMap::new(), optimizer }.inline(plan))
    }
}

struct Inliner<'a> {
    query: &'a Plan,
    /// Those that are to be copied.
    definitions: HashMap<u64, Plan>,
    optimizer: &'a Optimizer,
}

impl Inliner<'_> {
    fn inline(&mut self, plan: &Plan) -> Plan {
        match plan.kind() {
            _ if !plan.contains(Pattern::Cte) => plan.clone(),
            PlanKind::WithCte { definitions, child } => {
                for definition in definitions {
                    if let PlanKind::CteRelationDef { id, child, .. } = definition.kind() {
                        self.define(*id, child);
                    }
                }
                with_stack(|| self.inline(child))
            }
            PlanKind::CteRelationRef { id, unlimited, .. } => {
                let Some(definition) = self.definitions.get(id).cloned() else { return plan.clone() };
                let copy = in_place_of(plan, &with_stack(|| self.inline(&definition)));
                if *unlimited { without_row_limit(&copy, *id) } else { copy }
            }
            _ => plan.map_children(|child| self.inline(child)).map_subqueries(|inner| self.inline(inner)),
        }
    }

    fn define(&mut self, id: u64, body: &Plan) {
        // One that reads an outer row has other rows for each, so it cannot be computed once.
        let can_differ = body.contains(Pattern::Nondeterministic) && !body.contains(Pattern::OuterReference);
        if can_differ && self.is_read_twice(id) {
            let body = with_stack(|| self.inline(body));
            self.optimizer.shared_ctes.borrow_mut().insert(id, body);
        } else {
            self.definitions.insert(id, body.clone());
        }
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
    if body.output().iter().map(|column| column.id).eq(reference.output().iter().map(|column| column.id)) {
        return body.clone();
    }
    // The projection hides the columns of a loop, which keep their ids as they do in Spark.
    let copy = body.transform_up_with_new_output(Pattern::Any, |node| {
        (!matches!(node.kind(), PlanKind::UnionLoop { .. })).then(|| node.with_fresh_ids())
    });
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
