//! Reading `LIMIT` and `OFFSET` out of a plan.

use crate::prelude::*;

/// The count and the input of a whole `LIMIT`: a global limit over a local one with the same count.
pub(crate) fn as_limit(plan: &Plan) -> Option<(&Expr, &Plan)> {
    let PlanKind::GlobalLimit { limit, child } = plan.kind() else { return None };
    as_local_limit(child).filter(|(local, _)| *local == limit)
}

/// The count and the input of a limit on each partition.
pub(crate) fn as_local_limit(plan: &Plan) -> Option<(&Expr, &Plan)> {
    if let PlanKind::LocalLimit { limit, child } = plan.kind() { Some((limit, child)) } else { None }
}

/// The value of a limit or an offset, which the analyzer has checked to be a constant.
pub(crate) fn row_count(count: &Expr) -> Option<u64> {
    count.eval(&[]).ok()?.as_integer()?.try_into().ok()
}

/// The sum of two limits or offsets, unless it is too large to be one.
pub(crate) fn total_count(first: &Expr, second: &Expr) -> Option<Expr> {
    i32::try_from(row_count(first)? + row_count(second)?).ok().map(lit)
}
