//! Removes a cast that changes nothing, or that widens a number only for it to be widened again or tested
//! for NULL.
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
            let cast = match expr.kind() {
                ExprKind::Cast(cast) => cast,
                ExprKind::IsNotNull(operand) => return Some(before_widening(operand)?.test_not_null()),
                _ => return None,
            };
            if changes_nothing(cast.child.data_type(), &cast.to) {
                return Some(cast.child.clone());
            }
            let inner = before_widening(expr)?;
            let number = before_widening(inner)
                .filter(|number| keeps_every_number(number.data_type(), inner.data_type()))?;
            Some(ExprKind::Cast(Cast { child: number.clone(), ..cast.clone() }).into())
        }))
    }
}

/// The number that `expr` casts to a wider type. Such a cast never fails or gives NULL.
fn before_widening(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Cast(Cast { child, to, .. }) = expr.kind() else { return None };
    (child.data_type().is_numeric() && to.is_numeric() && Cast::is_lossless(child.data_type(), to))
        .then_some(child)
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
