//! Arithmetic on decimals: the type of each result, and its value.
//!
//! A result is computed exactly and rounded once. That can take 76 digits, but 256-bit numbers are slow, so each
//! operation tries 128 bits first.

use std::sync::Arc;

use arrow_buffer::i256;
use catalyst_types::{DataType, Decimal, DecimalType, Error, Result};

use super::ArithmeticOp::{self, *};
use super::arithmetic::{ANSI_HINT, ArithmeticMode};
use crate::kernel::{Binding, Kernel};

impl ArithmeticOp {
    /// Enough digits for any exact result, and for at least six fraction digits of a quotient. Where that is more
    /// than 38, the mode says which to give up.
    pub(super) fn decimal_type(self, a: DecimalType, b: DecimalType, mode: ArithmeticMode) -> DecimalType {
        let (whole, scale) = match self {
            Add | Subtract => (a.whole_digits().max(b.whole_digits()) + 1, a.scale.max(b.scale)),
            Multiply => (a.whole_digits() + b.whole_digits() + 1, a.scale + b.scale),
            Divide | IntegralDivide => (a.whole_digits() + b.scale, (a.scale + b.precision + 1).max(6)),
            Remainder => (a.whole_digits().min(b.whole_digits()), a.scale.max(b.scale)),
        };
        let (capped_whole, capped_scale) = (whole.min(38), scale.min(38));
        match (capped_whole + capped_scale).saturating_sub(38) {
            _ if !mode.keeps_scale => DecimalType::adjusted(whole + scale, scale),
            // No scale holds every quotient, so both sides of the point give up digits.
            excess @ 1.. if self == Divide => {
                DecimalType { precision: 38, scale: capped_scale - (excess / 2 + 1) }
            }
            _ => DecimalType::bounded(whole + scale, scale),
        }
    }

    pub(super) fn decimal_kernel(
        self,
        call: &Binding,
        left: DecimalType,
        right: DecimalType,
    ) -> Result<Arc<dyn Kernel>> {
        let (aligned, ansi) = (left.scale.max(right.scale), call.dialect.ansi);
        let [up_a, up_b] = [left, right].map(|operand| Shift::by(aligned - operand.scale));
        let &DataType::Decimal(result) = call.output else {
            return call.kernel::<(i128, i128), _>(move |(a, b)| {
                let divide = || {
                    let quotient = match up_a.narrow(a).zip(up_b.narrow(b)) {
                        Some((a, b)) => Some(a.wrapping_div(b)),
                        None => up_a.wide(a).wrapping_div(up_b.wide(b)).to_i128(),
                    };
                    // Outside ANSI mode, a quotient that is still a decimal wraps round.
                    match quotient.and_then(|quotient| DecimalType::bounded(38, 0).check(quotient)) {
                        Some(quotient) if !ansi || i64::try_from(quotient).is_ok() => {
                            Ok(Some(quotient as i64))
                        }
                        _ if ansi => Err(self.overflow(&DataType::Long)),
                        _ => Ok(None),
                    }
                };
                self.unless_zero(b == 0, ansi, divide).map(Option::flatten)
            });
        };
        // Below 38 digits, the result type has room for any sum or product, so neither rounds or overflows.
        let has_room = result.precision < DecimalType::MAX_PRECISION;
        let sign = if self == Subtract { -1 } else { 1 };
        let checked = Checked { op: self, call, result };
        match self {
            Add if has_room && left.scale == right.scale => {
                call.kernel::<(i128, i128), _>(|(a, b)| a.wrapping_add(b))
            }
            Subtract if has_room && left.scale == right.scale => {
                call.kernel::<(i128, i128), _>(|(a, b)| a.wrapping_sub(b))
            }
            Add | Subtract if has_room => {
                let (up_a, up_b) = (up_a.wide(1).as_i128(), up_b.wide(sign).as_i128());
                call.kernel::<(i128, i128), _>(move |(a, b)| {
                    a.wrapping_mul(up_a).wrapping_add(b.wrapping_mul(up_b))
                })
            }
            Multiply if has_room => call.kernel::<(i128, i128), _>(|(a, b)| a.wrapping_mul(b)),
            Add | Subtract => checked.rounded(
                aligned,
                move |a, b| up_a.narrow(a)?.checked_add(up_b.narrow(b.wrapping_mul(sign))?),
                move |a, b| up_a.wide(a).wrapping_add(up_b.wide(b.wrapping_mul(sign))),
            ),
            Multiply => checked.rounded(left.scale + right.scale, Decimal::product, |a, b| {
                i256::from_i128(a).wrapping_mul(i256::from_i128(b))
            }),
            Remainder => checked.rounded(
                aligned,
                move |a, b| up_a.narrow(a)?.checked_rem(up_b.narrow(b)?),
                move |a, b| up_a.wide(a).wrapping_rem(up_b.wide(b)),
            ),
            Divide | IntegralDivide => {
                let up = Shift::by(result.scale + right.scale - left.scale);
                checked.kernel(move |a, b| match up.narrow(a) {
                    Some(a) => result.check(Decimal::quotient(a, b)),
                    None => result.fit_quotient(i256::from_i128(a).checked_mul(up.wide)?, i256::from_i128(b)),
                })
            }
        }
    }
}

/// A power of ten, which moves the point.
#[derive(Clone, Copy)]
struct Shift {
    narrow: Option<i128>,
    wide: i256,
}

impl Shift {
    fn by(digits: u8) -> Shift {
        let wide = i256::from(10).wrapping_pow(digits.into());
        Shift { narrow: wide.to_i128(), wide }
    }

    #[inline]
    fn narrow(self, unscaled: i128) -> Option<i128> {
        if self.narrow == Some(1) { Some(unscaled) } else { Decimal::product(unscaled, self.narrow?) }
    }

    fn wide(self, unscaled: i128) -> i256 {
        i256::from_i128(unscaled).wrapping_mul(self.wide)
    }
}

/// An operation that can divide by zero, or have more digits than its type.
struct Checked<'a> {
    op: ArithmeticOp,
    call: &'a Binding<'a>,
    result: DecimalType,
}

impl Checked<'_> {
    /// Both closures give the exact result, at `exact_scale`. `narrow` gives `None` if 128 bits are too few.
    fn rounded(
        &self,
        exact_scale: u8,
        narrow: impl Fn(i128, i128) -> Option<i128> + Send + Sync + 'static,
        wide: impl Fn(i128, i128) -> i256 + Send + Sync + 'static,
    ) -> Result<Arc<dyn Kernel>> {
        let (result, down) = (self.result, Shift::by(exact_scale - self.result.scale));
        self.kernel(move |a, b| match narrow(a, b).zip(down.narrow) {
            Some((exact, 1)) => result.check(exact),
            Some((exact, unit)) => result.check(Decimal::quotient(exact, unit)),
            None => result.fit_quotient(wide(a, b), down.wide),
        })
    }

    /// `compute` gives `None` for a result that is too large. It is never given a divisor of zero.
    fn kernel(
        &self,
        compute: impl Fn(i128, i128) -> Option<i128> + Send + Sync + 'static,
    ) -> Result<Arc<dyn Kernel>> {
        let (op, result, ansi) = (self.op, self.result, self.call.dialect.ansi);
        let divides = matches!(op, Divide | Remainder);
        self.call.kernel::<(i128, i128), _>(
            #[inline(always)]
            move |(a, b)| {
                let fitted = op.unless_zero(
                    divides && b == 0,
                    ansi,
                    #[inline(always)]
                    || match compute(a, b) {
                        None if ansi => Err(too_large(op, result)),
                        fitted => Ok(fitted),
                    },
                );
                fitted.map(Option::flatten)
            },
        )
    }
}

#[cold]
fn too_large(op: ArithmeticOp, result: DecimalType) -> Error {
    let (symbol, result) = (op.symbol(), DataType::Decimal(result).sql());
    let message = format!("The result of {symbol} does not fit {result}. {ANSI_HINT}");
    Error::new("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", message)
}

#[cfg(test)]
mod tests {
    use catalyst_types::{Dialect, Switch, Value};

    use super::*;
    use crate::lit;

    fn result_in(dialect: Dialect, left: &str, op: ArithmeticOp, right: &str) -> String {
        let [left, right] = [left, right].map(|text| lit(Decimal::parse_exact(text).unwrap()));
        let expr = left.arithmetic(op, &right, dialect);
        match expr.eval(&[]) {
            Ok(Value::Decimal(value)) => format!("{value} {}", expr.data_type()),
            other => format!("{:?}", other.map_err(|error| error.condition())),
        }
    }

    const BIG: &str = "1234567890123456789.0123456789";

    #[test]
    fn results_have_room_or_are_rounded() {
        let result = |left, op, right| result_in(Dialect::default(), left, op, right);
        assert_eq!(result("9.5", Add, "0.75"), "10.25 decimal(4,2)");
        assert_eq!(result("9.5", Subtract, "10.75"), "-1.25 decimal(5,2)");
        assert_eq!(result("-2", Divide, "3"), "-0.666667 decimal(7,6)");
        assert_eq!(result("7.5", Remainder, "2"), "1.5 decimal(2,1)");
        assert_eq!(result("7.5", IntegralDivide, "0.02"), "Ok(Long(375))");
        assert_eq!(result(BIG, IntegralDivide, "0.1"), r#"Err("ARITHMETIC_OVERFLOW")"#);
        assert_eq!(
            result(BIG, Multiply, "1.0000000005"),
            "1234567890740740734.07407407340617284 decimal(38,17)"
        );
    }

    #[test]
    fn without_precision_loss_the_scale_is_kept_and_the_value_may_overflow() {
        let result =
            |left, op, right| result_in(Dialect::default().with(Switch::NoPrecisionLoss), left, op, right);
        assert_eq!(result(BIG, Multiply, "0.0000000005"), "617283945.06172839450617283945 decimal(38,20)");
        assert_eq!(
            result(BIG, Multiply, "1.0000000005"),
            r#"Err("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION")"#
        );
        assert_eq!(result(BIG, Divide, "1000000000.0"), "1234567890.1234567890123456789 decimal(38,19)");
    }
}
