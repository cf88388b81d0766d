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
            (keeps_every_number(inner.child.data_type(), &inner.to)
                && cast.to.is_numeric()
                && Cast::is_lossless(&inner.to, &cast.to))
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

/// Whether every number keeps its exact value. A float has too few digits for some of the casts that widen to it.
pub(super) fn keeps_every_number(from: &DataType, to: &DataType) -> bool {
    use DataType::*;
    let rounds = matches!((from, to), (Int | Long, Float) | (Long, Double));
    from.is_numeric() && to.is_numeric() && Cast::is_lossless(from, to) && !rounds
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_cast_to_the_same_type_goes() {
        after(SimplifyCasts, "SELECT CAST(a AS INT) FROM t").has("Project [a AS a]");
    }

    #[test]
    fn a_cast_that_rounds_stays() {
        after(SimplifyCasts, "SELECT CAST(CAST(a AS FLOAT) AS DOUBLE) FROM t").is_unchanged();
    }
}
