//! `ReplicateRows` in plans that are built by hand, which is the only way to give it any count.

use catalyst_session::DataFrame;
use catalyst_session::expressions::{Attribute, Expr, ReplicateRows};
use catalyst_session::logical::{Generate, PlanKind};
use catalyst_session::types::Result;

use crate::sandbox::Sandbox;

/// Replicates the other columns of `query` by its first.
fn replicate(sandbox: &Sandbox, query: &str) -> Result<DataFrame> {
    let child = sandbox.session.plan(query)?.analyzed().clone();
    let (count, columns) = child.output().split_first().unwrap();
    let generate = Generate {
        outer: false,
        qualifier: None,
        generator: ReplicateRows::of(count.into(), Expr::columns(columns)),
        unrequired: (0..=columns.len()).collect(),
        generated: columns.iter().map(Attribute::with_fresh_id).collect(),
        child: child.clone(),
    };
    sandbox.session.data_frame(PlanKind::Generate(generate).into())
}

fn in_both_modes(test: impl Fn(&Sandbox)) {
    for compiled in [true, false] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("SET spark.sql.codegen.wholeStage={compiled}"));
        test(&sandbox);
    }
}

#[test]
fn copies_follow_their_row_and_keep_nulls_and_maps() {
    in_both_modes(|sandbox| {
        let frame = replicate(
            sandbox,
            "VALUES (2L, 'a', map(1, 2)), (0L, 'b', NULL), (-3L, 'c', NULL), (1L, NULL, NULL)",
        )
        .unwrap();
        assert_eq!(sandbox.printed(&frame), ["a\t{1:2}", "a\t{1:2}", "NULL\tNULL"]);
    });
}

#[test]
fn a_huge_count_under_a_limit_ends() {
    in_both_modes(|sandbox| {
        let frame = replicate(sandbox, "SELECT 1000000000000L, 'again'").unwrap();
        assert_eq!(sandbox.printed(&frame.limit(5).unwrap()), ["again"; 5]);
        assert_eq!(sandbox.printed(&frame.limit(5).unwrap().select(&["count(*)"]).unwrap()), ["5"]);
    });
}

#[test]
fn a_bad_count_is_an_error() {
    in_both_modes(|sandbox| {
        let condition =
            |query| replicate(sandbox, query).and_then(|frame| frame.collect()).unwrap_err().condition();
        assert_eq!(condition("SELECT CAST(NULL AS BIGINT), 1"), "NOT_NULL_ASSERT_VIOLATION");
        assert_eq!(condition("SELECT 2, 1"), "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE");
    });
}

#[test]
fn its_operator_is_outside_every_stage_and_sql_cannot_call_it() {
    let sandbox = Sandbox::new();
    let plan = sandbox.run("EXPLAIN SELECT id FROM range(9) EXCEPT ALL SELECT 1").remove(0);
    assert!(plan.contains("+- Generate replicaterows("), "{plan}");
    let from_data_frame = sandbox.session.sql("SELECT 1 AS a").unwrap().select(&["replicaterows(2L, a)"]);
    assert_eq!(from_data_frame.err().unwrap().condition(), "UNRESOLVED_ROUTINE");
}
