//! However an aggregate's rows are split among accumulators, merging those gives the same answer.

use catalyst_expressions::{AggregateCall, Attribute, Body, Evaluator, Expr, ExprKind, lit};
use catalyst_types::columnar::value_at;
use catalyst_types::{Batch, DataType, Dialect, Row, Value};

use super::samples::Picker;
use crate::{ARRAY, groups, lookup, pivot_first};

fn columns() -> [Attribute; 2] {
    ["y", "x"].map(|name| Attribute::new(name, DataType::Double, true))
}

/// Aggregates each part by itself, and merges the results.
fn aggregate(call: &Expr, input: &[Attribute], parts: &[&[Row]]) -> Value {
    let ExprKind::Aggregate(call @ AggregateCall { args, .. }) = call.kind() else { panic!("{call}") };
    let fresh = || {
        let mut accumulator = call.accumulator().unwrap();
        accumulator.resize(1);
        accumulator
    };
    let mut merged = fresh();
    for rows in parts {
        let batch = Batch::from_rows(rows, [&DataType::Double; 2]);
        let mut partial = fresh();
        let args = args.iter().map(|arg| Evaluator::compiled(arg, input).unwrap().evaluate(&batch).unwrap());
        partial.update(&vec![0; rows.len()], &Vec::from_iter(args)).unwrap();
        merged.merge(&[0], &partial.buffers(0..1).unwrap()).unwrap();
    }
    value_at(&merged.results(0..1).unwrap(), 0)
}

fn assert_close(found: Value, expected: Value, call: &Expr) {
    match (&found, &expected) {
        (Value::Double(a), Value::Double(b)) => assert!((a - b).abs() < 1e-9, "{call}: {a} is not {b}"),
        _ => assert_eq!(found, expected, "{call}"),
    }
}

#[test]
fn every_aggregate_merges() {
    let input = columns();
    let dialect = Dialect::default();
    let mut picker = Picker::seeded();
    let [y, x] = [0, 1].map(|index| Expr::from(&input[index]));
    let text = y.cast(DataType::String, dialect);
    let mut calls =
        vec![pivot_first(x.clone(), y.clone(), vec![lit(2.0), Expr::null(DataType::Double)], dialect)];
    // A histogram does depend on the split, and so do the bytes of a sketch.
    let functions = groups().filter(|(title, _)| *title != "Sketches").flat_map(|(_, functions)| functions);
    let aggregates = functions.filter(|function| matches!(function.body, Body::Aggregate(_)));
    for function in aggregates.filter(|function| function.name != "histogram_numeric") {
        let whole = y.cast(DataType::Long, dialect);
        let bytes = text.cast(DataType::Binary, dialect);
        let position = lookup("abs").unwrap().call(vec![whole.clone()], dialect);
        let choices = [
            vec![y.clone()],
            vec![y.clone(), lit(0.3)],
            vec![y.clone(), lit(0.3), lit(true)],
            vec![position],
            vec![bytes],
            vec![text.clone(), lit(",")],
            vec![ARRAY.call(vec![y.clone(), x.clone()], dialect)],
        ];
        // A function that takes two columns is given both.
        let choices = [vec![y.clone(), x.clone()]].into_iter().chain(choices);
        let complete = choices.filter_map(|args| function.signature.complete(function.name, args).ok());
        calls.push(
            complete.map(|args| function.call(args, dialect)).find(Expr::is_resolved).expect(function.name),
        );
    }
    calls.push(lookup("max_by").unwrap().call(vec![y, x, lit(3)], dialect));
    let values = [Value::Null, 2.0.into(), (-3.5).into(), 0.0.into(), 41.0.into()];
    for len in 0..20 {
        let rows: Vec<Row> = (0..len).map(|_| [0, 1].map(|_| picker.among(&values).clone()).into()).collect();
        let (first, second) = rows.split_at(picker.below(len + 1));
        for call in &calls {
            assert_close(
                aggregate(call, &input, &[first, &[], second]),
                aggregate(call, &input, &[&rows]),
                call,
            );
        }
    }
}

#[test]
fn a_sketch_tells_the_same_however_its_rows_are_split() {
    let (input, dialect) = (columns(), Dialect::default());
    let call = |name, args| {
        let function = lookup(name).unwrap();
        function.call(function.signature.complete(name, args).unwrap(), dialect)
    };
    let rows: Vec<Row> = (0..90).map(|n| vec![f64::from(n % 30).into(), 2.0.into()]).collect();
    let [y, x] = [0, 1].map(|index| Expr::from(&input[index]));
    for (sketch, question, answer) in [
        (
            call("hll_sketch_agg", vec![y.cast(DataType::Long, dialect)]),
            "hll_sketch_estimate",
            Value::Long(30),
        ),
        (call("theta_sketch_agg", vec![y.clone()]), "theta_sketch_estimate", Value::Long(30)),
        (call("kll_sketch_agg_double", vec![y.clone()]), "kll_sketch_get_n_double", Value::Long(90)),
        (call("tuple_sketch_agg_double", vec![y, x]), "tuple_sketch_summary_double", Value::Double(180.0)),
    ] {
        let merged = aggregate(&sketch, &input, &[&rows[..40], &[], &rows[40..]]);
        assert_eq!(call(question, vec![lit(merged)]).eval(&[]), Ok(answer));
        assert!(call(question, vec![lit(&b"no sketch"[..])]).eval(&[]).is_err());
    }
}

#[test]
fn statistics_agree_with_their_definitions() {
    let input = columns();
    let points = [[1.0, 2.0], [4.0, 3.0], [4.0, 7.0], [15.0, 8.0], [6.0, -1.0]];
    let rows: Vec<Row> = points.iter().map(|point| point.map(Value::Double).into()).collect();
    // The mean of the products of powers of the distances from the means, which are 6 and 3.8.
    let moment =
        |a, b| points.iter().map(|[y, x]| f64::powi(y - 6.0, a) * f64::powi(x - 3.8, b) / 5.0).sum::<f64>();
    let slope = moment(1, 1) / moment(0, 2);
    for (name, expected) in [
        ("skewness", moment(3, 0) / moment(2, 0).powf(1.5)),
        ("kurtosis", moment(4, 0) / moment(2, 0).powi(2) - 3.0),
        ("covar_samp", moment(1, 1) * 5.0 / 4.0),
        ("corr", moment(1, 1) / (moment(2, 0) * moment(0, 2)).sqrt()),
        ("regr_slope", slope),
        ("regr_intercept", 6.0 - slope * 3.8),
    ] {
        let function = lookup(name).unwrap();
        let call = function.call(Expr::columns(&input[..function.signature.required]), Dialect::default());
        assert_close(aggregate(&call, &input, &[&rows[..2], &rows[2..]]), expected.into(), &call);
    }
}
