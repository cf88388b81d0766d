//! Queries whose meaning depends on several phases agreeing.

use crate::sandbox::Sandbox;

#[test]
fn firings_show_a_plan_before_its_subqueries_are_planned() {
    let execution =
        Sandbox::new().session.plan("SELECT (SELECT max(id) FROM range(3)) FROM range(2)").unwrap();
    assert!(
        execution
            .steps_up_to(catalyst_session::PlanPhase::Physical)
            .unwrap()
            .iter()
            .any(|step| step.firing.rule == "PlanSubqueries")
    );
}

#[test]
fn having_prefers_a_field_of_a_key_and_order_by_the_select_list() {
    let sql = "SELECT named_struct('n', -s.n) AS s FROM (SELECT named_struct('n', id) AS s FROM range(4)) GROUP BY s";
    assert_eq!(
        Sandbox::new().run(&format!("{sql} HAVING s.n > 1 ORDER BY s.n")),
        [r#"{"n":-3}"#, r#"{"n":-2}"#]
    );
}

#[test]
fn a_sort_reaches_the_keys_below_lateral_aliases() {
    let sql = "SELECT sum(id) AS total, total * 2 FROM range(4) GROUP BY id % 2 ORDER BY id % 2 DESC";
    assert_eq!(Sandbox::new().run(sql), ["4\t8", "2\t4"]);
}

#[test]
fn a_lateral_subquery_expands_the_star_of_an_outer_table() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.sorted("SELECT * FROM range(2) AS r, LATERAL (SELECT r.*)"), ["0\t0", "1\t1"]);
    assert_eq!(sandbox.error("SELECT nope.* FROM range(2)").condition(), "CANNOT_RESOLVE_STAR_EXPAND");
}

#[test]
fn several_inserts_are_all_checked_before_any_runs() {
    let sandbox = Sandbox::new();
    let first =
        "WITH n AS (SELECT * FROM range(4)) FROM n INSERT OVERWRITE DIRECTORY 'low' SELECT id WHERE id = 0";
    let error = sandbox.error(&format!("{first} INSERT INTO nowhere SELECT id"));
    assert_eq!((error.condition(), sandbox.names_in(".").len()), ("TABLE_OR_VIEW_NOT_FOUND", 0));
    sandbox.run(&format!("{first} INSERT OVERWRITE DIRECTORY 'high' SELECT id WHERE id = 3"));
    assert_eq!([sandbox.text_in("low"), sandbox.text_in("high")], ["0\n", "3\n"]);
}

#[test]
fn a_target_above_the_input_of_a_subquery_or_of_another_insert_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("INSERT OVERWRITE DIRECTORY 'lake/ids' USING parquet SELECT 1 AS id");
    sandbox.error("INSERT OVERWRITE DIRECTORY 'lake' SELECT (SELECT max(id) FROM parquet.`lake/ids`)");
    sandbox.error(
        "FROM range(1) INSERT OVERWRITE DIRECTORY 'lake' SELECT id
         INSERT OVERWRITE DIRECTORY 'out' SELECT (SELECT max(id) FROM parquet.`lake/ids`)",
    );
    assert_eq!(sandbox.run("SELECT * FROM parquet.`lake/ids`"), ["1"]);
}

#[test]
fn a_temporary_view_cannot_replace_itself_in_another_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.run("CREATE TEMP VIEW Totals AS SELECT 1 AS n");
    assert_eq!(
        sandbox.error("CREATE OR REPLACE TEMP VIEW totals AS TABLE TOTALS").condition(),
        "RECURSIVE_VIEW"
    );
}

#[test]
fn maps_with_the_same_entries_are_one_group() {
    for compiled in [true, false] {
        let script = format!(
            "SET spark.sql.codegen.wholeStage={compiled};
             SELECT m, count(*) FROM (SELECT CASE id % 3 WHEN 0 THEN map(1, 0D, 2, 5D) WHEN 1 THEN map(2, 5D, 1, -0D) END AS m
             FROM range(30000)) GROUP BY m"
        );
        assert_eq!(Sandbox::new().sorted(&script), ["NULL\t10000", "{1:0.0,2:5.0}\t20000"]);
    }
}

#[test]
fn a_distinct_aggregate_sees_through_the_order_of_a_map() {
    let maps = "VALUES (map(1, 2, 3, 4)), (map(3, 4, 1, 2)), (map(1, 2)) AS t(m)";
    assert_eq!(Sandbox::new().run(&format!("SELECT count(DISTINCT m) FROM {maps}")), ["2"]);
}

#[test]
fn both_readers_of_a_random_cte_see_the_same_rows() {
    let sql = "WITH q AS (SELECT rand() AS r FROM range(50000)), w AS (SELECT r FROM q WHERE r < 0.5)
               SELECT count(*) FROM (SELECT * FROM w EXCEPT ALL SELECT * FROM w)";
    assert_eq!(Sandbox::new().run(sql), ["0"]);
}

#[test]
fn a_repeatable_sample_has_sparks_rows() {
    let sql = "SELECT * FROM (SELECT * FROM range(0, 20, 1, 2)) TABLESAMPLE (30 PERCENT) REPEATABLE (5)";
    assert_eq!(Sandbox::new().run(sql), ["0", "1", "5", "6", "8", "9", "10", "16"]);
}

#[test]
fn a_setting_decides_between_nested_ctes() {
    let sandbox = Sandbox::new();
    let policy = "SET spark.sql.legacy.ctePrecedencePolicy";
    let sql = "WITH t AS (SELECT 1) SELECT (WITH t AS (SELECT 2) TABLE t)";
    assert_eq!(sandbox.run(sql), ["2"]);
    assert_eq!(sandbox.run(&format!("{policy}=LEGACY; {sql}")), ["1"]);
    sandbox.run(&format!("{policy}=EXCEPTION"));
    assert_eq!(sandbox.error(sql).condition(), "AMBIGUOUS_ALIAS_IN_NESTED_CTE");
    assert_eq!(sandbox.run("WITH t AS (SELECT 1) SELECT * FROM (WITH t AS (SELECT 2) TABLE t)"), ["2"]);
}

#[test]
fn a_scan_gives_only_the_fields_that_are_read() {
    let sandbox = Sandbox::new();
    sandbox.run("CREATE TABLE p USING parquet AS SELECT named_struct('x', 1, 'y', 2, 'z', 3) AS s");
    let plan = |sql| sandbox.run(&format!("EXPLAIN {sql}")).concat();
    assert!(plan("SELECT s.z FROM p WHERE s.y = 2").contains("struct<s:struct<y:int,z:int>>"));
    assert!(plan("SELECT s FROM p WHERE s.y = 2").contains("struct<s:struct<x:int,y:int,z:int>>"));
    assert_eq!(sandbox.run("SELECT s.z FROM p WHERE s.y = 2"), ["3"]);
}

#[test]
fn a_quoted_name_can_be_a_pattern() {
    let sql = "SET spark.sql.parser.quotedRegexColumnNames=true; SELECT `A.` FROM VALUES (1, 2, 3) AS t(a1, b1, a2)";
    assert_eq!(Sandbox::new().run(sql), ["1\t3"]);
}

#[test]
fn the_one_empty_grouping_set_gives_a_row_for_no_input() {
    assert_eq!(Sandbox::new().run("SELECT count(*) FROM range(0) GROUP BY GROUPING SETS (())"), ["0"]);
}

#[test]
fn the_hidden_key_of_a_using_join_is_within_reach() {
    let joined = "range(2) AS l FULL JOIN range(1, 3) AS r USING (id)";
    for sql in [
        format!("FROM {joined} |> WHERE r.id > 1 |> EXTEND 0 AS z |> LIMIT 5 |> SELECT r.id"),
        format!("SELECT id FROM {joined} WHERE EXISTS (SELECT 1 FROM range(9) AS i WHERE i.id = r.id - 2)"),
        format!("SELECT r.id FROM {joined} LATERAL VIEW explode(array(l.id)) AS e WHERE e IS NULL"),
    ] {
        assert_eq!(Sandbox::new().run(&sql), ["2"], "{sql}");
    }
}

#[test]
fn order_by_finds_grouping_past_a_having() {
    let sql = "SELECT id FROM range(1) GROUP BY ROLLUP (id) HAVING count(*) > 0 ORDER BY grouping(id)";
    assert_eq!(Sandbox::new().run(sql), ["0", "NULL"]);
}

#[test]
fn a_range_frame_does_not_wrap_round_at_the_largest_integer() {
    let sandbox = Sandbox::new();
    sandbox.run("SET spark.sql.ansi.enabled=false");
    for largest in ["127Y", "2147483647", "9223372036854775807L"] {
        let sql = format!(
            "SELECT count(*) OVER (ORDER BY n RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING), \
             count(*) OVER (ORDER BY n DESC RANGE 1 PRECEDING) \
             FROM VALUES (0Y), ({largest} - 1Y), ({largest}) AS t(n) ORDER BY n"
        );
        assert_eq!(sandbox.run(&sql), ["1\t1", "2\t2", "1\t1"], "{largest}");
    }
}

#[test]
fn count_if_does_not_count_a_not_in_that_a_null_stops() {
    let sql = "SELECT count_if(id NOT IN (SELECT nullif(id, 1) FROM range(2))) FROM range(4)";
    assert_eq!(Sandbox::new().run(sql), ["0"]);
}
