//! Adds the filters that follow from a plan's conditions, so that they can be pushed down on their own.
//!
//! `a = x` implies that neither is NULL, and with `a > 5` it implies `x > 5`. A side of a join gets such a filter
//! only if the join drops that side's unmatched rows anyway.
//!
//! ```sql
//! SELECT * FROM t JOIN u ON a = x WHERE a > 5
//! ```

use crate::prelude::*;

pub(crate) struct InferFiltersFromConstraints;

impl Rule<Optimizer> for InferFiltersFromConstraints {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Filter | Pattern::Join, |node| match node.kind() {
            PlanKind::Filter { condition, child } => {
                let stated: ExprSet = condition.conjuncts().into_iter().collect();
                let inferred = not_yet_known(node.constraints(), child).filter(|fact| !stated.contains(fact));
                Some(child.filter(Expr::all_of(inferred)?.and(condition)))
            }
            PlanKind::Join { join_type: JoinType::LeftSingle | JoinType::Existence(_), .. } => None,
            PlanKind::Join { left, right, join_type, condition, .. } => {
                let mut open = join_type.drops_unmatched().into_iter();
                Some(node.map_children(|side| match open.next() {
                    Some(true) => side.filter_all(not_yet_known(
                        &side.constraints_if_matched(left, right, condition.as_ref()),
                        side,
                    )),
                    _ => side.clone(),
                }))
            }
            _ => None,
        }))
    }
}

/// The `facts` that are not already known of `plan`.
fn not_yet_known(facts: &ExprSet, plan: &Plan) -> impl Iterator<Item = Expr> {
    facts.iter().filter(|fact| !plan.constraints().contains(fact)).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_filter_crosses_an_equality() {
        after(InferFiltersFromConstraints, "SELECT * FROM t JOIN u ON a = x WHERE a > 5")
            .has("Filter ((x > 5) AND isnotnull(x)) u");
    }

    #[test]
    fn a_full_join_keeps_every_row() {
        after(InferFiltersFromConstraints, "SELECT * FROM t FULL JOIN u ON a = x").is_unchanged();
    }
}
