//! Making floating-point keys safe to compare by their bytes.
//!
//! Grouping and joining must treat `-0.0` as `0.0`, and every NaN as the same NaN, but hash tables look only
//! at bytes. So each such key is first rewritten to one representative of its value.

use catalyst_expressions::{Body, Expr, ExprKind, Function, Input, lit, with_float_type};
use catalyst_types::{DataType, Dialect, Value};

use crate::columnar::unchanged;
use crate::describe::*;
use crate::higher_order::transform_elements;
use crate::{ARRAY, NAMED_STRUCT};

/// Turns `-0.0` into `0.0`, and any NaN into the usual one.
static NORMALIZE_NAN_AND_ZERO: Function = Function::new(
    "normalizenanandzero",
    &[Input::OneOf(&[Input::Exact(DataType::Float), DOUBLE])],
    same_as_first,
    Body::Scalar(|call| {
        with_float_type!(call.output, T => {
            call.kernel::<T, _>(|x| if x.is_nan() { T::NAN } else { x + 0.0 })
        })
    }),
);

/// Changes nothing, but marks its argument so that it is not normalized twice.
static KNOWN_FLOATING_POINT_NORMALIZED: Function =
    Function::new("knownfloatingpointnormalized", &[Input::Any], same_as_first, Body::Scalar(unchanged));

/// `key`, with every float in it normalized. It is unchanged if it holds none.
pub fn normalize_floats(key: &Expr) -> Expr {
    let dialect = Dialect::default();
    let known = |normalized| KNOWN_FLOATING_POINT_NORMALIZED.call(vec![normalized], dialect);
    if !key.data_type().any(&DataType::is_floating) || key.as_call(&KNOWN_FLOATING_POINT_NORMALIZED).is_some()
    {
        return key.clone();
    }
    let each = |exprs: &[Expr]| exprs.iter().map(normalize_floats).collect();
    match (key.kind(), key.data_type()) {
        (ExprKind::Alias { child, name, id }, _) => normalize_floats(child).alias_with_id(name.clone(), *id),
        (_, DataType::Float | DataType::Double) => {
            known(NORMALIZE_NAN_AND_ZERO.call(vec![key.clone()], dialect))
        }
        (ExprKind::Call { function, args, .. }, _) if function.is(&NAMED_STRUCT) => {
            NAMED_STRUCT.call(each(args), dialect)
        }
        (ExprKind::Call { function, args, .. }, _) if function.is(&ARRAY) => ARRAY.call(each(args), dialect),
        (ExprKind::If { condition, then, otherwise }, _) => {
            condition.then_else(&normalize_floats(then), &normalize_floats(otherwise))
        }
        (ExprKind::CaseWhen { branches, otherwise }, _) => ExprKind::CaseWhen {
            branches: branches.iter().map(|(when, then)| (when.clone(), normalize_floats(then))).collect(),
            otherwise: otherwise.as_ref().map(normalize_floats),
        }
        .into(),
        (ExprKind::Coalesce(args), _) => ExprKind::Coalesce(each(args)).into(),
        (_, DataType::Struct(fields)) => {
            let parts = fields.iter().enumerate().flat_map(|(ordinal, field)| {
                let value =
                    ExprKind::GetStructField { child: key.clone(), ordinal, name: field.name.clone() };
                [lit(&*field.name), normalize_floats(&value.into())]
            });
            let rebuilt = NAMED_STRUCT.call(parts.collect(), dialect);
            if !key.is_nullable() {
                return known(rebuilt);
            }
            known(key.test_null().then_else(&Expr::null(rebuilt.data_type().clone()), &rebuilt))
        }
        (_, DataType::Array(_)) => {
            known(transform_elements(key, |element| normalize_floats(&element), dialect))
        }
        _ => key.clone(),
    }
}

/// The same, for a single value. Two normalized values are identical exactly when SQL calls them equal.
pub(crate) fn normalized(value: &Value) -> Value {
    match value {
        Value::Float(number) => Value::Float(plain_float((*number).into()) as f32),
        Value::Double(number) => Value::Double(plain_float(*number)),
        Value::Array(items) => Value::Array(items.iter().map(normalized).collect()),
        Value::Struct(fields) => Value::Struct(fields.iter().map(normalized).collect()),
        Value::Map(entries) => {
            let mut entries: Vec<_> =
                entries.iter().map(|(key, value)| (normalized(key), normalized(value))).collect();
            entries.sort_by(|(a, _), (b, _)| a.compare(b));
            Value::Map(entries.into())
        }
        other => other.clone(),
    }
}

/// `0.0` for `-0.0`, the usual NaN for any other, and otherwise the number itself.
pub(crate) fn plain_float(number: f64) -> f64 {
    if number.is_nan() { f64::NAN } else { number + 0.0 }
}
