//! Moves each join hint from the relation that it names to the nearest join above.
//!
//! As an operator, a hint would stand in the way of every other rule. A subquery keeps its hint for the join that
//! it will become. One with no join to go to is dropped.
//!
//! ```sql
//! SELECT /*+ BROADCAST(u) */ * FROM t JOIN u ON a = x
//! ```

use catalyst_expressions::Subquery;
use catalyst_logical::{JoinHint, JoinStrategyHint};

use crate::prelude::*;

pub(crate) struct EliminateResolvedHint;

impl Rule<Optimizer> for EliminateResolvedHint {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let hinted = plan.transform_up_with_subqueries(Pattern::Hint, |node| {
            let node = &node.map_expressions(|expr| expr.transform_up(Pattern::Subquery, with_its_hint));
            let PlanKind::Join { left, right, join_type, condition, .. } = node.kind() else {
                return Some(node.clone());
            };
            let hint = JoinHint { left: hint_on(left), right: hint_on(right) };
            if hint == JoinHint::default() {
                return Some(node.clone());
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

fn with_its_hint(expr: &Expr) -> Option<Expr> {
    let subquery = expr.as_subquery()?;
    Some(Subquery { hint: Some(hint_on(Plan::of(subquery))?), ..subquery.clone() }.into())
}

/// The outermost hint on one input of a join. It shows through operators with one input.
fn hint_on(mut input: &Plan) -> Option<JoinStrategyHint> {
    loop {
        input = match (input.kind(), &input.children()[..]) {
            (PlanKind::ResolvedHint { strategy, .. }, _) => return Some(*strategy),
            (PlanKind::Except { left, .. } | PlanKind::Intersect { left, .. }, _) => left,
            (_, [child]) => child,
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

    #[test]
    fn the_join_of_a_subquery_takes_its_hint() {
        let query = "SELECT * FROM t WHERE EXISTS (SELECT /*+ MERGE(u) */ 1 FROM u WHERE x = a)";
        crate::testing::optimized(query, &Default::default())
            .has("Join LeftSemi, (x = a), rightHint=(strategy=merge)");
    }
}
