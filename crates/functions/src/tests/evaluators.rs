//! The vector kernels agree with the interpreter, and neither panics.

use catalyst_expressions::{ArithmeticOp, Attribute, Body, Evaluator, Expr, ExprKind, Function, Input};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::columnar::{arrow_type, value_at};
use catalyst_types::{Batch, DataType, Dialect, TimeZone, Value};

use super::samples::{Picker, Sample, deeply_nested, documents, samples, times};
use crate::{GET_ARRAY_ITEM, GET_MAP_VALUE, all, datetime_arithmetic, normalize_floats};

/// Calls `build` on columns and constants of random types until enough calls have type-checked.
fn compare_calls(
    name: &str,
    samples: &[Sample],
    arities: &[usize],
    inputs: impl Iterator<Item = &'static Input> + Clone,
    build: impl Fn(Vec<Expr>, Dialect) -> Option<Expr>,
) {
    let (mut picker, mut compared) = (Picker::seeded(), 0);
    let zone = TimeZone::parse("America/Los_Angeles").unwrap();
    let guard = samples.iter().find(|(of, _)| *of == DataType::Boolean).unwrap();
    for _ in 0..5_000 {
        let arity = *picker.among(arities);
        let pick = |input: &Input| {
            *picker.among(&Vec::from_iter(samples.iter().filter(|(of, _)| input.accepts(of))))
        };
        let mut chosen: Vec<&Sample> = inputs.clone().chain([&Input::Any; 4]).take(arity).map(pick).collect();
        chosen.push(guard);
        let input: Vec<_> = chosen.iter().map(|(of, _)| Attribute::new("c", of.clone(), true)).collect();
        let args = (0..arity).map(|index| match (picker.below(3), chosen[index]) {
            (0, (of, values)) => Expr::literal(picker.among(values).clone(), of.clone(), zone),
            _ => Expr::from(&input[index]),
        });
        let args = args.collect();
        let Some(call) = build(args, Dialect { ansi: picker.below(2) == 0, zone, ..Dialect::default() })
            .filter(Expr::is_resolved)
        else {
            continue;
        };
        if Evaluator::compiled(&call, &input).is_err_and(|error| error.condition() == "NOT_IMPLEMENTED") {
            continue;
        }
        let guarded = Expr::from(&input[arity]).then_else(&call, &Expr::null(call.data_type().clone()));
        let rows: Vec<Vec<Value>> =
            (0..8).map(|_| chosen.iter().map(|(_, values)| picker.among(values).clone()).collect()).collect();
        let batch = Batch::from_rows(&rows, chosen.iter().map(|(of, _)| of));
        for batch in [batch.slice(3, 5), batch.slice(1, 1), batch.slice(2, 0)] {
            [&call, &guarded].into_iter().for_each(|expr| compare(expr, &input, &batch));
        }
        compared += 1;
        if compared == 50 {
            return;
        }
    }
    assert!(compared > 0, "no call of {name} type-checked");
}

fn compare(expr: &Expr, input: &[Attribute], batch: &Batch) {
    let [compiled, interpreted] = [Evaluator::compiled, Evaluator::interpreted].map(|make| {
        let column = make(expr, input).and_then(|evaluator| evaluator.evaluate(batch));
        if let Ok(column) = &column {
            assert_eq!(
                (column.data_type(), column.len()),
                (&arrow_type(expr.data_type()), batch.rows),
                "{expr}"
            );
            assert!(expr.is_nullable() || column.logical_null_count() == 0, "{expr} gave NULL");
        }
        let values =
            column.map(|column| (0..batch.rows).map(|row| value_at(&column, row)).collect::<Vec<_>>());
        values.map_err(|error| assert_ne!(error.condition(), "INTERNAL_ERROR", "{expr}: {error}"))
    });
    assert_eq!(compiled, interpreted, "{expr} on {:?}", batch.to_rows().collect::<Vec<_>>());
}

/// `call`, with the casts that its function chooses for itself.
fn coerced(call: Expr) -> Expr {
    match call.kind() {
        ExprKind::Call { function: function @ Function { coercion: Some(coerce), .. }, args, dialect }
            if !call.is_resolved() =>
        {
            function.call(coerce(args, *dialect), *dialect)
        }
        _ => call,
    }
}

#[test]
fn scalar_functions() {
    for function in all().chain([&GET_ARRAY_ITEM, &GET_MAP_VALUE]) {
        let (name, mut samples) = (function.name, samples());
        if matches!(function.body, Body::Aggregate(_) | Body::Window(_) | Body::Generator { .. }) {
            continue;
        }
        // The analyzer replaces the first three, and the others never give the same answer twice.
        if ["window", "session_window", "window_time", "current_timestamp", "now", "localtimestamp"]
            .contains(&name)
        {
            continue;
        }
        // These would really make gigabytes.
        if ["repeat", "space", "lpad", "rpad"].contains(&name) {
            samples.iter_mut().for_each(|(_, values)| values.retain(|value| *value != Value::Int(i32::MAX)));
        }
        if name.contains("json") || name.contains("csv") {
            samples.extend(documents());
        }
        if crate::datetime::FAMILIES.iter().any(|family| family.contains(&function)) {
            samples.extend(times());
        }
        if name.contains("hash") || crate::collection::FAMILIES.concat().contains(&function) {
            samples.extend(deeply_nested());
        }
        if name == "sequence" {
            let is_small = |value: &Value| match *value {
                Value::Date(days) => days.unsigned_abs() < 200,
                Value::Timestamp(micros) | Value::TimestampNtz(micros) => micros.unsigned_abs() <= 1 << 50,
                _ => value.as_integer().is_none_or(|bound| bound.unsigned_abs() < 200),
            };
            samples.iter_mut().for_each(|(_, values)| values.retain(is_small));
        }
        let build = |args, dialect| {
            Some(coerced(function.call(function.signature.complete(name, args).ok()?, dialect)))
        };
        let is_special = |call: Expr| {
            call.contains(Pattern::AggregateCall)
                || !call.is_deterministic()
                || matches!(call.kind(), ExprKind::Grouping { .. })
        };
        if !build(vec![Expr::null(DataType::Int); function.signature.required], Dialect::default())
            .is_some_and(is_special)
        {
            let arities: &[usize] = match name {
                "unix_timestamp" => &[1, 2],
                _ if name.contains("make_timestamp") || name.contains("make_interval") => &[1, 2, 3, 6, 7],
                _ => &[0, 1, 1, 2, 2, 3, 4],
            };
            compare_calls(name, &samples, arities, function.signature.expected(), build);
        }
    }
}

#[test]
fn arithmetic_on_datetimes() {
    for op in [ArithmeticOp::Add, ArithmeticOp::Subtract, ArithmeticOp::Multiply, ArithmeticOp::Divide] {
        let build =
            |args: Vec<Expr>, dialect| datetime_arithmetic(op, &args[0], &args[1], dialect).map(coerced);
        compare_calls(op.symbol(), &[samples(), times().into()].concat(), &[2], std::iter::empty(), build);
    }
}

#[test]
fn normalized_keys_are_identical_when_sql_calls_them_equal() {
    let key = |number: f64| {
        let inner = crate::struct_of(vec![catalyst_expressions::lit(number)], Dialect::default());
        let value = crate::ARRAY.call(vec![inner], Dialect::default());
        normalize_floats(&Expr::literal(value.eval(&[]).unwrap(), value.data_type().clone(), TimeZone::UTC))
    };
    assert_eq!(key(-0.0).eval(&[]), key(0.0).eval(&[]));
    assert_ne!(key(1.0).eval(&[]), key(0.0).eval(&[]));
    assert_eq!(normalize_floats(&key(1.0)).to_string().matches("transform").count(), 1);
}
