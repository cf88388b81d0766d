//! Sums and averages narrow decimals as plain integers, and puts the decimal point back at the end.
//!
//! A sum has ten more digits than its input, and an average four. The rule applies while those fit a `BIGINT`
//! and a `DOUBLE`.
//!
//! ```sql
//! SELECT sum(CAST(a AS DECIMAL(7, 2))) FROM t
//! ```

use catalyst_expressions::{AggregateCall, ArithmeticOp, WindowCall};
use catalyst_functions::{AVG, SUM, TRY_AVG, TRY_SUM, TRY_SUM_OF_DIGITS, UNSCALED_VALUE, make_decimal};
use catalyst_types::Dialect;

use super::with_call;
use crate::prelude::*;

/// How many decimal digits a `DOUBLE` holds exactly.
const DOUBLE_DIGITS: u8 = 15;

pub(crate) struct DecimalAggregates;

impl Rule<Optimizer> for DecimalAggregates {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_up(Pattern::AggregateCall | Pattern::WindowCall, |expr| {
            let (ExprKind::Aggregate(call) | ExprKind::Window(WindowCall { call, .. })) = expr.kind() else {
                return None;
            };
            let [argument] = &call.args[..] else { return None };
            let (DataType::Decimal(input), DataType::Decimal(result)) =
                (argument.data_type(), expr.data_type())
            else {
                return None;
            };
            let unscaled = |function| {
                let args = vec![UNSCALED_VALUE.call(vec![argument.clone()], call.dialect)];
                with_call(expr, AggregateCall { function, args, ..call.clone() })
            };
            if call.function.is(&SUM) && result.fits_long() {
                Some(make_decimal(unscaled(call.function), *result, call.dialect))
            } else if call.function.is(&TRY_SUM) && result.fits_long() {
                Some(make_decimal(
                    unscaled(&TRY_SUM_OF_DIGITS),
                    *result,
                    Dialect { ansi: false, ..call.dialect },
                ))
            } else if [&AVG, &TRY_AVG].contains(&call.function) && result.precision <= DOUBLE_DIGITS {
                let unit = lit(10f64.powi(input.scale.into()));
                let average = unscaled(if call.function.is(&AVG) { call.function } else { &AVG }).arithmetic(
                    ArithmeticOp::Divide,
                    &unit,
                    call.dialect.ansi,
                );
                Some(average.cast(expr.data_type().clone(), call.dialect))
            } else {
                None
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_narrow_decimal_is_summed_as_integers() {
        after(DecimalAggregates, "SELECT sum(CAST(a AS DECIMAL(7, 2))) FROM t")
            .has("MakeDecimal(sum(UnscaledValue(");
    }

    #[test]
    fn a_wide_one_could_overflow_them() {
        after(DecimalAggregates, "SELECT sum(CAST(a AS DECIMAL(12, 2))) FROM t").is_unchanged();
    }
}
