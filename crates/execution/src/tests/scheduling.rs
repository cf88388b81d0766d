use catalyst_expressions::{ArithmeticOp, Expr, lit};
use catalyst_logical::Range;
use catalyst_planner::{RowRange, Shuffle};
use catalyst_types::{Batch, Error};

use super::*;
use crate::schedule::{Morsel, Order, fold, stream};

fn range(start: i64, end: i64, step: i64) -> SparkPlan {
    let range = Range { start, end, step, splits: None, output: Attribute::new("id", DataType::Long, false) };
    SparkPlanKind::Range { range, slices: 2 }.into()
}

fn numbers(plan: impl Into<SparkPlan>) -> Result<Vec<i64>> {
    Ok(run(plan)?.iter().filter_map(|row| row[0].as_integer()).collect())
}

#[test]
fn ranges_and_unions_keep_their_order() {
    let union = SparkPlanKind::Union(vec![range(0, 200_000, 1), range(i64::MAX, i64::MIN, i64::MIN / 2)]);
    let expected = (0..200_000).chain([i64::MAX, i64::MAX / 2, -1, i64::MIN / 2 - 1]);
    assert!(numbers(union).unwrap().into_iter().eq(expected));
}

#[test]
fn a_limit_hides_exactly_the_errors_after_it() {
    let child = range(-50_001, i64::MAX, 1);
    let list = vec![
        lit(7i64).arithmetic(ArithmeticOp::IntegralDivide, &Expr::from(&child.output()[0]), true).alias("q"),
    ];
    let child = SparkPlan::from(SparkPlanKind::Project { list, child });
    let last_two = |limit| {
        let rows = RowRange { limit: Some(limit), offset: limit - 2 };
        numbers(SparkPlanKind::GlobalLimit { rows, child: child.clone() }).map_err(|error| error.condition())
    };
    assert_eq!(last_two(50_001), Ok(vec![-3, -7]));
    assert_eq!(last_two(50_002), Err("DIVIDE_BY_ZERO"));
}

#[test]
fn a_reused_exchange_is_one_pipeline() {
    let exchange = SparkPlan::from(SparkPlanKind::Exchange {
        origin: catalyst_planner::ShuffleOrigin::EnsureRequirements,
        shuffle: Shuffle::Single,
        child: range(0, 2, 1),
    });
    let reused =
        SparkPlanKind::ReusedExchange { output: columns(&[DataType::Long]), exchange: exchange.clone() };
    let union = SparkPlan::from(SparkPlanKind::Union(vec![exchange, reused.into()]));
    assert_eq!(crate::explain_codegen(&union, &SqlConf::default()).unwrap().matches("Range").count(), 1);
    assert_eq!(numbers(union).unwrap(), [0, 1, 0, 1]);
}

/// A morsel that fails in the given way, and then some that never end.
fn doomed(fail: fn() -> Error) -> Vec<Morsel> {
    let endless = || Morsel::new(1000, || Ok(Box::new(std::iter::repeat(Ok(Batch::new(Vec::new(), 1))))));
    vec![Morsel::new(1000, move || Err(fail())), endless(), endless()]
}

#[test]
fn an_error_or_a_panic_stops_every_worker() {
    let failures: [fn() -> Error; 2] = [|| Error::internal("broken"), || panic!("broken")];
    for fail in failures {
        let folded = fold(doomed(fail), Order::Any, |share| Ok(share.count()));
        assert!(folded.unwrap_err().message().contains("broken"));
        let streamed = stream(doomed(fail), &mut |_| Ok(ControlFlow::Continue(())));
        assert!(streamed.unwrap_err().message().contains("broken"));
    }
}
