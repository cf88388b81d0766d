//! Moves the conditions that read only one side of a join into that side.
//!
//! A `WHERE` condition can enter a side unless the join pads that side with NULLs, which the condition has yet
//! to see. An `ON` condition can enter a side unless the join keeps that side's unmatched rows. For an inner
//! join the two are the same, so what is left of `WHERE` joins `ON`.
//!
//! ```sql
//! SELECT * FROM t, u WHERE a = x AND b > 5
//! ```

use crate::joins::{can_join_on, rejoin};
use crate::prelude::*;

pub(crate) struct PushPredicateThroughJoin;

impl Rule<Optimizer> for PushPredicateThroughJoin {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Join, push_through_join))
    }
}

pub(super) fn push_through_join(node: &Plan) -> Option<Plan> {
    match node.kind() {
        PlanKind::Filter { condition, child } => push_where(condition, child),
        _ => push_on(node),
    }
}

fn push_where(filter: &Expr, join: &Plan) -> Option<Plan> {
    let PlanKind::Join { left, right, join_type, condition, .. } = join.kind() else { return None };
    if *join_type == JoinType::FullOuter {
        return None;
    }
    let (left, right, mut rest) = distribute(
        filter,
        [left, right],
        [!join_type.pads_left(), join_type.is_inner() || join_type.pads_left()],
    );
    let joining = rest.extract_if(.., |term| join_type.is_inner() && can_join_on(term));
    let condition = Expr::all_of(joining.chain(condition.clone()));
    Some(rejoin(join, &left, &right, condition).filter_all(rest))
}

fn push_on(join: &Plan) -> Option<Plan> {
    let PlanKind::Join { left, right, join_type, condition: Some(condition), .. } = join.kind() else {
        return None;
    };
    if matches!(join_type, JoinType::FullOuter | JoinType::LeftSingle) {
        return None;
    }
    let (left, right, rest) = distribute(condition, [left, right], join_type.drops_unmatched());
    let rewritten = rejoin(join, &left, &right, Expr::all_of(rest));
    (rewritten != *join).then_some(rewritten)
}

/// Filters each `open` side by the terms that read it alone. Returns both sides and the other terms.
fn distribute(condition: &Expr, sides: [&Plan; 2], open: [bool; 2]) -> (Plan, Plan, Vec<Expr>) {
    let (mut terms, nondeterministic): (Vec<Expr>, Vec<Expr>) =
        condition.conjuncts().into_iter().partition(Expr::is_deterministic);
    let mut staying = Vec::new();
    let [left, right] = [0, 1].map(|side| {
        let own = terms.extract_if(.., |term| term.reads_only(sides[side].output_set()));
        if open[side] {
            return sides[side].filter_all(own);
        }
        staying.extend(own);
        sides[side].clone()
    });
    (left, right, [staying, terms, nondeterministic].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after_alone;

    #[test]
    fn where_is_split_between_a_side_and_the_join() {
        after_alone(PushPredicateThroughJoin, "SELECT * FROM t, u WHERE a = x AND b > 5")
            .has("Join Inner, (a = x) Filter (b > 5) t u");
    }

    #[test]
    fn the_padded_side_is_closed_to_where() {
        after_alone(PushPredicateThroughJoin, "SELECT * FROM t LEFT JOIN u ON a = x WHERE x IS NULL")
            .is_unchanged();
    }
}
