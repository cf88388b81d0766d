//! Moves a widening cast from the column in a comparison to the literal, where it costs nothing.
//!
//! A bare column can also be compared with the statistics of a file. The literal may have no equal in the
//! column's type: for an integer `a`, `a > 1.5` becomes `a >= 2`, and `a = 1.5` is never true.
//!
//! ```sql
//! SELECT * FROM t WHERE a > 5L
//! ```

use std::cmp::Ordering;

use catalyst_expressions::ComparisonOp::*;
use catalyst_expressions::{Cast, CastMode};

use super::logic::{folded, is_null_literal, unless_null};
use super::simplify_casts::keeps_every_number;
use crate::prelude::*;

pub(crate) struct UnwrapCastInBinaryComparison;

impl Rule<Optimizer> for UnwrapCastInBinaryComparison {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_up(Pattern::Cast, |expr| match expr.kind() {
            ExprKind::Comparison { op, left, right } if left.as_literal().is_some() => {
                let unwrapped = unwrap_comparison(right, op.flipped(), left, optimizer)?;
                Some(match unwrapped.kind() {
                    ExprKind::Comparison { op, left, right } => right.compare(op.flipped(), left),
                    _ => unwrapped,
                })
            }
            ExprKind::Comparison { op, left, right } => unwrap_comparison(left, *op, right, optimizer),
            ExprKind::In { value, list } => {
                unwrap_in(value, list, optimizer, |value, list| ExprKind::In { value, list })
            }
            ExprKind::InSet { value, set } => {
                unwrap_in(value, set, optimizer, |value, set| ExprKind::InSet { value, set: set.into() })
            }
            _ => None,
        }))
    }
}

/// The cast that `expr` is, if it keeps values apart and in order.
fn widening(expr: &Expr) -> Option<&Cast> {
    use DataType::*;
    let ExprKind::Cast(cast) = expr.kind() else { return None };
    let keeps_order = match (cast.child.data_type(), &cast.to) {
        (Date, Timestamp | TimestampNtz) => true,
        (Boolean, to) => to.is_numeric() && !Cast::adds_nulls(&Boolean, to),
        (from, to) => keeps_every_number(from, to),
    };
    (keeps_order && !expr.is_foldable() && expr.is_deterministic()).then_some(cast)
}

/// A literal in another type, or `None` if it is out of that type's range.
fn convert(literal: &Expr, to: &DataType, like: &Cast, optimizer: &Optimizer) -> Option<Expr> {
    let cast = Cast { child: literal.clone(), to: to.clone(), mode: CastMode::Legacy, ..like.clone() };
    folded(&ExprKind::Cast(cast).into(), optimizer).ok().filter(|converted| !is_null_literal(converted))
}

/// Where the wide `literal` stands relative to the `narrow` one.
fn order(literal: &Expr, narrow: &Expr, cast: &Cast, optimizer: &Optimizer) -> Option<Ordering> {
    Some(literal.as_literal()?.compare(convert(narrow, &cast.to, cast, optimizer)?.as_literal()?))
}

/// The smallest and the largest value of a type.
fn extremes(data_type: &DataType) -> Option<[Expr; 2]> {
    let values = match data_type {
        DataType::Boolean => [false, true].map(Value::Boolean),
        DataType::Byte => [i8::MIN, i8::MAX].map(Value::Byte),
        DataType::Short => [i16::MIN, i16::MAX].map(Value::Short),
        DataType::Int => [i32::MIN, i32::MAX].map(Value::Int),
        DataType::Long => [i64::MIN, i64::MAX].map(Value::Long),
        DataType::Float => [f32::NEG_INFINITY, f32::NAN].map(Value::Float),
        _ => return None,
    };
    Some(values.map(lit))
}

fn unwrap_comparison(
    wrapped: &Expr,
    op: ComparisonOp,
    literal: &Expr,
    optimizer: &Optimizer,
) -> Option<Expr> {
    literal.as_literal().filter(|value| !value.is_null())?;
    let Some(cast) = widening(wrapped) else {
        return super::day_range::unwrap_date_of_timestamp(wrapped, op, literal, optimizer);
    };
    let column = &cast.child;
    let never_equal = || if op == NullSafeEqual { lit(false) } else { unless_null(column, false) };

    // At or beyond an end of the column's range, some comparisons have the same answer for every row.
    let ends = extremes(column.data_type()).into_iter().flatten().zip([Ordering::Less, Ordering::Greater]);
    for (end, beyond) in ends {
        // Seen from the lower end, everything is mirrored.
        let outward = if beyond == Ordering::Greater { op } else { op.flipped() };
        match (order(literal, &end, cast, optimizer)?, outward) {
            (Ordering::Equal, Greater) => return Some(unless_null(column, false)),
            (Ordering::Equal, LessOrEqual) => return Some(unless_null(column, true)),
            (Ordering::Equal, Less) => return Some(column.equals(&end).negated()),
            (Ordering::Equal, NullSafeEqual) => return Some(column.compare(op, &end)),
            (Ordering::Equal, _) => return Some(column.equals(&end)),
            (place, Less | LessOrEqual) if place == beyond => return Some(unless_null(column, true)),
            (place, _) if place == beyond => return Some(never_equal()),
            _ => {}
        }
    }

    let narrow = convert(literal, column.data_type(), cast, optimizer)?;
    let op = match (order(literal, &narrow, cast, optimizer)?, op) {
        (Ordering::Equal, _) => op,
        (_, Equal | NullSafeEqual) => return Some(never_equal()),
        (Ordering::Less, Greater | GreaterOrEqual) => GreaterOrEqual,
        (Ordering::Less, _) => Less,
        (Ordering::Greater, Greater | GreaterOrEqual) => Greater,
        (Ordering::Greater, _) => LessOrEqual,
    };
    Some(column.compare(op, &narrow))
}

/// A literal with no equal in the column's type can match no row, so it leaves the list.
fn unwrap_in(
    wrapped: &Expr,
    list: &[Expr],
    optimizer: &Optimizer,
    build: fn(Expr, Vec<Expr>) -> ExprKind,
) -> Option<Expr> {
    let cast = widening(wrapped)
        .filter(|cast| cast.to.is_numeric() && list.iter().all(|item| item.as_literal().is_some()))?;
    let narrow_type = cast.child.data_type();
    let nulls = list.iter().filter(|item| is_null_literal(item)).map(|_| Expr::null(narrow_type.clone()));
    let exact = list.iter().filter_map(|item| {
        convert(item, narrow_type, cast, optimizer)
            .filter(|narrow| order(item, narrow, cast, optimizer) == Some(Ordering::Equal))
    });
    let list: Vec<Expr> = nulls.chain(exact).collect();
    Some(if list.is_empty() {
        unless_null(&cast.child, false)
    } else {
        build(cast.child.clone(), list).into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_literal_is_narrowed() {
        after(UnwrapCastInBinaryComparison, "SELECT * FROM t WHERE a > 5L").has("Filter (a > 5)");
    }

    #[test]
    fn a_cast_that_rounds_stays() {
        after(UnwrapCastInBinaryComparison, "SELECT * FROM range(3) WHERE id > 5D").is_unchanged();
    }
}
