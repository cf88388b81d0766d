//! Turns `+` and `-` on dates, timestamps and intervals into the functions that do them.
//!
//! ```sql
//! SELECT DATE '2024-02-28' + 1
//! ```

use catalyst_expressions::ExprKind;
use catalyst_functions::datetime_arithmetic;
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule};
use catalyst_types::Result;

use crate::Analyzer;
use crate::traverse::resolve_expressions;

pub(crate) struct ResolveBinaryArithmetic;

impl Rule<Analyzer> for ResolveBinaryArithmetic {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::Arithmetic, |expr| {
            Ok(match expr.kind() {
                ExprKind::Arithmetic { op, left, right, .. }
                    if !expr.is_resolved() && left.is_resolved() && right.is_resolved() =>
                {
                    datetime_arithmetic(*op, left, right, analyzer.dialect).map(|call| call.at(expr.span()))
                }
                _ => None,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_arithmetic_on_dates_becomes_a_function() {
        assert_eq!(
            operators("SELECT DATE '2024-02-28' + 1 AS a, 1 + 1 AS b")[0],
            "Project [date_add(2024-02-28, 1) AS a, (1 + 1) AS b]"
        );
    }
}
