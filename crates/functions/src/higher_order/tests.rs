//! Lambdas over columns, in both evaluators.

use catalyst_expressions::{ArithmeticOp, Attribute, ComparisonOp, Evaluator, Expr, ExprKind, Lambda, lit};
use catalyst_types::columnar::value_at;
use catalyst_types::{BATCH_ROWS, Batch, DataType, Dialect, Value};

use super::{filter_elements, transform_elements};
use crate::lookup;

type Outcome = Result<Vec<Value>, &'static str>;

fn call(name: &str, args: &[&Expr]) -> Expr {
    lookup(name).unwrap().call(args.iter().copied().cloned().collect(), Dialect::default())
}

fn lambda<const N: usize>(body: impl FnOnce([Expr; N]) -> Expr) -> Expr {
    let variable = |_| Expr::from(ExprKind::LambdaVariable(Attribute::new("x", DataType::Long, true)));
    let parameters: [Expr; N] = std::array::from_fn(variable);
    Lambda { body: body(parameters.clone()), parameters: parameters.into(), hidden: false }.into()
}

fn plus(a: &Expr, b: &Expr) -> Expr {
    a.arithmetic(ArithmeticOp::Add, b, true)
}

fn twelve_over(x: &Expr) -> Expr {
    lit(12i64).arithmetic(ArithmeticOp::IntegralDivide, x, true)
}

fn array(items: impl IntoIterator<Item = i64>) -> Value {
    Value::Array(items.into_iter().map(Value::Long).collect())
}

/// What `build(a, n)` gives where `a` is each of `arrays`, and `n` is its position from 1.
fn results(arrays: &[Value], build: impl Fn(&Expr, &Expr) -> Expr) -> Outcome {
    let types = [DataType::array(DataType::Long, true), DataType::Long];
    let input = types.clone().map(|of| Attribute::new("c", of, true));
    // The first row is sliced off, so that no offset starts at zero.
    let rows: Vec<_> =
        [array([0, 0])].iter().chain(arrays).zip(0i64..).map(|(a, n)| vec![a.clone(), n.into()]).collect();
    let batch = Batch::from_rows(&rows, &types).slice(1, arrays.len());
    let expr = build(&(&input[0]).into(), &(&input[1]).into());
    let [compiled, interpreted] = [Evaluator::compiled, Evaluator::interpreted].map(|make| -> Outcome {
        let column = make(&expr, &input).unwrap().evaluate(&batch).map_err(|error| error.condition())?;
        Ok((0..batch.rows).map(|row| value_at(&column, row)).collect())
    });
    assert_eq!(compiled, interpreted, "{expr}");
    compiled
}

#[test]
fn an_element_sees_its_own_row_however_many_there_are() {
    let many = 3 * BATCH_ROWS as i64;
    let shifted = results(&[array(0..many), Value::Null, array([]), array([7])], |a, n| {
        transform_elements(a, |x| plus(&x, n), Dialect::default())
    });
    assert_eq!(shifted, Ok(vec![array(1..=many), Value::Null, array([]), array([11])]));
}

#[test]
fn an_inner_lambda_sees_the_outer_parameter() {
    let smaller = results(&[array([3, 1, 2])], |a, _| {
        let below = |x: Expr| filter_elements(a, |y| y.compare(ComparisonOp::Less, &x), Dialect::default());
        transform_elements(a, below, Dialect::default())
    });
    assert_eq!(smaller, Ok(vec![Value::Array([array([1, 2]), array([]), array([1])].into())]));
}

#[test]
fn a_row_that_is_not_selected_cannot_fail() {
    let arrays = [array([0]), array([4, 6])];
    let divide = |a: &Expr| transform_elements(a, |x| twelve_over(&x), Dialect::default());
    assert_eq!(results(&arrays, |a, _| divide(a)), Err("DIVIDE_BY_ZERO"));
    let guarded = results(&arrays, |a, n| n.equals(&lit(1i64)).then_else(a, &divide(a)));
    assert_eq!(guarded, Ok(vec![array([0]), array([3, 2])]));
}

#[test]
fn a_search_stops_at_its_answer_and_knows_three_truths() {
    let with_null = |last: i64| Value::Array([Value::Null, last.into()].into());
    let search = |name, arrays: &[Value]| {
        results(arrays, |a, _| call(name, &[a, &lambda(|[x]| twelve_over(&x).equals(&lit(3i64)))]))
    };
    let found = search("exists", &[array([4, 0]), with_null(4), with_null(6), array([]), Value::Null]);
    assert_eq!(found, Ok(vec![true.into(), true.into(), Value::Null, false.into(), Value::Null]));
    let all = search("forall", &[array([6, 0]), with_null(6), with_null(4), array([])]);
    assert_eq!(all, Ok(vec![false.into(), false.into(), Value::Null, true.into()]));
}

#[test]
fn arrays_of_different_lengths_are_folded_in_order() {
    let fold = |arrays: &[Value]| {
        results(arrays, |a, n| {
            let merge =
                lambda(|[digits, x]| plus(&digits.arithmetic(ArithmeticOp::Multiply, &lit(10i64), true), &x));
            call("reduce", &[a, n, &merge, &lambda(|[digits]| plus(&digits, n))])
        })
    };
    let folded = fold(&[array([5]), array([]), Value::Null, array([1, 2, 0])]);
    assert_eq!(folded, Ok(vec![16i64.into(), 4i64.into(), Value::Null, 4124i64.into()]));
    assert_eq!(fold(&[Value::Null]), Ok(vec![Value::Null]));
}

#[test]
fn a_comparator_may_contradict_itself_but_not_give_null() {
    let sort = |order: Expr| results(&[array(0..50)], |a, _| call("array_sort", &[a, &order]));
    assert_eq!(sort(lit(1)), Ok(vec![array(0..50)]));
    assert_eq!(sort(lit(-1)), Ok(vec![array((0..50).rev())]));
    assert_eq!(sort(Expr::null(DataType::Int)), Err("COMPARATOR_RETURNS_NULL"));
}

#[test]
fn the_names_of_parameters_do_not_matter_but_their_order_does() {
    let a = Expr::from(Attribute::new("a", DataType::array(DataType::Long, true), true));
    let zip = |pick: usize| call("zip_with", &[&a, &a, &lambda(|both: [Expr; 2]| both[pick].clone())]);
    assert!(zip(0).semantic_eq(&zip(0)) && !zip(0).semantic_eq(&zip(1)));
    let nested = |pick: usize| {
        let inner = |x: Expr| transform_elements(&a, |y| [x, y][pick].clone(), Dialect::default());
        transform_elements(&a, inner, Dialect::default())
    };
    assert!(nested(0).semantic_eq(&nested(0)) && !nested(0).semantic_eq(&nested(1)));
}

#[test]
fn a_parameter_becomes_nullable_with_its_array() {
    let column = Attribute::new("n", DataType::Long, false);
    let same = transform_elements(&call("array", &[&(&column).into()]), |x| x, Dialect::default());
    let widened = same.replace_attributes(|column| Some(column.with_nullable(true).into()));
    assert_eq!(same.data_type(), &DataType::array(DataType::Long, false));
    assert_eq!(widened.data_type(), &DataType::array(DataType::Long, true));
}
