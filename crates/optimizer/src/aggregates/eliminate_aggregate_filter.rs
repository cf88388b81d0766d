//! Removes a constant `FILTER` from an aggregate call, which then sees either every row or none.
//!
//! ```sql
//! SELECT sum(a) FILTER (WHERE 1 = 1) FROM t
//! ```

use catalyst_expressions::AggregateCall;
use catalyst_functions::{AVG, COUNT, FIRST, LAST, MAX, MIN, SUM};

use crate::prelude::*;

pub(crate) struct EliminateAggregateFilter;

impl Rule<Optimizer> for EliminateAggregateFilter {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::AggregateCall, |expr| {
            let ExprKind::Aggregate(call) = expr.kind() else { return None };
            let null_if_no_rows =
                [&SUM, &AVG, &MIN, &MAX, &FIRST, &LAST].into_iter().any(|known| call.function.is(known));
            match call.filter.as_ref()?.as_literal()? {
                Value::Boolean(true) => {
                    Some(ExprKind::Aggregate(AggregateCall { filter: None, ..call.clone() }).into())
                }
                Value::Boolean(false) if call.function.is(&COUNT) => Some(lit(0i64)),
                Value::Boolean(false) if null_if_no_rows => Some(Expr::null(expr.data_type().clone())),
                _ => None,
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_true_filter_goes() {
        after(EliminateAggregateFilter, "SELECT sum(a) FILTER (WHERE 1 = 1) FROM t").has("[sum(a) AS");
    }

    #[test]
    fn a_real_filter_stays() {
        after(EliminateAggregateFilter, "SELECT sum(a) FILTER (WHERE b = 1) FROM t").is_unchanged();
    }
}
