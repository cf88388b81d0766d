//! Brings the two operands of an arithmetic operator or a comparison to types that it takes.
//!
//! The analyzer's `TypeCoercion` applies this, and so do the functions that stand for an operator.

use catalyst_types::DataType::{self, *};
use catalyst_types::{DecimalType, Dialect, Value};

use super::{ArithmeticOp, ComparisonOp};
use crate::widening::{tightest, with_string};
use crate::{Expr, lit};

impl ArithmeticOp {
    /// The operands with the casts that this operator needs, or `None` if their types have nothing in common.
    pub fn coerce(self, left: &Expr, right: &Expr, dialect: Dialect) -> Option<[Expr; 2]> {
        let operands = [left.clone(), right.clone()];
        let operands =
            if dialect.ansi {
                cast_both(&operands, with_string(left.data_type(), right.data_type(), true), dialect)
            } else {
                operands.map(|operand| {
                    if *operand.data_type() == String { operand.cast(Double, dialect) } else { operand }
                })
            };
        let operands = align_decimals(&operands, dialect);
        let [a, b] = [operands[0].data_type(), operands[1].data_type()];
        let both =
            |test: fn(&DataType) -> bool| [a, b].into_iter().all(|operand| *operand == Null || test(operand));
        let common = match (self, a, b) {
            (_, Decimal(_), Decimal(_)) => return Some(operands),
            // The dividend's type decides the quotient's. If it is neither of these, Spark casts both sides blindly.
            (ArithmeticOp::Divide, ..) if !matches!(a, Double | Decimal(_)) && both(DataType::is_numeric) => {
                return Some(operands.map(|operand| operand.cast(Double, dialect)));
            }
            (ArithmeticOp::IntegralDivide, Null, Null) => return Some([Long, Long].map(Expr::null)),
            (_, Null, Null) => return Some([Double, Double].map(Expr::null)),
            (ArithmeticOp::IntegralDivide, ..) if both(DataType::is_integral) => Long,
            _ => tightest(a, b, dialect.ansi)?,
        };
        Some(cast_both(&operands, Some(common), dialect))
    }
}

impl ComparisonOp {
    /// The comparison of two operands of different types, or `None` if their types have nothing in common.
    pub fn coerce(self, left: &Expr, right: &Expr, dialect: Dialect) -> Option<Expr> {
        let rounded = whole_bound(self, left, right, |bound| self.coerce(left, bound, dialect))
            .or_else(|| whole_bound(self.flipped(), right, left, |bound| self.coerce(bound, right, dialect)));
        let is_equality = matches!(self, ComparisonOp::Equal | ComparisonOp::NullSafeEqual);
        let tested = || truth_test(self, left, right).or_else(|| truth_test(self, right, left));
        if let Some(simpler) = rounded.or_else(|| tested().filter(|_| !dialect.ansi && is_equality)) {
            return Some(simpler);
        }
        let operands = align_decimals(&[left.clone(), right.clone()], dialect);
        let common = match [operands[0].data_type(), operands[1].data_type()] {
            [Decimal(a), Decimal(b)] => Decimal(a.wider(*b)),
            [String, Null] => return Some(left.compare(self, &Expr::null(String))),
            [Null, String] => return Some(Expr::null(String).compare(self, right)),
            [a @ String, b] | [a, b @ String] if dialect.ansi => with_string(a, b, true)?,
            // Outside ANSI mode a string is read as the other side's type, and a boolean as 0 or 1.
            [String, Decimal(decimal)] | [Decimal(decimal), String] if decimal.scale > 0 => Double,
            [String, other] | [other, String] if !other.is_nested() && !other.is_interval() => other.clone(),
            [Boolean, number] | [number, Boolean] if !dialect.ansi && is_equality && number.is_numeric() => {
                number.clone()
            }
            [a, b] => tightest(a, b, dialect.ansi)?,
        };
        let [left, right] = cast_both(&operands, Some(common), dialect);
        Some(left.compare(self, &right))
    }
}

/// Outside ANSI mode, `flag = 1` is `flag`, and `flag = 0` is `NOT flag`.
fn truth_test(op: ComparisonOp, flag: &Expr, number: &Expr) -> Option<Expr> {
    let number = match *number.as_literal().filter(|_| *flag.data_type() == Boolean)? {
        Value::Float(value) => value.into(),
        Value::Double(value) => value,
        Value::Decimal(value) if value.unscaled % catalyst_types::Decimal::power_of_ten(value.scale) == 0 => {
            value.to_f64()
        }
        ref other => other.as_integer()? as f64,
    };
    let test = match number {
        1.0 => flag.clone(),
        0.0 => flag.negated(),
        _ => return None,
    };
    Some(if op == ComparisonOp::NullSafeEqual { flag.test_not_null().and(&test) } else { test })
}

fn cast_both(operands: &[Expr; 2], to: Option<DataType>, dialect: Dialect) -> [Expr; 2] {
    operands
        .clone()
        .map(|operand| to.as_ref().map_or(operand.clone(), |to| operand.cast_if_needed(to, dialect)))
}

/// Beside a decimal, a whole number becomes a decimal. Beside a float, a decimal becomes a double.
fn align_decimals(operands: &[Expr; 2], dialect: Dialect) -> [Expr; 2] {
    let align = |operand: &Expr, other: &Expr| match (operand.data_type(), other.data_type()) {
        (Decimal(_), Float | Double) => operand.cast(Double, dialect),
        (whole, Decimal(_)) if whole.is_integral() => {
            // A literal needs only as many digits as it has, which leaves more for the result.
            let digits = operand.as_literal().and_then(Value::as_integer).filter(|_| *whole != Byte);
            let exact =
                digits.map(|value| catalyst_types::Decimal { unscaled: value.into(), scale: 0 }.data_type());
            exact
                .or(DecimalType::holding(whole))
                .map_or(operand.clone(), |decimal| operand.cast(Decimal(decimal), dialect))
        }
        _ => operand.clone(),
    };
    [align(&operands[0], &operands[1]), align(&operands[1], &operands[0])]
}

/// `n > 1.5` is `n > 1` for a whole `n`. Rounding the constant saves turning every `n` into a decimal.
fn whole_bound(
    op: ComparisonOp,
    whole: &Expr,
    constant: &Expr,
    compare: impl Fn(&Expr) -> Option<Expr>,
) -> Option<Expr> {
    let Some(Value::Decimal(bound)) = constant.as_literal().filter(|_| whole.data_type().is_integral())
    else {
        return None;
    };
    let unit = catalyst_types::Decimal::power_of_ten(bound.scale);
    let rounded = match op {
        ComparisonOp::Greater | ComparisonOp::LessOrEqual => bound.unscaled.div_euclid(unit),
        ComparisonOp::GreaterOrEqual | ComparisonOp::Less => -(-bound.unscaled).div_euclid(unit),
        ComparisonOp::Equal | ComparisonOp::NullSafeEqual => return None,
    };
    match i64::try_from(rounded) {
        Ok(rounded) => compare(&lit(rounded)),
        // No whole number reaches the constant, so only a NULL could change the answer.
        Err(_) if whole.is_nullable() => None,
        Err(_) => Some(lit((rounded > 0) == matches!(op, ComparisonOp::Less | ComparisonOp::LessOrEqual))),
    }
}

#[cfg(test)]
mod tests {
    use super::ComparisonOp::*;
    use super::*;
    use crate::Attribute;

    /// The comparison of a column `x` with `right`, outside ANSI mode.
    fn compared(x: DataType, op: ComparisonOp, right: Expr) -> std::string::String {
        let x = Expr::from(Attribute::new("x", x, false));
        let coerced = op.coerce(&x, &right, Dialect { ansi: false, ..Dialect::default() });
        coerced.unwrap().to_string().replace(&x.to_string(), "x")
    }

    #[test]
    fn the_older_rules_read_booleans_as_numbers_and_strings_as_the_other_side() {
        assert_eq!(compared(Boolean, Equal, lit(0.0)), "NOT x");
        assert_eq!(compared(Boolean, NullSafeEqual, lit(1)), "(isnotnull(x) AND x)");
        assert_eq!(compared(Boolean, Equal, lit(2)), "(cast(x as int) = 2)");
        let decimal = |scale| Decimal(DecimalType { precision: 5, scale });
        assert_eq!(compared(decimal(0), Less, lit("1")), "(x < cast(1 as decimal(5,0)))");
        assert_eq!(compared(decimal(2), Less, lit("1")), "(cast(x as double) < cast(1 as double))");
    }

    #[test]
    fn a_bound_that_no_whole_number_reaches_settles_the_answer() {
        let huge = || lit(catalyst_types::Decimal::parse_exact("1e30").unwrap());
        assert_eq!([Less, Greater].map(|op| compared(Long, op, huge())), ["true", "false"]);
    }
}
