//! The part of `UnwrapCastInBinaryComparison` for the date of a timestamp: a day is a range of timestamps.

use catalyst_expressions::Cast;
use catalyst_expressions::ComparisonOp::*;

use super::logic::folded;
use crate::prelude::*;

/// `CAST(timestamp AS DATE) op day`, as comparisons of the timestamp with midnights.
pub(super) fn unwrap_date_of_timestamp(
    wrapped: &Expr,
    op: ComparisonOp,
    day: &Expr,
    optimizer: &Optimizer,
) -> Option<Expr> {
    let (ExprKind::Cast(cast), Value::Date(day)) = (wrapped.kind(), day.as_literal()?) else { return None };
    let timestamp = &cast.child;
    if !matches!(timestamp.data_type(), DataType::Timestamp | DataType::TimestampNtz)
        || !timestamp.is_deterministic()
    {
        return None;
    }
    let midnight = |day: i32| {
        let cast = Cast { child: lit(Value::Date(day)), to: timestamp.data_type().clone(), ..cast.clone() };
        folded(&ExprKind::Cast(cast).into(), optimizer).ok()
    };
    let (start, end) = (midnight(*day)?, midnight(day.checked_add(1)?)?);
    match op {
        Less | GreaterOrEqual => Some(timestamp.compare(op, &start)),
        LessOrEqual => Some(timestamp.compare(Less, &end)),
        Greater => Some(timestamp.compare(GreaterOrEqual, &end)),
        NullSafeEqual if timestamp.is_nullable() => None,
        Equal | NullSafeEqual => {
            Some(timestamp.compare(GreaterOrEqual, &start).and(&timestamp.compare(Less, &end)))
        }
    }
}
