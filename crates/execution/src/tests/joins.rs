use catalyst_expressions::{ComparisonOp, Expr, ExprId, SortOrder};
use catalyst_logical::JoinType::{self, *};
use catalyst_planner::{BuildSide, Join, JoinStrategy};

use super::random::Random;
use super::*;

/// Rows of `keys` keys and then a number. The condition is that the left number is the smaller.
fn model(join_type: JoinType, left: &[Row], right: &[Row], keys: usize, has_condition: bool) -> Vec<Row> {
    let holds = |a: &Value, b: &Value, order| !a.is_null() && !b.is_null() && a.compare(b) == order;
    let matches = |a: &Row, b: &Row| {
        (0..keys).all(|key| holds(&a[key], &b[key], Ordering::Equal))
            && (!has_condition || holds(&a[keys], &b[keys], Ordering::Less))
    };
    let (mut rows, nulls) = (Vec::new(), vec![Value::Null; keys + 1]);
    for a in left {
        let pairs: Vec<Row> = right.iter().filter(|b| matches(a, b)).map(|b| [&a[..], b].concat()).collect();
        match join_type {
            LeftSemi | LeftAnti => {
                rows.extend((pairs.is_empty() == (join_type == LeftAnti)).then(|| a.clone()))
            }
            Existence(_) => rows.push([&a[..], &[(!pairs.is_empty()).into()]].concat()),
            LeftOuter | FullOuter | LeftSingle if pairs.is_empty() => rows.push([&a[..], &nulls].concat()),
            _ => rows.extend(pairs),
        }
    }
    let lonely = right.iter().filter(|b| join_type.pads_left() && !left.iter().any(|a| matches(a, b)));
    rows.extend(lonely.map(|b| [&nulls[..], b].concat()));
    rows
}

#[test]
fn every_join_type_matches_a_nested_loop() {
    for seed in 0..480 {
        let mut random = Random(seed);
        let existence = Existence(ExprId::fresh());
        let join_type = [Inner, LeftOuter, RightOuter, FullOuter, LeftSemi, LeftAnti, LeftSingle, existence]
            [seed as usize % 8];
        let keys = random.below(3);
        let has_condition = random.below(2) == 0;
        let variety = random.pick(&[4, 40]);
        let side = random.pick(&[BuildSide::Left, BuildSide::Right]);
        let strategy = match keys {
            0 => JoinStrategy::BroadcastNestedLoop(side),
            _ => random.pick(&[
                JoinStrategy::BroadcastHash(side),
                JoinStrategy::ShuffledHash(side),
                JoinStrategy::SortMerge,
            ]),
        };
        let types = [random.types(keys), vec![DataType::Int]].concat();
        let [(left, left_rows), (right, right_rows)] = [220, 70].map(|most| {
            let count = random.pick(&[0, 9, most, most]);
            (columns(&types), random.rows(&types, count, variety))
        });
        let join = SparkPlanKind::Join(Join {
            strategy,
            join_type,
            left_keys: Expr::columns(&left[..keys]),
            right_keys: Expr::columns(&right[..keys]),
            condition: has_condition
                .then(|| Expr::from(&left[keys]).compare(ComparisonOp::Less, &Expr::from(&right[keys]))),
            null_aware: false,
            input_sizes: [0; 2],
            left: table(&left, &left_rows, 100),
            right: table(&right, &right_rows, 30),
        });
        let actual = run_within(&join.into(), true, memory_limit(seed));
        let expected = model(join_type, &left_rows, &right_rows, keys, has_condition);
        let case = format!("seed {seed}, {join_type:?}, {strategy:?}, {types:?}");
        if join_type == LeftSingle && expected.len() > left_rows.len() {
            assert_eq!(actual.unwrap_err().condition(), "SCALAR_SUBQUERY_TOO_MANY_ROWS", "{case}");
            continue;
        }
        let actual = actual.unwrap();
        if strategy == JoinStrategy::SortMerge && join_type != FullOuter {
            let first = if join_type == RightOuter { keys + 1 } else { 0 };
            assert!(
                actual.is_sorted_by(|a, b| compare_rows(&a[first..][..keys], &b[first..][..keys]).is_le()),
                "{case}"
            );
        } else if side == BuildSide::Right && !join_type.pads_left() && memory_limit(seed) == "auto" {
            assert!(actual == expected, "the probing side's order is kept: {case}");
        }
        assert_same_rows(actual, expected, &case);
    }
}

#[test]
fn not_in_keeps_the_rows_that_certainly_differ_from_every_item() {
    for seed in 0..120 {
        let mut random = Random(seed);
        let (types, items) = (random.types(1), random.pick(&[0, 1, 3, 20]));
        let [(left, values), (right, items)] =
            [220, items].map(|count| (columns(&types), random.rows(&types, count, 9)));
        let join = Join {
            strategy: JoinStrategy::BroadcastHash(BuildSide::Right),
            join_type: LeftAnti,
            left_keys: Expr::columns(&left),
            right_keys: Expr::columns(&right),
            condition: None,
            null_aware: true,
            input_sizes: [0; 2],
            left: table(&left, &values, 100),
            right: table(&right, &items, 7),
        };
        let differ = |a: &Value, b: &Value| !a.is_null() && !b.is_null() && a.compare(b).is_ne();
        let expected =
            values.into_iter().filter(|value| items.iter().all(|item| differ(&value[0], &item[0])));
        assert_same_rows(
            run_within(&SparkPlanKind::Join(join).into(), true, memory_limit(seed)).unwrap(),
            expected.collect(),
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn a_shuffled_merge_join_sorts_nothing() {
    let sides = [0, 1].map(|_| columns(&[DataType::Int]));
    let [left, right] = sides.each_ref().map(|side| {
        let shuffle = catalyst_planner::Shuffle::Hash { keys: Expr::columns(side), partitions: 200 };
        let child = SparkPlanKind::Exchange {
            origin: catalyst_planner::ShuffleOrigin::EnsureRequirements,
            shuffle,
            child: table(side, &[vec![2.into()], vec![1.into()]], 2),
        }
        .into();
        SparkPlanKind::Sort { order: vec![SortOrder::ascending((&side[0]).into())], global: false, child }
            .into()
    });
    let [left_keys, right_keys] = sides.each_ref().map(Expr::columns);
    let strategy = JoinStrategy::SortMerge;
    let join = Join {
        strategy,
        join_type: LeftSemi,
        left_keys,
        right_keys,
        condition: None,
        null_aware: false,
        input_sizes: [0; 2],
        left,
        right,
    };
    assert_eq!(run(SparkPlanKind::Join(join)).unwrap(), [[2.into()], [1.into()]]);
}
