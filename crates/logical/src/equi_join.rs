//! Finds the equalities in a join's condition, which let it hash or sort rather than try every pair of rows.

use catalyst_expressions::{ComparisonOp, Expr, ExprKind};
use catalyst_types::{DataType, Decimal, TimeZone, Value};

use crate::Plan;

/// A join condition, taken apart: it holds when each pair of keys is equal and `rest` is true.
pub struct EquiJoinKeys {
    /// Each reads only the left input.
    pub left: Vec<Expr>,
    /// Each reads only the right input, and is compared with the left key at the same position.
    pub right: Vec<Expr>,
    /// `None` if the keys are the whole condition.
    pub rest: Option<Expr>,
}

impl EquiJoinKeys {
    /// Takes apart the condition of a join of `left` and `right`. There may be no keys.
    ///
    /// A NULL key matches nothing, so `a <=> b` becomes two keys: `coalesce(a, 0)` and `isnull(a)`. A
    /// timestamp that stands in for NULL is shown in `zone`.
    pub fn extract(left: &Plan, right: &Plan, condition: Option<&Expr>, zone: TimeZone) -> EquiJoinKeys {
        let (mut pairs, mut rest) = (Vec::new(), Vec::new());
        for term in condition.iter().flat_map(|condition| condition.conjuncts()) {
            let ExprKind::Comparison { op, left: a, right: b } = term.kind() else {
                rest.push(term);
                continue;
            };
            let sides = [(a, b), (b, a)]
                .into_iter()
                .find(|(a, b)| a.reads_only(left.output_set()) && b.reads_only(right.output_set()));
            let reads_a_column = |key: &Expr| key.attributes().next().is_some();
            match (op, sides) {
                (ComparisonOp::Equal, Some((a, b))) if reads_a_column(a) && reads_a_column(b) => {
                    pairs.push((a.clone(), b.clone()))
                }
                // `VOID` has no zero, and needs none: all of its values are NULL.
                (ComparisonOp::NullSafeEqual, Some((a, b))) if *a.data_type() == DataType::Null => {
                    pairs.push((a.test_null(), b.test_null()))
                }
                (ComparisonOp::NullSafeEqual, Some((a, b))) => {
                    pairs.extend([(or_zero(a, zone), or_zero(b, zone)), (a.test_null(), b.test_null())])
                }
                _ => rest.push(term),
            }
        }
        let (left, right) = pairs.into_iter().unzip();
        EquiJoinKeys { left, right, rest: Expr::all_of(rest) }
    }
}

fn or_zero(key: &Expr, zone: TimeZone) -> Expr {
    let zero = Expr::literal(zero_of(key.data_type()), key.data_type().clone(), zone);
    ExprKind::Coalesce(vec![key.clone(), zero]).into()
}

fn zero_of(data_type: &DataType) -> Value {
    match data_type {
        DataType::Null => Value::Null,
        DataType::Boolean => Value::Boolean(false),
        DataType::Byte => Value::Byte(0),
        DataType::Short => Value::Short(0),
        DataType::Int => Value::Int(0),
        DataType::Long => Value::Long(0),
        DataType::Float => Value::Float(0.0),
        DataType::Double => Value::Double(0.0),
        DataType::Decimal(decimal) => Value::Decimal(Decimal { unscaled: 0, scale: decimal.scale }),
        DataType::String => Value::String("".into()),
        DataType::Binary => Value::Binary([].into()),
        DataType::Date => Value::Date(0),
        DataType::Timestamp => Value::Timestamp(0),
        DataType::TimestampNtz => Value::TimestampNtz(0),
        DataType::YearMonthInterval(_) => Value::YearMonthInterval(0),
        DataType::DayTimeInterval(_) => Value::DayTimeInterval(0),
        DataType::CalendarInterval => Value::CalendarInterval(Default::default()),
        DataType::Array(_) => Value::Array([].into()),
        DataType::Map(_) => Value::Map([].into()),
        DataType::Struct(fields) => {
            Value::Struct(fields.iter().map(|field| zero_of(&field.data_type)).collect())
        }
    }
}
