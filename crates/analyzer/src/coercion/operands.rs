//! Brings the two operands of an arithmetic operator or a comparison to types that it takes.

use catalyst_expressions::widening::{tightest, with_string};
use catalyst_expressions::{ArithmeticOp, ComparisonOp, Expr, lit};
use catalyst_types::DataType::{self, *};
use catalyst_types::{DecimalType, Dialect, Value};

use super::implicit_cast::cast_if_needed;

/// Each step leaves the operands alone unless it applies.
pub(super) fn coerce_arithmetic(
    op: ArithmeticOp,
    left: &Expr,
    right: &Expr,
    dialect: Dialect,
) -> Option<[Expr; 2]> {
    let mut operands = [left.clone(), right.clone()];
    if dialect.ansi {
        operands = cast_both(&operands, with_string(left.data_type(), right.data_type(), true), dialect);
    } else {
        operands = operands.map(|operand| {
            if *operand.data_type() == String { operand.cast(Double, dialect) } else { operand }
        });
    }
    let operands = align_decimals(&operands, dialect);
    let [a, b] = [operands[0].data_type(), operands[1].data_type()];
    let is_plain_number =
        |operand: &DataType| *operand == Null || (operand.is_numeric() && !matches!(operand, Decimal(_)));
    let common = match (op, a, b) {
        (_, Decimal(_), Decimal(_)) => return Some(operands),
        (ArithmeticOp::Divide, ..) if is_plain_number(a) && is_plain_number(b) => Double,
        (ArithmeticOp::IntegralDivide, ..)
            if [a, b].iter().all(|operand| operand.is_integral() || **operand == Null) =>
        {
            Long
        }
        (_, Null, Null) => Double,
        _ => tightest(a, b, dialect.ansi)?,
    };
    Some(cast_both(&operands, Some(common), dialect))
}

pub(super) fn coerce_comparison(
    op: ComparisonOp,
    left: &Expr,
    right: &Expr,
    dialect: Dialect,
) -> Option<Expr> {
    if let Some(bound) = whole_bound(op, left, right) {
        return coerce_comparison(op, left, &bound, dialect);
    }
    if let Some(bound) = whole_bound(op.flipped(), right, left) {
        return coerce_comparison(op, &bound, right, dialect);
    }
    let operands = align_decimals(&[left.clone(), right.clone()], dialect);
    let is_equality = matches!(op, ComparisonOp::Equal | ComparisonOp::NullSafeEqual);
    if let Some(test) = truth_test(left, right)
        .or_else(|| truth_test(right, left))
        .filter(|_| !dialect.ansi && op == ComparisonOp::Equal)
    {
        return Some(test);
    }
    let common = match [operands[0].data_type(), operands[1].data_type()] {
        [Decimal(a), Decimal(b)] => Decimal(a.wider(*b)),
        [String, Null] => return Some(left.compare(op, &Expr::null(String))),
        [Null, String] => return Some(Expr::null(String).compare(op, right)),
        [a @ String, b] | [a, b @ String] if dialect.ansi => with_string(a, b, true)?,
        // Outside ANSI mode a string is read as the other side's type, and a boolean as 0 or 1.
        [String, Decimal(_)] | [Decimal(_), String] => Double,
        [String, other] | [other, String] if !other.is_nested() && !other.is_interval() && *other != Null => {
            other.clone()
        }
        [Boolean, number] | [number, Boolean] if !dialect.ansi && is_equality && number.is_numeric() => {
            number.clone()
        }
        [a, b] => tightest(a, b, dialect.ansi)?,
    };
    let [left, right] = cast_both(&operands, Some(common), dialect);
    Some(left.compare(op, &right))
}

/// Outside ANSI mode, `flag = 1` is `flag`, and `flag = 0` is `NOT flag`.
fn truth_test(flag: &Expr, number: &Expr) -> Option<Expr> {
    match number.as_literal()?.as_integer().filter(|_| *flag.data_type() == Boolean)? {
        1 => Some(flag.clone()),
        0 => Some(flag.negated()),
        _ => None,
    }
}

fn cast_both(operands: &[Expr; 2], to: Option<DataType>, dialect: Dialect) -> [Expr; 2] {
    operands
        .clone()
        .map(|operand| to.as_ref().map_or(operand.clone(), |to| cast_if_needed(&operand, to, dialect)))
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
fn whole_bound(op: ComparisonOp, whole: &Expr, constant: &Expr) -> Option<Expr> {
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
    i64::try_from(rounded).ok().map(lit)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    fn coerced(expr: &str) -> String {
        operators(&format!("SELECT {expr} AS x FROM orders"))[0]
            .replace("Project [", "")
            .replace(" AS x]", "")
    }

    #[test]
    fn arithmetic() {
        assert_eq!(coerced("id / 2"), "(cast(id as double) / cast(2 as double))");
        assert_eq!(coerced("1.5 * 20"), "(1.5 * cast(20 as decimal(2,0)))");
        assert_eq!(coerced("item + id"), "(cast(item as bigint) + id)");
        assert_eq!(refusal("SELECT true + 1"), "DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES");
    }

    #[test]
    fn comparisons() {
        assert_eq!(coerced("id >= -1.5"), "(id >= -1)");
        assert_eq!(coerced("1.5 > id"), "(2 > id)");
        assert_eq!(coerced("item < DATE '2024-01-01'"), "(cast(item as date) < 2024-01-01)");
    }
}
