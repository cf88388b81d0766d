//! Where duplicate rows cannot occur, and where they make no difference.

use catalyst_expressions::AggregateCall;
use catalyst_functions::{FIRST, LAST, MAX, MIN};

use crate::prelude::*;

/// One of the two inputs of a join.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Left,
    Right,
}

/// Whether each row of a join is a different row of one input, because the other's keys are unique.
pub(crate) fn keeps_rows_once(join: &Plan, side: Side) -> bool {
    let PlanKind::Join { left, right, join_type, .. } = join.kind() else { return false };
    let Some(keys) = join.join_keys() else { return false };
    match (side, join_type) {
        (Side::Left, JoinType::Inner | JoinType::LeftOuter) => right.is_unique_on(&keys.right),
        (Side::Right, JoinType::Inner | JoinType::RightOuter) => left.is_unique_on(&keys.left),
        _ => false,
    }
}

pub(crate) fn has_at_most_one_row(plan: &Plan) -> bool {
    plan.max_rows().is_some_and(|rows| rows <= 1)
}

/// Whether an aggregate function gives the same answer however often a value is repeated.
pub(crate) fn ignores_repeats(call: &AggregateCall) -> bool {
    [&MIN, &MAX, &FIRST, &LAST].into_iter().any(|function| call.function.is(function))
        || matches!(call.function.name, "bit_and" | "bit_or" | "collect_set")
}

/// The calls of aggregate functions in a select list.
pub(crate) fn aggregate_calls(list: &[Expr]) -> impl Iterator<Item = &AggregateCall> {
    let parts = list.iter().filter(|item| item.contains(Pattern::AggregateCall)).flat_map(Expr::nodes);
    parts.filter_map(|part| if let ExprKind::Aggregate(call) = part.kind() { Some(call) } else { None })
}

/// The select list and the input of an aggregate that only removes duplicates: it gives keys and constants.
pub(crate) fn as_group_only(plan: &Plan) -> Option<(&[Expr], &Plan)> {
    let PlanKind::Aggregate { grouping, list, child } = plan.kind() else { return None };
    let keys: ExprSet = grouping.iter().cloned().collect();
    let is_plain = |value: &Expr| value.is_foldable() || keys.contains(value);
    (!keys.is_empty() && list.iter().map(Expr::without_alias).all(is_plain)).then_some((list, child))
}

/// Takes `DISTINCT` off the aggregate calls of one operator for which it is `needless`.
pub(crate) fn drop_distinct(plan: &Plan, needless: impl Fn(&AggregateCall) -> bool) -> Plan {
    plan.map_expressions(|item| {
        item.transform_down(Pattern::AggregateCall, |expr| match expr.kind() {
            ExprKind::Aggregate(call) if call.distinct && needless(call) => {
                Some(ExprKind::Aggregate(AggregateCall { distinct: false, ..call.clone() }).into())
            }
            _ => None,
        })
    })
}
