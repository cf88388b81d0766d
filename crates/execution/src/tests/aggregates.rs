use catalyst_expressions::{
    AggregateCall, ArithmeticOp, Attribute, ComparisonOp, Expr, ExprKind, Function, lit,
};
use catalyst_functions::{COUNT, FIRST, LAST, SUM};
use catalyst_planner::{Aggregate, AggregateMode, AggregateStep, AggregateStrategy, Shuffle, SparkPlanKind};
use catalyst_types::Dialect;

use super::random::Random;
use super::*;

fn step(function: &'static Function, args: Vec<Expr>, filter: Option<Expr>) -> AggregateStep {
    let call = AggregateCall { function, args, distinct: false, filter, dialect: Dialect::default() };
    let buffer = Attribute::from_fields(&call.accumulator().unwrap().buffer_fields());
    let result = Expr::from(ExprKind::Aggregate(call.clone())).alias("result").to_attribute().unwrap();
    AggregateStep { call, mode: AggregateMode::Complete, buffer, result }
}

fn aggregate(
    child: SparkPlan,
    keys: &[Attribute],
    steps: &[AggregateStep],
    mode: AggregateMode,
) -> SparkPlan {
    let mut aggregate = Aggregate {
        strategy: AggregateStrategy::Hash,
        grouping: Expr::columns(keys),
        steps: steps.iter().map(|step| AggregateStep { mode, ..step.clone() }).collect(),
        list: Vec::new(),
        clustered_keys: mode.gives_result().then_some(keys.len()),
        child,
    };
    aggregate.list = Expr::columns(&aggregate.group_columns());
    SparkPlanKind::Aggregate(aggregate).into()
}

/// For rows of keys and then a number: the keys, `count(n)`, `sum(60 div n) FILTER (n <> 0)`, `first` and `last`.
fn model(rows: &[Row], keys: usize) -> Vec<Row> {
    let mut rows = rows.to_vec();
    rows.sort_by(|a, b| compare_rows(&a[..keys], &b[..keys]));
    let group = |rows: &[Row]| {
        let numbers = || rows.iter().filter_map(|row| row[keys].as_integer());
        let sum = numbers().filter(|n| *n != 0).map(|n| 60 / n).reduce(|a, b| a + b);
        let ends = [rows.first(), rows.last()].map(|row| row.map_or(Value::Null, |row| row[keys].clone()));
        let key = rows.first().map_or(&[][..], |row| &row[..keys]);
        [key, &[(numbers().count() as i64).into(), sum.into()], &ends].concat()
    };
    if keys == 0 {
        return vec![group(&rows)];
    }
    rows.chunk_by(|a, b| compare_rows(&a[..keys], &b[..keys]).is_eq()).map(group).collect()
}

fn check(seed: u64, key_types: Vec<DataType>, count: usize, variety: usize) {
    let (mut random, keys) = (Random(seed), key_types.len());
    let types = [key_types, vec![DataType::Long]].concat();
    let (input, mut rows) = (columns(&types), random.rows(&types, count, variety));
    if random.below(2) == 0 {
        // Long stretches with no NULL key, or with one value, are packed in less room.
        let nulls_first = random.below(2) == 0;
        rows.sort_by_key(|row| row[..keys].iter().any(Value::is_null) != nulls_first);
        rows.iter_mut().zip(0i64..).for_each(|(row, index)| row[keys] = (index / 600).into());
    }
    let n = Expr::from(&input[keys]);
    let quotient = lit(60i64).arithmetic(ArithmeticOp::IntegralDivide, &n, true);
    let steps = [
        step(&COUNT, vec![n.clone()], None),
        step(&SUM, vec![quotient], Some(n.equals(&lit(0i64)).negated())),
        step(&FIRST, vec![n.clone(), lit(false)], None),
        step(&LAST, vec![n, lit(false)], None),
    ];
    // Without `first` and `last`, the threads take morsels in any order.
    let steps = &steps[..random.pick(&[0, 2, 4, 4])];
    let mut expected = model(&rows, keys);
    expected.iter_mut().for_each(|row| row.truncate(keys + steps.len()));

    let mut plan = aggregate(table(&input, &rows, 150), &input[..keys], steps, AggregateMode::Partial);
    if random.below(3) == 0 {
        // This keeps the phases from being fused.
        plan = SparkPlanKind::Union(vec![plan]).into();
    }
    plan = SparkPlanKind::Exchange {
        origin: catalyst_planner::ShuffleOrigin::EnsureRequirements,
        shuffle: Shuffle::Single,
        child: plan,
    }
    .into();
    plan = aggregate(plan, &input[..keys], steps, AggregateMode::Final);
    if let Some(count) = steps.first().filter(|_| random.below(2) == 0) {
        let condition = Expr::from(&count.result).compare(ComparisonOp::Greater, &lit(1i64));
        plan = SparkPlanKind::Filter { condition, child: plan }.into();
        expected.retain(|row| row[keys].as_integer() > Some(1));
    }
    assert_same_rows(
        run_within(&plan, !seed.is_multiple_of(5), memory_limit(seed)).unwrap(),
        expected,
        &format!("seed {seed}, {types:?}"),
    );
}

#[test]
fn groups_of_any_keys_match_the_model() {
    for seed in 0..120 {
        let mut random = Random(seed);
        check(seed, random.types(seed as usize % 4), random.pick(&[0, 30, 1500]), random.pick(&[6, 300]));
    }
}

#[test]
fn keys_that_repeat_far_apart_survive_bypass_and_compaction() {
    for seed in 0..12 {
        check(seed, vec![Random(seed).pick(&[DataType::Long, DataType::String])], 20_000, 700);
    }
}
