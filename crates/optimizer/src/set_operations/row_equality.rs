//! The join that `EXCEPT` and `INTERSECT` have in common.

use crate::prelude::*;

/// The distinct rows of a semi or anti join on all columns. `<=>` makes NULLs equal, as set operations must.
pub(super) fn distinct_join(left: &Plan, right: &Plan, join_type: JoinType) -> Plan {
    let pairs = left.output().iter().zip(right.output());
    let same_row =
        pairs.map(|(left, right)| Expr::from(left).compare(ComparisonOp::NullSafeEqual, &right.into()));
    PlanKind::Distinct(left.join(right, join_type, Expr::all_of(same_row))).into()
}
