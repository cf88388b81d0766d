//! `+`, `-`, `*`, `/`, `DIV` and `%` on numbers and intervals.
//!
//! In ANSI mode, overflow and division by zero are errors. Otherwise integers wrap round, and the rest is NULL.

use std::sync::Arc;

use arrow_buffer::i256;
use catalyst_types::{DataType, Decimal, DecimalType, Error, Result};

use crate::kernel::{Binding, Kernel};
use crate::typing::{operands_differ, operands_wrong};
use crate::{with_float_type, with_integer_type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArithmeticOp {
    Add,
    Subtract,
    Multiply,
    /// `/`, which always keeps the fraction.
    Divide,
    /// `DIV`, which drops it.
    IntegralDivide,
    /// `%`, which has the sign of its left operand.
    Remainder,
}

use ArithmeticOp::*;

impl ArithmeticOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Add => "+",
            Subtract => "-",
            Multiply => "*",
            Divide => "/",
            IntegralDivide => "div",
            Remainder => "%",
        }
    }

    /// The type of the result. The operands must have the same type, except that two decimals may differ.
    pub fn result_type(self, left: &DataType, right: &DataType) -> Result<DataType> {
        match (self, left, right) {
            (IntegralDivide, DataType::Decimal(_), DataType::Decimal(_)) => Ok(DataType::Long),
            (_, DataType::Decimal(left), DataType::Decimal(right)) => {
                Ok(DataType::Decimal(self.decimal_type(*left, *right)))
            }
            _ if left != right => Err(operands_differ(left, right)),
            (Add | Subtract, ..) if left.is_numeric() || left.is_interval() => Ok(left.clone()),
            (Multiply | Remainder, ..) if left.is_numeric() => Ok(left.clone()),
            (Divide, DataType::Double, _) => Ok(DataType::Double),
            (Divide, ..) => Err(operands_wrong("DOUBLE or DECIMAL", left)),
            (IntegralDivide, ..) if *left == DataType::Long || left.is_interval() => Ok(DataType::Long),
            (IntegralDivide, ..) => Err(operands_wrong("BIGINT, DECIMAL or intervals", left)),
            _ => Err(operands_wrong("numeric", left)),
        }
    }

    /// Enough digits for any exact result, and for at least six fraction digits of a quotient.
    fn decimal_type(self, a: DecimalType, b: DecimalType) -> DecimalType {
        let (whole, scale) = match self {
            Add | Subtract => (a.whole_digits().max(b.whole_digits()) + 1, a.scale.max(b.scale)),
            Multiply => (a.whole_digits() + b.whole_digits() + 1, a.scale + b.scale),
            Divide | IntegralDivide => (a.whole_digits() + b.scale, (a.scale + b.precision + 1).max(6)),
            Remainder => (a.whole_digits().min(b.whole_digits()), a.scale.max(b.scale)),
        };
        DecimalType::adjusted(whole + scale, scale)
    }

    /// Whether plans treat the result as nullable even when the operands are not.
    pub(crate) fn can_give_null(self, operand: &DataType, ansi: bool) -> bool {
        matches!(self, Divide | IntegralDivide | Remainder)
            || (!ansi && matches!(operand, DataType::Decimal(_)))
    }

    /// The kernel for operands that pass [`result_type`](Self::result_type).
    pub fn kernel(self, call: &Binding) -> Result<Arc<dyn Kernel>> {
        let ansi = call.dialect.ansi;
        match (call.input(0), call.input(1)) {
            (DataType::Decimal(left), DataType::Decimal(right)) => self.decimal_kernel(call, *left, *right),
            (float, _) if float.is_floating() => with_float_type!(float, T => match self {
                Add => call.kernel::<(T, T), _>(|(a, b)| a + b),
                Subtract => call.kernel::<(T, T), _>(|(a, b)| a - b),
                Multiply => call.kernel::<(T, T), _>(|(a, b)| a * b),
                Remainder => call.kernel::<(T, T), _>(move |(a, b)| self.unless_zero(b == 0.0, ansi, || Ok(a % b))),
                _ => call.kernel::<(T, T), _>(move |(a, b)| self.unless_zero(b == 0.0, ansi, || Ok(a / b))),
            }),
            (integer, _) => {
                // Intervals never wrap round, whatever the mode.
                let overflow = Overflow {
                    op: self,
                    data_type: integer.clone(),
                    is_error: ansi || integer.is_interval(),
                };
                with_integer_type!(integer, T => match self {
                    Add => call.kernel::<(T, T), _>(move |(a, b)| overflow.check(a.overflowing_add(b))),
                    Subtract => call.kernel::<(T, T), _>(move |(a, b)| overflow.check(a.overflowing_sub(b))),
                    Multiply => call.kernel::<(T, T), _>(move |(a, b)| overflow.check(a.overflowing_mul(b))),
                    Remainder => call.kernel::<(T, T), _>(move |(a, b)| self.unless_zero(b == 0, ansi, || Ok(a.wrapping_rem(b)))),
                    _ => call.kernel::<(T, T), _>(move |(a, b)| {
                        self.unless_zero(b == 0, ansi, || overflow.check(widened(a).overflowing_div(widened(b))))
                    }),
                })
            }
        }
    }

    /// Divides, unless the divisor is zero.
    #[inline]
    fn unless_zero<T>(
        self,
        is_zero: bool,
        ansi: bool,
        divide: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        match (is_zero, ansi) {
            (false, _) => divide().map(Some),
            (true, false) => Ok(None),
            (true, true) if self == Remainder => {
                Err(Error::new("REMAINDER_BY_ZERO", format!("Remainder by zero. {ANSI_HINT}")))
            }
            (true, true) => Err(Error::new("DIVIDE_BY_ZERO", format!("Division by zero. {ANSI_HINT}"))),
        }
    }

    fn decimal_kernel(
        self,
        call: &Binding,
        left: DecimalType,
        right: DecimalType,
    ) -> Result<Arc<dyn Kernel>> {
        let (result, ansi) = (self.decimal_type(left, right), call.dialect.ansi);
        let aligned = left.scale.max(right.scale);
        let exact_scale = if self == Multiply { left.scale + right.scale } else { aligned };
        // Below 38 digits, the result type has room for any sum or product, so neither rounds or overflows.
        if result.precision < DecimalType::MAX_PRECISION && matches!(self, Add | Subtract | Multiply) {
            let [up_a, up_b] = [left, right].map(|operand| Decimal::power_of_ten(aligned - operand.scale));
            return match self {
                Add => call.kernel::<(i128, i128), _>(move |(a, b)| {
                    a.wrapping_mul(up_a).wrapping_add(b.wrapping_mul(up_b))
                }),
                Subtract => call.kernel::<(i128, i128), _>(move |(a, b)| {
                    a.wrapping_mul(up_a).wrapping_sub(b.wrapping_mul(up_b))
                }),
                _ => call.kernel::<(i128, i128), _>(|(a, b)| a.wrapping_mul(b)),
            };
        }
        let power = |exponent: u8| i256::from(10).wrapping_pow(exponent.into());
        let (up_a, up_b) = (power(aligned - left.scale), power(aligned - right.scale));
        let align = move |a: i128, b: i128| {
            (i256::from_i128(a).wrapping_mul(up_a), i256::from_i128(b).wrapping_mul(up_b))
        };
        if self == IntegralDivide {
            let overflow = Overflow { op: self, data_type: DataType::Long, is_error: ansi };
            return call.kernel::<(i128, i128), _>(move |(a, b)| {
                self.unless_zero(b == 0, ansi, || {
                    let quotient = align(a, b).0.wrapping_div(align(a, b).1);
                    let low_bits = quotient.as_i128() as i64;
                    overflow.check((low_bits, i256::from(low_bits) != quotient))
                })
            });
        }
        let down = power(exact_scale.saturating_sub(result.scale));
        let up = power((result.scale + right.scale).saturating_sub(left.scale));
        let exact = move |a: i128, b: i128| match (self, align(a, b)) {
            (Add, (a, b)) => result.fit_quotient(a + b, down),
            (Subtract, (a, b)) => result.fit_quotient(a - b, down),
            (Remainder, (a, b)) => result.fit_quotient(a % b, down),
            (Multiply, _) => match a.checked_mul(b) {
                Some(product) if exact_scale == result.scale => result.check(product),
                _ => result.fit_quotient(i256::from_i128(a).wrapping_mul(i256::from_i128(b)), down),
            },
            _ => result.fit_quotient(i256::from_i128(a).checked_mul(up)?, i256::from_i128(b)),
        };
        call.kernel::<(i128, i128), _>(move |(a, b)| {
            let fitted =
                self.unless_zero(b == 0 && matches!(self, Divide | Remainder), ansi, || match exact(a, b) {
                    None if ansi => {
                        let message = format!(
                            "The result of {} does not fit {}. {ANSI_HINT}",
                            self.symbol(),
                            DataType::Decimal(result).sql()
                        );
                        Err(Error::new("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", message))
                    }
                    fitted => Ok(fitted),
                });
            fitted.map(Option::flatten)
        })
    }
}

const ANSI_HINT: &str = "To get NULL instead, set spark.sql.ansi.enabled to false.";

fn widened(value: impl Into<i64>) -> i64 {
    value.into()
}

/// What to do about an integer result that wrapped round.
struct Overflow {
    op: ArithmeticOp,
    data_type: DataType,
    is_error: bool,
}

impl Overflow {
    #[inline]
    fn check<T>(&self, (wrapped, overflowed): (T, bool)) -> Result<T> {
        if overflowed && self.is_error { Err(self.error()) } else { Ok(wrapped) }
    }

    #[cold]
    fn error(&self) -> Error {
        let condition = match &self.data_type {
            DataType::Byte | DataType::Short => "BINARY_ARITHMETIC_OVERFLOW",
            interval if interval.is_interval() => "INTERVAL_ARITHMETIC_OVERFLOW",
            _ => "ARITHMETIC_OVERFLOW",
        };
        Error::new(
            condition,
            format!("The result of {} does not fit {}.", self.op.symbol(), self.data_type.sql()),
        )
    }
}

#[cfg(test)]
mod tests {
    use catalyst_types::Value;

    use super::*;
    use crate::{Expr, lit};

    fn decimal(text: &str) -> Expr {
        lit(Decimal::parse_exact(text).unwrap())
    }

    #[test]
    fn ansi_mode_turns_wrapping_and_nulls_into_errors() {
        let both = |left: Expr, op, right: Expr| {
            [false, true]
                .map(|ansi| left.arithmetic(op, &right, ansi).eval(&[]).map_err(|error| error.condition()))
        };
        assert_eq!(both(lit(i32::MAX), Add, lit(1)), [Ok(i32::MIN.into()), Err("ARITHMETIC_OVERFLOW")]);
        assert_eq!(
            both(lit(i64::MIN), IntegralDivide, lit(-1i64)),
            [Ok(i64::MIN.into()), Err("ARITHMETIC_OVERFLOW")]
        );
        assert_eq!(both(lit(1.0), Divide, lit(0.0)), [Ok(Value::Null), Err("DIVIDE_BY_ZERO")]);
        assert_eq!(both(lit(i32::MIN), Remainder, lit(-1)), [Ok(0.into()), Ok(0.into())]);
    }

    #[test]
    fn decimal_results_have_room_or_are_rounded() {
        let result = |left, op, right| {
            let expr = decimal(left).arithmetic(op, &decimal(right), true);
            let Ok(Value::Decimal(value)) = expr.eval(&[]) else { panic!("{expr} has no value") };
            format!("{value} {}", expr.data_type())
        };
        assert_eq!(result("9.5", Add, "0.75"), "10.25 decimal(4,2)");
        assert_eq!(result("-2", Divide, "3"), "-0.666667 decimal(7,6)");
        assert_eq!(result("7.5", Remainder, "2"), "1.5 decimal(2,1)");
        let big = "1234567890123456789.0123456789";
        assert_eq!(
            result(big, Multiply, "1.0000000005"),
            "1234567890740740734.07407407340617284 decimal(38,17)"
        );
    }
}
