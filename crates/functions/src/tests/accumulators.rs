//! Updating several accumulators and merging them gives what a naive model gives for each group.

use catalyst_expressions::{Attribute, Evaluator, Expr, ExprKind, lit};
use catalyst_types::columnar::{arrow_type, value_at};
use catalyst_types::{Batch, DataType, Decimal, Dialect, Result, Value};

use super::samples::{Picker, samples};
use crate::lookup;

const GROUPS: usize = 6;

/// Each group's result. The rows are split between two accumulators, which a third merges.
fn aggregate(
    name: &str,
    of: &DataType,
    flag: Option<bool>,
    rows: &[(u32, Value)],
    ansi: bool,
) -> Result<Vec<Value>> {
    let input = [Attribute::new("x", of.clone(), true)];
    let args = [Expr::from(&input[0])].into_iter().chain(flag.map(lit)).collect();
    let expr = lookup(name).unwrap().call(args, Dialect { ansi, ..Dialect::default() });
    let ExprKind::Aggregate(call) = expr.kind() else { panic!("{name} is no aggregate") };
    let batch =
        Batch::from_rows(&rows.iter().map(|(_, value)| vec![value.clone()]).collect::<Vec<_>>(), [of]);
    let groups: Vec<u32> = rows.iter().map(|(group, _)| *group).collect();
    let mut merged = call.accumulator()?;
    merged.resize(GROUPS);
    for range in [0..rows.len() / 2, rows.len() / 2..rows.len()] {
        let slice = batch.slice(range.start, range.len());
        let args = call.args.iter().map(|arg| Evaluator::compiled(arg, &input)?.evaluate(&slice));
        let mut partial = call.accumulator()?;
        partial.resize(GROUPS);
        partial.update(&groups[range], &args.collect::<Result<Vec<_>>>()?)?;
        let buffers = partial.buffers(0..GROUPS)?;
        for (buffer, field) in buffers.iter().zip(partial.buffer_fields()) {
            assert_eq!(buffer.data_type(), &arrow_type(&field.data_type), "{expr}");
        }
        merged.merge(&Vec::from_iter(0..GROUPS as u32), &buffers)?;
    }
    let results = merged.results(0..GROUPS)?;
    assert_eq!(results.data_type(), &arrow_type(expr.data_type()), "{expr}");
    Ok((0..GROUPS).map(|group| value_at(&results, group)).collect())
}

/// Compares an aggregate with `model`, which is given each group's values. The last group has none.
fn check(
    name: &str,
    of: &DataType,
    flag: Option<bool>,
    values: &[Value],
    model: impl Fn(Vec<Value>) -> Value,
) {
    let mut picker = Picker::seeded();
    for len in 0..25 {
        let rows: Vec<_> =
            (0..len).map(|_| (picker.below(GROUPS - 1) as u32, picker.among(values).clone())).collect();
        let group = |wanted| {
            rows.iter().filter(|(group, _)| *group == wanted).map(|(_, value)| value.clone()).collect()
        };
        let expected: Vec<_> = (0..GROUPS as u32).map(|wanted| model(group(wanted))).collect();
        assert_eq!(aggregate(name, of, flag, &rows, false), Ok(expected), "{name} of {rows:?}");
    }
}

fn present(values: Vec<Value>) -> impl DoubleEndedIterator<Item = Value> {
    values.into_iter().filter(|value| !value.is_null())
}

#[test]
fn counting_and_picking_work_on_every_type() {
    for (of, values) in &samples() {
        check("count", of, None, values, |group| (present(group).count() as i64).into());
        check("first", of, Some(false), values, |group| group.first().cloned().into());
        check("first", of, Some(true), values, |group| present(group).next().into());
        check("last", of, Some(false), values, |group| group.last().cloned().into());
        check("last", of, Some(true), values, |group| present(group).next_back().into());
        check("collect_list", of, None, values, |group| Value::Array(present(group).collect()));
        if of.is_orderable() {
            check("min", of, None, values, |group| present(group).min_by(Value::compare).into());
            check("max", of, None, values, |group| present(group).rev().max_by(Value::compare).into());
        }
    }
}

#[test]
fn sums_and_means() {
    let numbers = |group| present(group).filter_map(|value| value.as_integer()).collect::<Vec<_>>();
    for (of, values) in samples().iter().filter(|(of, _)| of.is_integral()) {
        check("sum", of, None, values, |group| numbers(group).into_iter().reduce(i64::wrapping_add).into());
    }
    check("avg", &DataType::Int, None, &[7.into(), i32::MAX.into(), Value::Null], |group| {
        let numbers = numbers(group);
        (!numbers.is_empty()).then(|| numbers.iter().sum::<i64>() as f64 / numbers.len() as f64).into()
    });
}

#[test]
fn results_at_the_edges() {
    let of_all = |name, values: &[Value], ansi| {
        let rows: Vec<_> = values.iter().map(|value| (0, value.clone())).collect();
        let results = aggregate(name, lit(values[0].clone()).data_type(), None, &rows, ansi);
        results.map(|results| results[0].clone()).map_err(|error| error.condition())
    };
    let decimal = |text| Value::Decimal(Decimal::parse_exact(text).unwrap());
    let nines = "9".repeat(38);
    assert_eq!(of_all("sum", &[i64::MAX.into(), 1i64.into()], true), Err("ARITHMETIC_OVERFLOW"));
    assert_eq!(of_all("sum", &[decimal(&nines), decimal("1")], false), Ok(Value::Null));
    assert_eq!(
        of_all("sum", &[decimal(&nines), decimal("1")], true),
        Err("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION")
    );
    assert_eq!(of_all("sum", &vec![decimal(&nines); 4], true), Err("ARITHMETIC_OVERFLOW"));
    assert_eq!(of_all("avg", &["1.0", "1.0", "0.0"].map(decimal), true), Ok(decimal("0.66667")));
    assert_eq!(
        of_all("avg", &[-1, -2].map(Value::YearMonthInterval), true),
        Ok(Value::YearMonthInterval(-2))
    );
    assert_eq!(
        of_all("var_samp", &[4.0, 7.0, 13.0, 16.0].map(|x| Value::Double(x + 1e9)), true),
        Ok(30.0.into())
    );
    assert_eq!(
        of_all("collect_set", &[-0.0, 0.0].map(Value::Double), true),
        Ok(Value::Array([0.0.into()].into()))
    );
}
