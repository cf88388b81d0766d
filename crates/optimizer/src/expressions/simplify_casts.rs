//! Removes a cast that changes nothing, and the first of two casts that both only widen a number.
//!
//! ```sql
//! SELECT CAST(a AS INT) FROM t
//! ```

use catalyst_expressions::Cast;

use crate::prelude::*;

pub(crate) struct SimplifyCasts;

impl Rule<Optimizer> for SimplifyCasts {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::Cast, |expr| {
            let ExprKind::Cast(cast) = expr.kind() else { return None };
            if changes_nothing(cast.child.data_type(), &cast.to) {
                return Some(cast.child.clone());
            }
            let ExprKind::Cast(inner) = cast.child.kind() else { return None };
            (widens(inner.child.data_type(), &inner.to) && widens(&inner.to, &cast.to))
                .then(|| ExprKind::Cast(Cast { child: inner.child.clone(), ..cast.clone() }).into())
        }))
    }
}

/// Whether the types are the same, except perhaps that `to` allows NULL elements.
fn changes_nothing(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (DataType::Array(from), DataType::Array(to)) => {
            from.element == to.element && from.contains_null <= to.contains_null
        }
        (DataType::Map(from), DataType::Map(to)) => {
            (&from.key, &from.value) == (&to.key, &to.value)
                && from.value_contains_null <= to.value_contains_null
        }
        _ => from == to,
    }
}

/// Whether every number keeps its exact value. A cast to floating point may round.
fn widens(from: &DataType, to: &DataType) -> bool {
    from.is_numeric() && to.is_numeric() && (from == to || !to.is_floating()) && Cast::is_lossless(from, to)
}
