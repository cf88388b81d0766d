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
        let count = random.pick(&[0, 50, 50, 2000]);
        let variety = random.pick(&[6, 100]);
        let (input, mut rows) = (columns(&types), random.rows(&types, count, variety));
        let by = |column: &Attribute| SortOrder {
            child: column.into(),
            ascending: random.below(2) == 0,
            nulls_first: random.below(2) == 0,
        };
        let (order, child): (Vec<_>, _) =
            (input[..types.len() - 1].iter().map(by).collect(), table(&input, &rows, 20));
        rows.sort_by(|a, b| compare(&order, a, b));

        let run = |plan: SparkPlanKind| run_within(&plan.into(), true, memory_limit(seed));
        let sort = SparkPlanKind::Sort { order: order.clone(), global: true, child: child.clone() };
        assert!(run(sort).unwrap() == rows, "seed {seed}, {types:?}");

        let (limit, offset) = (random.pick(&[0, 1, 10, 300]), random.pick(&[0, 3]));
        let range = RowRange { limit: Some(limit), offset };
        let top =
            SparkPlanKind::TakeOrderedAndProject { rows: range, order, list: Expr::columns(&input), child };
        assert!(run(top).unwrap().iter().eq(rows.iter().take(limit).skip(offset)), "seed {seed}, {types:?}");
    }
}
