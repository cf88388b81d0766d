use catalyst_expressions::{Expr, SortOrder};
use catalyst_planner::RowRange;

use super::random::Random;
use super::*;

fn compare(order: &[SortOrder], a: &Row, b: &Row) -> Ordering {
    let by = |((by, a), b): ((&SortOrder, &Value), &Value)| {
        let ascending = if a.is_null() || b.is_null() { by.nulls_first } else { by.ascending };
        if ascending { a.compare(b) } else { b.compare(a) }
    };
    order.iter().zip(a).zip(b).map(by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

#[test]
fn sort_and_top_n_match_a_stable_sort() {
    for seed in 0..100 {
        let mut random = Random(seed);
        let types = random.types(2 + seed as usize % 3);
        let (count, variety) = (random.pick(&[0, 50, 50, 2000]), random.pick(&[6, 100]));
        let (input, mut rows) = (columns(&types), random.rows(&types, count, variety));
        let by = |column: &Attribute| SortOrder {
            child: column.into(),
            ascending: random.below(2) == 0,
            nulls_first: random.below(2) == 0,
        };
        let (order, child): (Vec<_>, _) =
            (input[..types.len() - 1].iter().map(by).collect(), table(&input, &rows, 20));
        rows.sort_by(|a, b| compare(&order, a, b));

        let sort = SparkPlanKind::Sort { order: order.clone(), global: true, child: child.clone() };
        assert!(run(sort).unwrap() == rows, "seed {seed}, {types:?}");

        let (limit, offset) = (random.pick(&[0, 1, 10, 300]), random.pick(&[0, 3]));
        let range = RowRange { limit: Some(limit), offset };
        let top =
            SparkPlanKind::TakeOrderedAndProject { rows: range, order, list: Expr::columns(&input), child };
        assert!(run(top).unwrap().iter().eq(rows.iter().take(limit).skip(offset)), "seed {seed}, {types:?}");
    }
}

#[test]
fn a_sort_in_pieces_orders_any_input() {
    let shapes: [fn(u32) -> u32; 4] = [|n| n, |n| !n, |n| n % 3, |n| n.wrapping_mul(0x9e37_79b9)];
    for (shape, length) in shapes.into_iter().flat_map(|shape| [0, 1, 200, 513, 5000].map(|n| (shape, n))) {
        let mut items: Vec<u32> = (0..length).map(shape).collect();
        let mut expected = items.clone();
        expected.sort();
        crate::schedule::sort_by_key(&mut items, |item| *item).unwrap();
        assert_eq!(items, expected);
    }
}

#[test]
fn a_sort_stops_once_it_is_cancelled() {
    let (job, mut items) = (crate::Job::default(), Vec::from_iter((0..5000).map(|n| n * 37 % 5000)));
    let cancel = |item: &u32| {
        job.cancel();
        *item
    };
    let outcome = job.run(|| crate::schedule::sort_by_key(&mut items, cancel));
    assert_eq!(outcome.unwrap_err().condition(), "OPERATION_CANCELED");
    assert!(!items.is_sorted());
}
