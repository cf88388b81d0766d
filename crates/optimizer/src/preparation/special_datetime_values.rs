//! Reads words such as `today` and `epoch`, where a constant string is cast to a date or a timestamp.
//!
//! The cast itself knows none of them, so a column that happens to hold `now` is bad data, not the present.
//!
//! ```sql
//! SELECT * FROM orders WHERE day = CAST('yesterday' AS DATE)
//! ```

use catalyst_types::time::special_datetime;

use crate::prelude::*;

pub(super) struct SpecialDatetimeValues {
    pub now: i64,
}

impl Rule<Optimizer> for SpecialDatetimeValues {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let special = |expr: &Expr| match expr.kind() {
            ExprKind::Cast(cast)
                if cast.to.is_datetime()
                    && *cast.child.data_type() == DataType::String
                    && cast.child.is_foldable() =>
            {
                let value =
                    special_datetime(cast.child.eval(&[]).ok()?.as_str()?, &cast.to, cast.zone, self.now)?;
                Some(Expr::literal(value, cast.to.clone(), cast.zone))
            }
            _ => None,
        };
        Ok(plan.transform_up_with_subqueries(Pattern::Cast, |node| {
            Some(node.map_expressions(|expr| expr.transform_up(Pattern::Cast, special)))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after_alone;

    #[test]
    fn only_a_constant_is_read_as_a_word() {
        let rule = || SpecialDatetimeValues { now: 0 };
        after_alone(rule(), "SELECT CAST(lower('EPOCH') AS DATE) AS d FROM t").has("[1970-01-01 AS d]");
        after_alone(rule(), "SELECT CAST(IF(a > 0, 'epoch', NULL) AS DATE) FROM t").is_unchanged();
    }
}
