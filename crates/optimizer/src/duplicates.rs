//! Where duplicate rows cannot occur, and where they make no difference.

use catalyst_expressions::AggregateCall;
use catalyst_functions::{FIRST, LAST, MAX, MIN};

use crate::aggregates::{aggregate_calls, with_call};
use crate::prelude::*;

/// Whether an aggregate function gives the same answer however often a value is repeated.
pub(crate) fn ignores_repeats(call: &AggregateCall) -> bool {
    [&MIN, &MAX, &FIRST, &LAST].into_iter().any(|function| call.function.is(function))
        || matches!(call.function.name, "bit_and" | "bit_or" | "collect_set")
}

/// Whether a select list gives the same answers however often a row of its input is repeated.
pub(crate) fn ignores_repeated_rows(list: &[Expr]) -> bool {
    aggregate_calls(list).all(|call| call.distinct || ignores_repeats(call))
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
                Some(with_call(expr, AggregateCall { distinct: false, ..call.clone() }))
            }
            _ => None,
        })
    })
}
