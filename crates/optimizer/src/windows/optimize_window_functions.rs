//! Restates `first` as `nth_value`, which looks at one row, where the frame starts at the start of the partition.
//!
//! ```sql
//! SELECT first(b) OVER (ORDER BY b DESC ROWS UNBOUNDED PRECEDING) FROM t
//! ```

use catalyst_expressions::{AggregateCall, FrameBound, WindowCall};
use catalyst_functions::{FIRST, lookup};

use crate::aggregates::with_call;
use crate::prelude::*;

pub(crate) struct OptimizeWindowFunctions;

impl Rule<Optimizer> for OptimizeWindowFunctions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::WindowCall, |expr| {
            let ExprKind::Window(WindowCall { call, spec }) = expr.kind() else { return None };
            let frame = spec.frame.as_ref()?;
            let from_start = frame.counts_rows
                && frame.lower == FrameBound::UnboundedPreceding
                && matches!(frame.upper, FrameBound::CurrentRow | FrameBound::UnboundedFollowing);
            if !call.function.is(&FIRST) || call.filter.is_some() || spec.order.is_empty() || !from_start {
                return None;
            }
            let ignores_nulls = call.args.get(1).cloned().unwrap_or_else(|| lit(false));
            let args = vec![call.args[0].clone(), lit(1), ignores_nulls];
            Some(with_call(expr, AggregateCall { function: lookup("nth_value")?, args, ..call.clone() }))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn first_is_the_value_at_one() {
        after(OptimizeWindowFunctions, "SELECT first(b) OVER (ORDER BY a ROWS UNBOUNDED PRECEDING) FROM t")
            .has("nth_value(b, 1, false)");
    }

    #[test]
    fn a_sliding_frame_stays() {
        after(OptimizeWindowFunctions, "SELECT first(b) OVER (ORDER BY a ROWS 1 PRECEDING) FROM t")
            .is_unchanged();
    }
}
