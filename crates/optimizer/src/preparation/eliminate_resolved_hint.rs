//! Moves each join hint from the relation that it names to the nearest join above.
//!
//! As an operator, a hint would stand in the way of every other rule. One with no join to go to is dropped.
//!
//! ```sql
//! SELECT /*+ BROADCAST(u) */ * FROM t JOIN u ON a = x
//! ```

use catalyst_logical::{JoinHint, JoinStrategyHint};

use crate::prelude::*;

pub(crate) struct EliminateResolvedHint;

impl Rule<Optimizer> for EliminateResolvedHint {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let hinted = plan.transform_up_with_subqueries(Pattern::Hint, |node| {
            let PlanKind::Join { left, right, join_type, condition, .. } = node.kind() else { return None };
            let hint = JoinHint { left: hint_on(left), right: hint_on(right) };
            if hint == JoinHint::default() {
                return None;
            }
            let (left, right, condition) = (left.clone(), right.clone(), condition.clone());
            Some(node.replaced_by(PlanKind::Join { left, right, join_type: *join_type, condition, hint }))
        });
        Ok(hinted.transform_up_with_subqueries(Pattern::Hint, |node| match node.kind() {
            PlanKind::ResolvedHint { child, .. } => Some(child.clone()),
            _ => None,
        }))
    }
}

/// The outermost hint on one input of a join. It shows through operators that add no column.
fn hint_on(mut input: &Plan) -> Option<JoinStrategyHint> {
    loop {
        input = match (input.kind(), &input.children()[..]) {
            (PlanKind::ResolvedHint { strategy, .. }, _) => return Some(*strategy),
            (PlanKind::Except { left, .. } | PlanKind::Intersect { left, .. }, _) => left,
            (_, [child]) if input.output_set().is_subset(child.output_set()) => child,
            _ => return None,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_join_takes_the_hint() {
        after(EliminateResolvedHint, "SELECT /*+ BROADCAST(u) */ * FROM t JOIN u ON a = x")
            .has("rightHint=(strategy=broadcast) SubqueryAlias");
    }

    #[test]
    fn a_plain_join_has_none() {
        after(EliminateResolvedHint, "SELECT * FROM t JOIN u ON a = x").is_unchanged();
    }
}
