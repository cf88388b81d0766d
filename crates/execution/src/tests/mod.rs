//! Seeded property tests, which compare each operator with a naive model of it.

mod aggregates;
mod generate;
mod joins;
mod packing;
mod random;
mod scheduling;
mod sorting;
mod subqueries;
mod windows;

use std::cmp::Ordering;
use std::ops::ControlFlow;

use catalyst_expressions::Attribute;
use catalyst_planner::{SparkPlan, SparkPlanKind};
use catalyst_types::settings::{MEMORY_LIMIT, WHOLE_STAGE_CODEGEN};
use catalyst_types::{BATCH_ROWS, DataType, Result, Row, SqlConf, Value};

use crate::run_query;

fn columns(types: &[DataType]) -> Vec<Attribute> {
    types.iter().map(|data_type| Attribute::new("c", data_type.clone(), true)).collect()
}

/// A plan that gives `rows` in morsels of `morsel_rows`.
fn table(columns: &[Attribute], rows: &[Row], morsel_rows: usize) -> SparkPlan {
    let scan =
        |rows: &[Row]| SparkPlanKind::LocalTableScan { output: columns.to_vec(), rows: rows.into() }.into();
    SparkPlanKind::Union(std::iter::once(&[][..]).chain(rows.chunks(morsel_rows)).map(scan).collect()).into()
}

fn run_with(plan: &SparkPlan, vectorised: bool) -> Result<Vec<Row>> {
    run_within(plan, vectorised, "auto")
}

/// For each seed, a memory limit that is ample, or that only some pages fit, or that hardly any do.
fn memory_limit(seed: u64) -> &'static str {
    random::Random(!seed).pick(&["auto", "auto", "24k", "1k"])
}

fn run_within(plan: &SparkPlan, vectorised: bool, memory_limit: &str) -> Result<Vec<Row>> {
    let (mut conf, mut rows) = (SqlConf::default(), Vec::new());
    conf.set(MEMORY_LIMIT.key, memory_limit)?;
    conf.set(WHOLE_STAGE_CODEGEN.key, &vectorised.to_string())?;
    let plan_query = |query: &_| catalyst_planner::plan(query, &conf, &mut Default::default());
    run_query(plan, &conf, &plan_query, &mut |batch| {
        assert!((1..=2 * BATCH_ROWS).contains(&batch.rows), "a batch has {} rows", batch.rows);
        rows.extend(batch.to_rows());
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(rows)
}

fn run(plan: impl Into<SparkPlan>) -> Result<Vec<Row>> {
    run_with(&plan.into(), true)
}

fn compare_rows(a: &[Value], b: &[Value]) -> Ordering {
    a.iter().zip(b).map(|(a, b)| a.compare(b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Asserts that both have the same rows, as SQL compares them, in any order.
#[track_caller]
fn assert_same_rows(mut actual: Vec<Row>, mut expected: Vec<Row>, case: &str) {
    actual.sort_by(|a, b| compare_rows(a, b));
    expected.sort_by(|a, b| compare_rows(a, b));
    assert_eq!(actual.len(), expected.len(), "{case}");
    for (actual, expected) in actual.iter().zip(&expected) {
        assert!(
            actual.len() == expected.len() && compare_rows(actual, expected).is_eq(),
            "{case}: {actual:?} is not {expected:?}"
        );
    }
}
