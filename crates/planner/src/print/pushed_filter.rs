//! A scan's `PushedFilters`: its conditions, in the small language that Spark's file readers understand.
//!
//! That language only compares a column with constants. `price > 1` is `GreaterThan(price,1)`, and
//! `price * 2 > 1` has no translation.

use catalyst_expressions::{ComparisonOp, Expr, ExprKind};
use catalyst_functions::{CONTAINS, ENDS_WITH, STARTS_WITH};
use catalyst_tree::{join, with_stack};
use catalyst_types::text::quote_if_needed;
use catalyst_types::{DataType, Value};

/// The translation of `condition`, if it has one. `nested` says whether the reader can test a field of a
/// struct.
pub(super) fn pushed_filter(condition: &Expr, nested: bool) -> Option<String> {
    let column = |expr: &Expr| column_path(expr, nested);
    let part = |expr: &Expr| with_stack(|| pushed_filter(expr, nested));
    let test = |name: &str, subject: &Expr, value: &Expr| {
        Some(format!("{name}({},{})", column(subject)?, constant(value)?))
    };
    let among = |subject: &Expr, list: &[Expr]| {
        let mut values: Vec<String> = list.iter().map(constant).collect::<Option<_>>()?;
        values.sort();
        Some(format!("In({}, [{}])", column(subject)?, values.join(",")))
    };
    match condition.kind() {
        ExprKind::Comparison { op, left, right } => {
            test(comparison(*op), left, right).or_else(|| test(comparison(op.flipped()), right, left))
        }
        ExprKind::In { value, list } => among(value, list),
        ExprKind::InSet { value, set } => among(value, set),
        ExprKind::IsNull(subject) => Some(format!("IsNull({})", column(subject)?)),
        ExprKind::IsNotNull(subject) => Some(format!("IsNotNull({})", column(subject)?)),
        ExprKind::And(left, right) => Some(format!("And({},{})", part(left)?, part(right)?)),
        ExprKind::Or(left, right) => Some(format!("Or({},{})", part(left)?, part(right)?)),
        ExprKind::Not(inner) => Some(format!("Not({})", part(inner)?)),
        ExprKind::Call { function, args, .. } => {
            let searches = [
                (&STARTS_WITH, "StringStartsWith"),
                (&ENDS_WITH, "StringEndsWith"),
                (&CONTAINS, "StringContains"),
            ];
            test(searches.iter().find(|(search, _)| function.is(search))?.1, &args[0], &args[1])
        }
        _ if *condition.data_type() == DataType::Boolean => {
            Some(format!("EqualTo({},true)", column(condition)?))
        }
        _ => None,
    }
}

fn comparison(op: ComparisonOp) -> &'static str {
    match op {
        ComparisonOp::Equal => "EqualTo",
        ComparisonOp::NullSafeEqual => "EqualNullSafe",
        ComparisonOp::Less => "LessThan",
        ComparisonOp::LessOrEqual => "LessThanOrEqual",
        ComparisonOp::Greater => "GreaterThan",
        ComparisonOp::GreaterOrEqual => "GreaterThanOrEqual",
    }
}

fn column_path(expr: &Expr, nested: bool) -> Option<String> {
    match expr.kind() {
        ExprKind::Attribute(column) if nested || !column.name.contains('.') => {
            Some(quote_if_needed(&column.name))
        }
        ExprKind::GetStructField { child, name, .. } if nested => {
            Some(format!("{}.{}", column_path(child, nested)?, quote_if_needed(name)))
        }
        _ => None,
    }
}

/// A literal as the Java object that a reader is given would print itself.
fn constant(literal: &Expr) -> Option<String> {
    // Its value is known by the time that the files are opened.
    if let Some(subquery) = literal.as_subquery() {
        return Some(format!("ScalarSubquery#{}", subquery.id));
    }
    let text = literal.as_literal().map(|_| literal.to_string())?;
    Some(match literal.as_literal()? {
        Value::Timestamp(_) if !text.contains('.') => text + ".0",
        Value::TimestampNtz(micros) if micros % 1_000_000 != 0 => {
            let (seconds, fraction) = text.split_once('.')?;
            format!(
                "{}.{fraction:0<digits$}",
                seconds.replace(' ', "T"),
                digits = fraction.len().next_multiple_of(3)
            )
        }
        Value::TimestampNtz(_) => text.strip_suffix(":00").unwrap_or(&text).replace(' ', "T"),
        Value::Array(_) => format!("ArraySeq({})", join(text[1..text.len() - 1].split(','), ", ")),
        _ => text,
    })
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::{Expr, ExprKind};

    use super::pushed_filter;
    use crate::fixtures::*;

    #[test]
    fn a_compound_condition_is_translated_whole_or_not_at_all() {
        let t = table();
        let listed = Expr::from(ExprKind::In { value: col(&t, "s"), list: vec![lit("b"), lit("a")] });
        let pushed = |other: Expr| pushed_filter(&listed.negated().or(&other), false);
        assert_eq!(pushed(col(&t, "k").test_null()).unwrap(), "Or(Not(In(s, [a,b])),IsNull(k))");
        assert_eq!(pushed(col(&t, "k").equals(&col(&t, "k"))), None);
    }
}
