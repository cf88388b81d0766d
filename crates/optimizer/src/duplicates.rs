//! Where duplicate rows cannot occur, and where they make no difference.

use catalyst_expressions::AggregateCall;
use catalyst_functions::{FIRST, LAST, MAX, MIN};
use catalyst_logical::EquiJoinKeys;
use catalyst_types::TimeZone;

use crate::prelude::*;

/// Whether no two rows of `plan` agree on all of `exprs`.
pub(crate) fn is_unique_on(plan: &Plan, exprs: &[Expr]) -> bool {
    let columns: AttributeSet = exprs.iter().filter_map(Expr::as_attribute).collect();
    with_stack(|| match plan.kind() {
        PlanKind::Distinct(_)
        | PlanKind::Except { all: false, .. }
        | PlanKind::Intersect { all: false, .. } => plan.output_set().is_subset(&columns),
        PlanKind::Project { list, child } => is_unique_on(child, &values_of(list, &columns)),
        PlanKind::Aggregate { grouping, list, child } => {
            let values = values_of(list, &columns);
            let known: ExprSet = values.iter().cloned().collect();
            grouping.iter().all(|key| known.contains(key)) || is_unique_on(child, &values)
        }
        PlanKind::GlobalLimit { child, .. } | PlanKind::Offset { child, .. } => {
            (has_at_most_one_row(plan) && !columns.is_disjoint(plan.output_set()))
                || is_unique_on(child, exprs)
        }
        PlanKind::Filter { child, .. }
        | PlanKind::LocalLimit { child, .. }
        | PlanKind::Sort { child, .. } => is_unique_on(child, exprs),
        PlanKind::Join { left, join_type, .. } if join_type.is_semi_or_anti() => is_unique_on(left, exprs),
        PlanKind::Join { left, right, .. } => {
            (keeps_rows_once(plan, Side::Left) && is_unique_on(left, exprs))
                || (keeps_rows_once(plan, Side::Right) && is_unique_on(right, exprs))
        }
        _ => false,
    })
}

/// The expressions that a select list gives as `columns`.
fn values_of(list: &[Expr], columns: &AttributeSet) -> Vec<Expr> {
    crate::columns::only_those_in(list, columns).iter().map(|item| item.without_alias().clone()).collect()
}

/// One of the two inputs of a join.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Left,
    Right,
}

/// Whether each row of a join is a different row of one input, because the other's keys are unique.
pub(crate) fn keeps_rows_once(join: &Plan, side: Side) -> bool {
    let PlanKind::Join { left, right, join_type, condition, .. } = join.kind() else { return false };
    let keys = EquiJoinKeys::extract(left, right, condition.as_ref(), TimeZone::UTC);
    match (side, join_type) {
        _ if keys.left.is_empty() => false,
        (Side::Left, JoinType::Inner | JoinType::LeftOuter) => is_unique_on(right, &keys.right),
        (Side::Right, JoinType::Inner | JoinType::RightOuter) => is_unique_on(left, &keys.left),
        _ => false,
    }
}

pub(crate) fn has_at_most_one_row(plan: &Plan) -> bool {
    plan.max_rows().is_some_and(|rows| rows <= 1)
}

/// Whether an aggregate function gives the same answer however often a value is repeated.
pub(crate) fn ignores_repeats(call: &AggregateCall) -> bool {
    [&MIN, &MAX, &FIRST, &LAST].into_iter().any(|function| call.function.is(function))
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
