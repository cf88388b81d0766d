use catalyst_expressions::{ArithmeticOp, ComparisonOp, Expr, ExprId, Subquery, SubqueryKind, lit};
use catalyst_logical::{Plan, PlanKind};

use super::*;

fn numbers(count: i32) -> SparkPlan {
    table(&columns(&[DataType::Int]), &(0..count).map(|n| vec![(n + 7).into()]).collect::<Vec<_>>(), 1)
}

#[test]
fn a_scalar_subquery_has_at_most_one_row() {
    let value_of = |child| {
        let root = SparkPlan::from(SparkPlanKind::Subquery { id: ExprId::fresh(), scalar: true, child });
        let list = vec![Expr::from(Subquery::new(SubqueryKind::SCALAR, root)).alias("v")];
        run(SparkPlanKind::Project { list, child: numbers(2) })
    };
    assert_eq!(value_of(numbers(0)).unwrap(), [[Value::Null], [Value::Null]]);
    assert_eq!(value_of(numbers(1)).unwrap(), [[7.into()], [7.into()]]);
    assert_eq!(value_of(numbers(2)).unwrap_err().condition(), "SCALAR_SUBQUERY_TOO_MANY_ROWS");
}

/// Counts from 1 to `last`.
fn count_to(last: i32, limit: Option<i32>, max_level: Option<i32>) -> Result<Vec<Row>> {
    let [start, before, output] = [0; 3].map(|_| columns(&[DataType::Int]));
    let number = Expr::from(&before[0]);
    let step = Plan::from(PlanKind::UnionLoopRef { id: 1, output: before })
        .filter(number.compare(ComparisonOp::Less, &lit(last)))
        .project(vec![number.arithmetic(ArithmeticOp::Add, &lit(1), true).alias("n")]);
    let anchor = Plan::local(&start, vec![vec![1.into()]]);
    run(SparkPlanKind::UnionLoop { id: 1, anchor, step, output, limit, max_level })
}

#[test]
fn a_recursion_ends_with_an_empty_round_or_at_a_limit() {
    let up_to = |last: i32| (1..=last).map(|n| vec![n.into()]).collect::<Vec<Row>>();
    assert_eq!(count_to(100, None, None).unwrap(), up_to(100));
    assert_eq!(count_to(101, None, None).unwrap_err().condition(), "RECURSION_LEVEL_LIMIT_EXCEEDED");
    assert_eq!(count_to(120, Some(-1), Some(120)).unwrap(), up_to(120));
    assert_eq!(count_to(i32::MAX, Some(4), None).unwrap(), up_to(4));
}
