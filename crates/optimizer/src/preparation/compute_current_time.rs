//! Puts one instant in place of every call that reads the clock.
//!
//! If each call read the clock when it ran, two calls in one query would differ, and so would one call from row to
//! row. As a constant, the present can also be folded, and pushed down to skip files.
//!
//! ```sql
//! SELECT * FROM clicks WHERE seen > now() - INTERVAL 1 HOUR
//! ```

use catalyst_functions::reads_clock;
use catalyst_types::settings::SESSION_TIME_ZONE;
use catalyst_types::time::special_datetime;

use crate::prelude::*;

pub(super) struct ComputeCurrentTime {
    pub now: i64,
}

impl Rule<Optimizer> for ComputeCurrentTime {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        // The calls have no vector kernels, and few others lack one, so most plans are skipped whole.
        let present = |call: &Expr| match call.kind() {
            // `current_timezone()` spells the zone as it was set, so `PST` is not `America/Los_Angeles`.
            _ if reads_clock(call) && *call.data_type() == DataType::String => {
                Some(lit(optimizer.conf.text(SESSION_TIME_ZONE.key)))
            }
            ExprKind::Call { dialect, .. } if reads_clock(call) => {
                let value = special_datetime("now", call.data_type(), dialect.zone, self.now)?;
                Some(Expr::literal(value, call.data_type().clone(), dialect.zone))
            }
            _ => None,
        };
        Ok(plan.transform_up_with_subqueries(Pattern::CodegenFallback, |node| {
            Some(node.map_expressions(|expr| expr.transform_up(Pattern::CodegenFallback, present)))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::analyzed;

    #[test]
    fn a_subquery_sees_the_same_instant() {
        let sql = "SELECT localtimestamp() AS a, (SELECT max(localtimestamp()) FROM u) AS b FROM t";
        let optimizer = Optimizer::new(&Default::default());
        let plan = ComputeCurrentTime { now: 43_200_000_001 }.apply(&analyzed(sql), &optimizer).unwrap();
        let parts = plan.nodes_with_subqueries().flat_map(Plan::expressions).flat_map(Expr::nodes);
        let present = Value::TimestampNtz(optimizer.dialect.zone.to_local(43_200_000_001));
        assert_eq!(parts.filter_map(Expr::as_literal).collect::<Vec<_>>(), [&present; 2]);
    }
}
