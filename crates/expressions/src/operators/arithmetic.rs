//! `+`, `-`, `*`, `/`, `DIV` and `%` on numbers and intervals.
//!
//! In ANSI mode, overflow and division by zero are errors. Otherwise integers wrap round, and the rest is NULL.

use std::sync::Arc;

use catalyst_types::time::CalendarInterval;
use catalyst_types::{DataType, Dialect, Error, Result, Switch, Value};

use crate::kernel::{Binding, Kernel};
use crate::typing::{operands_differ, operands_wrong};
use crate::{with_float_type, with_integer_type};

/// An operator on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArithmeticOp {
    /// `+`.
    Add,
    /// `-`.
    Subtract,
    /// `*`.
    Multiply,
    /// `/`, which always keeps the fraction.
    Divide,
    /// `DIV`, which drops it.
    IntegralDivide,
    /// `%`, which has the sign of its left operand.
    Remainder,
}

use ArithmeticOp::*;

/// The part of a [`Dialect`] that an operator's meaning depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ArithmeticMode {
    /// Whether overflow and division by zero are errors.
    pub ansi: bool,
    /// Whether a decimal result of more than 38 digits gives up whole digits rather than fraction digits.
    pub keeps_scale: bool,
}

impl From<Dialect> for ArithmeticMode {
    fn from(dialect: Dialect) -> ArithmeticMode {
        ArithmeticMode { ansi: dialect.ansi, keeps_scale: dialect.has(Switch::NoPrecisionLoss) }
    }
}

impl From<bool> for ArithmeticMode {
    /// ANSI mode or not, with the usual types for decimals.
    fn from(ansi: bool) -> ArithmeticMode {
        ArithmeticMode { ansi, keeps_scale: false }
    }
}

impl ArithmeticOp {
    /// How a plan spells it.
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
        self.result_type_in(ArithmeticMode::default(), left, right)
    }

    pub(crate) fn result_type_in(
        self,
        mode: ArithmeticMode,
        left: &DataType,
        right: &DataType,
    ) -> Result<DataType> {
        match (self, left, right) {
            (IntegralDivide, DataType::Decimal(_), DataType::Decimal(_)) => Ok(DataType::Long),
            (_, DataType::Decimal(left), DataType::Decimal(right)) => {
                Ok(DataType::Decimal(self.decimal_type(*left, *right, mode)))
            }
            _ if left != right => Err(operands_differ(left, right)),
            (Add | Subtract, ..) if left.is_numeric() || left.is_interval() => Ok(left.clone()),
            (Add | Subtract, DataType::CalendarInterval, _) => Ok(left.clone()),
            (Multiply | Remainder, ..) if left.is_numeric() => Ok(left.clone()),
            (Divide, DataType::Double, _) => Ok(DataType::Double),
            (Divide, ..) => Err(operands_wrong("DOUBLE or DECIMAL", left)),
            (IntegralDivide, ..) if *left == DataType::Long || left.is_interval() => Ok(DataType::Long),
            (IntegralDivide, ..) => Err(operands_wrong("BIGINT, DECIMAL or intervals", left)),
            _ => Err(operands_wrong("numeric", left)),
        }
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
            (DataType::CalendarInterval, _) => {
                call.kernel::<(Value, Value), _>(move |operands| match operands {
                    (Value::CalendarInterval(a), Value::CalendarInterval(b)) => self.part_by_part(a, b, ansi),
                    _ => Ok(Value::Null),
                })
            }
            (float, _) if float.is_floating() => with_float_type!(float, T => match self {
                Add => call.kernel::<(T, T), _>(|(a, b)| a + b),
                Subtract => call.kernel::<(T, T), _>(|(a, b)| a - b),
                Multiply => call.kernel::<(T, T), _>(|(a, b)| a * b),
                Remainder => call.kernel::<(T, T), _>(move |(a, b)| self.unless_zero(b == 0.0, ansi, || Ok(a % b))),
                _ => call.kernel::<(T, T), _>(move |(a, b)| self.unless_zero(b == 0.0, ansi, || Ok(a / b))),
            }),
            (integer, _) => {
                // Intervals never wrap round, whatever the mode.
                let (wraps, data_type) = (!ansi && !integer.is_interval(), integer.clone());
                let overflow = move || self.overflow(&data_type);
                with_integer_type!(integer, T => match self {
                    Add if wraps => call.kernel::<(T, T), _>(|(a, b)| a.wrapping_add(b)),
                    Subtract if wraps => call.kernel::<(T, T), _>(|(a, b)| a.wrapping_sub(b)),
                    Multiply if wraps => call.kernel::<(T, T), _>(|(a, b)| a.wrapping_mul(b)),
                    Add => call.kernel::<(T, T), _>(move |(a, b)| a.checked_add(b).ok_or_else(&overflow)),
                    Subtract => call.kernel::<(T, T), _>(move |(a, b)| a.checked_sub(b).ok_or_else(&overflow)),
                    Multiply => call.kernel::<(T, T), _>(move |(a, b)| a.checked_mul(b).ok_or_else(&overflow)),
                    Remainder => call.kernel::<(T, T), _>(move |(a, b)| self.unless_zero(b == 0, ansi, || Ok(a.wrapping_rem(b)))),
                    _ => call.kernel::<(T, T), _>(move |(a, b)| {
                        self.unless_zero(b == 0, ansi, || match widened(a).overflowing_div(widened(b)) {
                            (_, true) if !wraps => Err(overflow()),
                            (quotient, _) => Ok(quotient),
                        })
                    }),
                })
            }
        }
    }

    /// Adds or subtracts months, days and microseconds, each on its own.
    fn part_by_part(self, a: CalendarInterval, b: CalendarInterval, ansi: bool) -> Result<Value> {
        let parts = |of: CalendarInterval| [i128::from(of.months), of.days.into(), of.micros.into()];
        let sign = if self == Subtract { -1 } else { 1 };
        let exact @ [months, days, micros] = [0, 1, 2].map(|part| parts(a)[part] + sign * parts(b)[part]);
        let wrapped = CalendarInterval { months: months as i32, days: days as i32, micros: micros as i64 };
        if ansi && parts(wrapped) != exact {
            return Err(self.overflow(&DataType::CalendarInterval));
        }
        Ok(Value::CalendarInterval(wrapped))
    }

    /// Divides, unless the divisor is zero.
    #[inline(always)]
    pub(super) fn unless_zero<T>(
        self,
        is_zero: bool,
        ansi: bool,
        divide: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        match (is_zero, ansi) {
            (false, _) => divide().map(Some),
            (true, false) => Ok(None),
            (true, true) => Err(self.by_zero()),
        }
    }

    #[cold]
    fn by_zero(self) -> Error {
        match self {
            Remainder => Error::new("REMAINDER_BY_ZERO", format!("Remainder by zero. {ANSI_HINT}")),
            _ => Error::new("DIVIDE_BY_ZERO", format!("Division by zero. {ANSI_HINT}")),
        }
    }

    #[cold]
    pub(super) fn overflow(self, data_type: &DataType) -> Error {
        let condition = match data_type {
            DataType::Byte | DataType::Short => "BINARY_ARITHMETIC_OVERFLOW",
            interval if interval.is_interval() => "INTERVAL_ARITHMETIC_OVERFLOW",
            _ => "ARITHMETIC_OVERFLOW",
        };
        Error::new(condition, format!("The result of {} does not fit {}.", self.symbol(), data_type.sql()))
    }
}

pub(super) const ANSI_HINT: &str = "To get NULL instead, set spark.sql.ansi.enabled to false.";

fn widened(value: impl Into<i64>) -> i64 {
    value.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Expr, lit};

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
        let span = |months, days| Value::CalendarInterval(CalendarInterval { months, days, micros: 0 });
        assert_eq!(
            both(lit(span(1, 0)), Subtract, lit(span(3, i32::MIN))),
            [Ok(span(-2, i32::MIN)), Err("ARITHMETIC_OVERFLOW")]
        );
    }
}
