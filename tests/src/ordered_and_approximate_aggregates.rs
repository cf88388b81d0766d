//! Aggregates that keep more than a running total.

use crate::sandbox::Sandbox;

#[track_caller]
fn assert_row(query: &str, expected: &str) {
    assert_eq!(Sandbox::new().run(query), [expected]);
}

#[test]
fn percentiles_in_both_directions() {
    let calls = ["cont(0.3)", "disc(0.3)"].map(|call| {
        format!(
            "percentile_{call} WITHIN GROUP (ORDER BY id), percentile_{call} WITHIN GROUP (ORDER BY id DESC)"
        )
    });
    assert_row(&format!("SELECT {} FROM range(5)", calls.join(", ")), "1.2\t2.8\t1.0\t3.0");
    assert_row("SELECT percentile(id, 0.5, id), percentile(id, array()) FROM range(5)", "3.0\tNULL");
    assert_row(
        "SELECT percentile(x, array(0, 0.5, 1)) FROM VALUES (double('inf')), (double('inf')), (double('nan')), (-0.0D) t(x)",
        "[-0.0,Infinity,NaN]",
    );
}

#[test]
fn the_legacy_discrete_percentile_rounds_down() {
    let query = "SELECT percentile_disc(0.7) WITHIN GROUP (ORDER BY id) FROM range(5)";
    assert_row(query, "3.0");
    assert_row(&format!("SET spark.sql.legacy.percentileDiscCalculation=true; {query}"), "2.0");
}

/// The expected values follow from the numbers themselves.
#[test]
fn states_survive_being_shared_among_threads() {
    let calls = "median(id), mode(least(id, 299990)), max_by(id, -id, 2), try_sum(id), bit_or(id), \
                 abs(approx_percentile(id, 0.5) - 149999) <= 30";
    assert_row(
        &format!("SELECT {calls} FROM range(300000)"),
        "149999.5\t299990\t[0,1]\t44999850000\t524287\ttrue",
    );
}

#[test]
fn distinct_counts_are_estimated_from_the_same_hashes() {
    let calls = ["id % 100", "id % 1000", "id % 3000", "id"].map(|of| format!("approx_count_distinct({of})"));
    assert_row(&format!("SELECT {} FROM range(100000)", calls.join(", ")), "103\t1026\t2770\t95546");
}

/// Between 2.5 and 5 values for each register, the estimate is corrected otherwise than in Spark.
#[test]
fn distinct_counts_keep_their_deviation_where_they_are_corrected() {
    let errors = "SELECT approx_count_distinct(id) / 1400 - 1 AS error FROM range(140000) GROUP BY id % 100";
    assert_row(
        &format!("SELECT abs(avg(error)) < 0.015, stddev(error) < 0.05 FROM ({errors})"),
        "true\ttrue",
    );
}

#[test]
fn a_histogram_is_made_for_each_partition_and_then_merged() {
    let bins = r#"[{"x":0,"y":2.0},{"x":2,"y":1.0},{"x":3,"y":2.0}]"#;
    assert_row("SELECT histogram_numeric(id, 3) FROM range(5)", bins);
}

#[test]
fn joined_strings_put_null_keys_where_they_are_asked_for() {
    let calls = ["y", "y DESC"].map(|order| format!("listagg(x) WITHIN GROUP (ORDER BY {order})"));
    assert_row(
        &format!("SELECT {} FROM VALUES ('a', 1), ('b', 1), ('c', NULL) t(x, y)", calls.join(", ")),
        "cab\tabc",
    );
}

#[test]
fn collections_keep_nulls_on_request() {
    assert_row("SELECT collect_list(nullif(id, 1)) RESPECT NULLS FROM range(3)", "[0,null,2]");
    assert_row("SELECT collect_union(array(id, 1, NULL)) FROM range(3)", "[0,1,2]");
}

#[test]
fn a_counter_has_no_growth_after_a_reset() {
    let readings = "VALUES (1, 5), (2, NULL), (3, 7), (4, 2), (5, 3) t(at, n)";
    let sandbox = Sandbox::new();
    let growth = sandbox.run(&format!("SELECT counter_diff(n) OVER (ORDER BY at) FROM {readings}"));
    assert_eq!(growth, ["NULL", "NULL", "2", "NULL", "1"]);
    let negative = sandbox.error("SELECT counter_diff(-1) OVER (ORDER BY 1)");
    assert_eq!(negative.condition(), "COUNTER_DIFF_NEGATIVE_COUNTER_VALUE");
}
