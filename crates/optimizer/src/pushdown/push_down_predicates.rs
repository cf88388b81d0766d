//! Moves each filter as far down as it can go, so that the operators above see fewer rows.
//!
//! This merges adjacent filters, and takes the steps of `PushPredicateThroughNonJoin` and
//! `PushPredicateThroughJoin` in the same traversal. A filter so reaches the bottom in one pass.
//!
//! ```sql
//! SELECT * FROM (SELECT * FROM t WHERE a > 1) WHERE b > 2
//! ```

use super::push_predicate_through_join::push_through_join;
use super::push_predicate_through_non_join::push_through_non_join;
use crate::prelude::*;

pub(crate) struct PushDownPredicates;

impl Rule<Optimizer> for PushDownPredicates {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Filter | Pattern::Join, |node| {
            combine_filters(node).or_else(|| push_through_non_join(node)).or_else(|| push_through_join(node))
        }))
    }
}

/// The lower condition goes first, as it may be what keeps the upper one from failing.
fn combine_filters(node: &Plan) -> Option<Plan> {
    let PlanKind::Filter { condition: upper, child } = node.kind() else { return None };
    let PlanKind::Filter { condition: lower, child } = child.kind() else { return None };
    let (merged, staying): (Vec<Expr>, Vec<Expr>) =
        upper.conjuncts().into_iter().partition(Expr::is_deterministic);
    if !lower.is_deterministic() || merged.is_empty() {
        return None;
    }
    let mut seen: ExprSet = lower.conjuncts().into_iter().collect();
    let added = Expr::all_of(merged.into_iter().filter(|term| seen.insert(term.clone())));
    Some(child.filter(added.map_or_else(|| lower.clone(), |added| lower.and(&added))).filter_all(staying))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn adjacent_filters_merge() {
        after(PushDownPredicates, "SELECT * FROM (SELECT * FROM t WHERE a > 1) WHERE b > 2")
            .has("Filter ((a > 1) AND (b > 2)) t");
    }

    #[test]
    fn a_limit_stops_a_filter() {
        after(PushDownPredicates, "SELECT * FROM (SELECT * FROM t LIMIT 5) WHERE a IS NULL").is_unchanged();
    }
}
