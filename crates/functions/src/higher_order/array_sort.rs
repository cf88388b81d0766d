//! `array_sort`: sorting an array by a comparator that the user writes.

use catalyst_expressions::{
    Apply, Binding, CodegenFallback, ComparisonOp, Expr, ExprKind, Function, Input, Lambda, Name, RowLambda,
    lit,
};
use catalyst_types::{DataType, Result, Value, bail};

use super::{element_of, higher_order};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ARRAY_SORT];

static ARRAY_SORT: Function = higher_order(
    "array_sort",
    &[Input::Array, Input::Any],
    &[|args| vec![element_of(&args[0]); 2]],
    result_type,
    Apply::Rows(sort),
)
.optional_after(1, &[ascending_with_nulls_last])
.marked(CodegenFallback)
// The last setting is whether the comparator may give NULL.
.shown_as(|call| with_settings(false, call))
.doc(
    "Sorts an array: ascending with NULLs last, or by a lambda that is negative if its first parameter goes first.",
    "array_sort(array('cake', 'tea', 'scone'), (a, b) -> length(a) - length(b))",
    r#"["tea","cake","scone"]"#,
);

fn ascending_with_nulls_last() -> Expr {
    let names: [Name; 2] = ["left".into(), "right".into()];
    let [left, right] = names.clone().map(|name| Expr::from(ExprKind::UnresolvedAttribute(vec![name])));
    let tests = [
        (left.test_null().and(&right.test_null()), 0),
        (left.test_null(), 1),
        (right.test_null(), -1),
        (left.compare(ComparisonOp::Less, &right), -1),
        (left.compare(ComparisonOp::Greater, &right), 1),
    ];
    let body =
        tests.iter().rev().fold(lit(0), |otherwise, (test, order)| test.then_else(&lit(*order), &otherwise));
    Lambda::unresolved(&names, &body).into()
}

fn result_type(args: &[Expr]) -> Result<DataType> {
    if *args[1].data_type() != DataType::Int {
        let found = args[1].data_type().sql();
        bail!(
            "DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE",
            "The comparator must give an \"INT\", not \"{found}\"."
        );
    }
    same_as_first(args)
}

fn sort(_: &Binding, args: &[Value], comparator: RowLambda) -> Result<Value> {
    let [Value::Array(elements)] = args else { return Ok(Value::Null) };
    let precedes = |a: &Value, b: &Value| match comparator(&[a.clone(), b.clone()])? {
        Value::Int(order) => Ok(order < 0),
        _ => bail!(
            "COMPARATOR_RETURNS_NULL",
            "The comparator of `array_sort` gave NULL, rather than an order."
        ),
    };
    Ok(Value::Array(merge_sort(elements, &precedes)?.into_iter().cloned().collect()))
}

/// A stable sort. The standard one cannot pass on an error, and may panic if the comparator contradicts itself.
fn merge_sort<'a>(
    values: &'a [Value],
    precedes: &dyn Fn(&Value, &Value) -> Result<bool>,
) -> Result<Vec<&'a Value>> {
    if values.len() < 2 {
        return Ok(values.iter().collect());
    }
    let (earlier, later) = values.split_at(values.len() / 2);
    let mut earlier = merge_sort(earlier, precedes)?.into_iter().peekable();
    let mut later = merge_sort(later, precedes)?.into_iter().peekable();
    let mut sorted = Vec::with_capacity(values.len());
    while let (Some(first), Some(second)) = (earlier.peek(), later.peek()) {
        sorted.extend(if precedes(second, first)? { later.next() } else { earlier.next() });
    }
    sorted.extend(earlier.chain(later));
    Ok(sorted)
}
