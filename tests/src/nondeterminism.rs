//! Functions that give each row another value are repeatable, however the threads share the rows.

use crate::sandbox::Sandbox;

#[test]
fn each_partition_draws_sparks_sequence() {
    let query = "SELECT round(rand(0), 4), monotonically_increasing_id(), spark_partition_id() FROM range(3)";
    let expected = ["0.7605\t0\t0", "0.6364\t8589934592\t1", "0.5994\t8589934593\t1"];
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(query), expected);
    assert_eq!(sandbox.run(&format!("SET spark.sql.codegen.wholeStage=false; {query}")), expected);
}

#[test]
fn a_branch_draws_only_for_the_rows_that_take_it() {
    let drawn = Sandbox::new().run("SELECT if(id % 2 = 1, round(rand(0), 4), NULL) FROM range(0, 4, 1, 1)");
    assert_eq!(drawn, ["NULL", "0.7605", "NULL", "0.5234"]);
}

#[test]
fn a_frame_gives_the_same_values_each_time_it_runs() {
    let sandbox = Sandbox::new();
    for source in ["range(0, 200000, 1, 7)", "VALUES (1), (2)"] {
        let query = format!("SELECT bit_xor(bigint(r * 1e18)) FROM (SELECT rand() AS r FROM {source})");
        let frame = sandbox.session.sql(&query).unwrap();
        assert_eq!(sandbox.printed(&frame), sandbox.printed(&frame));
    }
}

#[test]
fn ids_are_unique_after_a_sort_and_a_union() {
    let rows =
        "(SELECT id FROM range(150000) ORDER BY -id LIMIT 140000) UNION ALL SELECT id FROM range(60000)";
    let query =
        format!("SELECT count(DISTINCT n) FROM (SELECT monotonically_increasing_id() AS n FROM ({rows}))");
    assert_eq!(Sandbox::new().run(&query), ["200000"]);
}

#[test]
fn an_error_is_not_hidden_by_drawing_again() {
    let error = Sandbox::new().error("SELECT 1 / monotonically_increasing_id() FROM range(8)");
    assert_eq!(error.condition(), "DIVIDE_BY_ZERO");
}

#[test]
fn the_rounds_of_a_recursion_draw_different_values() {
    let walk = "SELECT 0, 0D UNION ALL SELECT n + 1, rand() FROM walk WHERE n < 5";
    let query = format!("WITH RECURSIVE walk(n, r) AS ({walk}) SELECT count(DISTINCT r) FROM walk");
    assert_eq!(Sandbox::new().run(&query), ["6"]);
}

#[test]
fn a_row_knows_its_file() {
    let sandbox = Sandbox::new();
    sandbox.run("INSERT OVERWRITE DIRECTORY 'out' USING parquet SELECT 1 AS n");
    let file = sandbox.names_in("out").into_iter().find(|name| name.starts_with("part-")).unwrap();
    let uri = format!("file://{}/out/{file}", sandbox.root().display());
    assert_eq!(sandbox.run("SELECT input_file_name() FROM parquet.`out`"), [uri]);
}
