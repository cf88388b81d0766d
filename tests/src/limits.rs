//! What `docs/limits.md` promises. A test's thread has a small stack, so these also show that nothing overflows it.

use catalyst_session::{AnyPlan, DataFrame, ExplainMode, PlanPhase};

use crate::sandbox::Sandbox;

/// `item` for each number below `count`, which takes the place of each `#`. `@` is the number after it.
fn each(count: usize, item: &str, separator: &str) -> String {
    let numbered =
        |number: usize| item.replace('#', &number.to_string()).replace('@', &(number + 1).to_string());
    Vec::from_iter((0..count).map(numbered)).join(separator)
}

fn nest(count: usize, open: &str, inside: &str, close: &str) -> String {
    [&open.repeat(count), inside, &close.repeat(count)].concat()
}

/// A chain of CTEs after `t0`, in which `step` reads `t#`.
fn ctes(count: usize, first: &str, step: &str) -> String {
    format!("WITH t0 AS ({first}), {} SELECT * FROM t{count}", each(count, &format!("t@ AS ({step})"), ","))
}

#[track_caller]
fn assert_gives(sql: &str, expected: &str) {
    let sandbox = Sandbox::new();
    let frame = sandbox.session.sql(sql).unwrap();
    assert_eq!(sandbox.printed(&frame).join(" "), expected);
    assert!(frame.query_execution().explain(ExplainMode::Extended).unwrap().contains("Physical Plan"));
}

#[track_caller]
fn assert_refused(sql: &str, condition: &str) {
    let error = Sandbox::new().error(sql);
    assert!(error.condition().starts_with(condition), "{:.300}", error.to_string());
}

#[test]
fn long_expressions_work() {
    let count = |condition: String| format!("SELECT count(*) FROM range(-5, 5) WHERE {condition}");
    assert_gives(&count(each(5000, "id = #", " OR ")), "5");
    assert_gives(&count(each(2000, "id <> @", " AND ")), "6");
    assert_gives(&count(format!("id IN ({})", each(10_000, "@", ","))), "4");
    assert_gives(&format!("SELECT {} FROM range(1, 2)", each(5000, "id", " + ")), "5000");
    assert_gives(&format!("SELECT CASE id {} END FROM range(7, 8)", each(2000, "WHEN # THEN @", " ")), "8");
    assert_gives(&format!("SELECT {} FROM range(1)", nest(200, "if(id < 0, 0, 1 + ", "0", ")")), "200");
}

#[test]
fn long_and_wide_plans_work() {
    assert_gives(&format!("SELECT sum(a) FROM ({})", each(1000, "SELECT @ AS a", " UNION ALL ")), "500500");
    assert_gives(&format!("SELECT count(*) FROM VALUES {}", each(5000, "(#, 'x')", ",")), "5000");
    assert_gives(&format!("SELECT * FROM range(101) {}", each(100, "EXCEPT ALL SELECT #", " ")), "100");
    assert_gives(&ctes(200, "SELECT id FROM range(1)", "SELECT id + 1 AS id FROM t#"), "200");
    assert_gives(
        &ctes(40, "SELECT id FROM range(1)", "SELECT r.id + s.id + 1 AS id FROM t# AS r, t0 AS s"),
        "40",
    );
    assert_gives(&nest(300, "SELECT id + 1 AS id FROM (", "SELECT id FROM range(1)", ")"), "300");
    assert_gives(&format!("SELECT * FROM range(1) {}", each(100, "JOIN range(2) USING (id)", " ")), "0");
    let (wide, columns) = (each(2000, "id + # AS c#", ","), each(2000, "c#", ","));
    let grouped =
        format!("SELECT c1999 FROM (SELECT {wide} FROM range(2)) GROUP BY {columns} ORDER BY {columns}");
    assert_gives(&grouped, "1999 2000");
}

/// The sizes of the plans that rules change stand in for their time.
#[test]
fn the_analysis_of_a_chain_grows_with_its_length() {
    let work = |sql: String| {
        let steps = Sandbox::new().session.plan(&sql).unwrap().steps_up_to(PlanPhase::Analyzed).unwrap();
        let size = |plan: &AnyPlan| if let AnyPlan::Logical(plan) = plan { plan.extent().size } else { 0 };
        steps.iter().map(|step| size(&step.firing.before)).sum::<u32>()
    };
    let chain = |count| work(ctes(count, "SELECT 1 AS a", "SELECT a + 1 AS a FROM t#"));
    assert!(chain(200) < 5 * chain(50));
}

#[test]
fn a_long_chain_of_data_frames_works() {
    let sandbox = Sandbox::new();
    let step = |frame: DataFrame, _| frame.with_column("id", "id + 1").unwrap().filter("id > 0").unwrap();
    let frame = (0..100).fold(sandbox.session.sql("SELECT * FROM range(1)").unwrap(), step);
    assert_eq!(sandbox.printed(&frame), ["100"]);
}

#[test]
fn a_condition_is_not_pushed_down_until_it_is_huge() {
    let doubling = ctes(60, "SELECT id FROM range(2)", "SELECT id - id AS id FROM t#");
    assert_gives(&format!("{doubling} WHERE id = 0"), "0 0");
}

#[test]
fn what_is_too_deep_is_refused() {
    assert_refused(&format!("SELECT {}", nest(100_000, "(", "1", ")")), "FAILED_TO_PARSE_TOO_COMPLEX");
    assert_refused(
        &format!("SELECT {}", nest(20, "IDENTIFIER(upper(", "'a'", "))")),
        "FAILED_TO_PARSE_TOO_COMPLEX",
    );
    for link in [" + 1", "::int", "[0]", " UNION SELECT 1", " |> WHERE true"] {
        assert_refused(&format!("SELECT 1{}", link.repeat(11_000)), "PLAN_TOO_COMPLEX");
    }
    assert_refused(&format!("SELECT NULL::{}", nest(101, "ARRAY<", "INT", ">")), "TYPE_TOO_COMPLEX");
    assert_refused(&format!("SELECT {}", nest(101, "array(", "1", ")")), "TYPE_TOO_COMPLEX");
    let sandbox = Sandbox::new();
    sandbox.run("DECLARE again = 'EXPLAIN EXECUTE IMMEDIATE again'");
    assert_eq!(sandbox.error("EXECUTE IMMEDIATE again").condition(), "FAILED_TO_PARSE_TOO_COMPLEX");
}

#[test]
fn what_doubles_at_each_level_is_refused() {
    for (open, close) in
        [("nullif(", ", 1)"), ("int(", " BETWEEN 0 AND 1)"), ("CASE ", " WHEN 0 THEN 1 WHEN 1 THEN 0 END")]
    {
        assert_refused(&format!("SELECT {} FROM range(1)", nest(60, open, "id", close)), "PLAN_TOO_COMPLEX");
    }
    assert_refused(&ctes(60, "SELECT 1 AS a", "SELECT * FROM t# UNION SELECT * FROM t#"), "PLAN_TOO_COMPLEX");
    assert_refused(&ctes(60, "SELECT 1 AS a", "SELECT struct(a, a AS b) AS a FROM t#"), "TYPE_TOO_COMPLEX");
}

#[test]
fn an_endless_recursion_is_refused() {
    let endless = |step| format!("WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL {step}) SELECT count(*) FROM r");
    assert_refused(&endless("SELECT n + 1 FROM r"), "RECURSION_LEVEL_LIMIT_EXCEEDED");
    assert_refused(&endless("SELECT n FROM r, range(2000)"), "RECURSION_ROW_LIMIT_EXCEEDED");
}

#[test]
fn a_huge_value_is_refused() {
    let strings = [
        "repeat('x', 2000000000)",
        "space(2000000000 - int(id))",
        "lpad('x', 2000000000, 'ab')",
        "try_to_binary(repeat('ab', 200000000))",
        "repeat(repeat('x', 100000), 100000)",
        "replace(space(100000), ' ', space(100000))",
        "regexp_replace(space(1000000), '.+', repeat('$0', 100000))",
        "array_join(array_repeat('x', 100000), space(100000))",
        "format_string('%2000000000d', 1)",
        "array_repeat(array_repeat(id, 100000), 100000)",
        "zip_with(sequence(1, 1000), array(1), (a, b) -> space(10000000))",
        "array_repeat(space(100000), 100000)",
    ];
    let arrays = [
        "sequence(id, 2000000000)",
        "array_repeat(1, 2000000000)",
        "array_insert(array(1), 2000000000, 1)",
        "array_repeat(array_repeat(true, 10000), 10000)",
        "array_repeat(struct(1Y, 2Y, 3Y), 10000000)",
        "array_insert(array(struct(1, 2, 3)), 10000000, NULL)",
        &format!("arrays_zip(sequence(1, 100000), {})", each(200, "array(#)", ", ")),
    ];
    for (calls, condition) in [(&strings[..], "VALUE_TOO_LARGE"), (&arrays, "COLLECTION_SIZE_LIMIT_EXCEEDED")]
    {
        calls.iter().for_each(|call| assert_refused(&format!("SELECT {call} FROM range(2)"), condition));
    }
}

#[test]
fn values_that_are_too_large_only_together_are_made_apart() {
    assert_gives("SELECT max(bit_length(space(100000000 + int(id)))) FROM range(3)", "800000016");
}

#[test]
fn a_large_array_is_not_copied_for_a_whole_batch() {
    let large = "(SELECT sequence(id, 1000000) AS a FROM range(1))";
    let first_two = |query: String| format!("SELECT size(a) + x FROM ({query} LIMIT 2)");
    assert_gives(&first_two(format!("SELECT a, explode(a) AS x FROM {large}")), "1000001 1000002");
    assert_gives(&first_two(format!("SELECT a, id AS x FROM {large}, range(5000)")), "1000001 1000002");
    assert_gives(
        &format!("SELECT count(*) FROM range(40) SEMI JOIN {large} ON a[int(id)] % 2 = id % 4"),
        "20",
    );
    for window in ["", "ORDER BY id"] {
        assert_refused(
            &format!("SELECT collect_list(id) OVER ({window}) FROM range(20000)"),
            "VALUE_TOO_LARGE",
        );
    }
}

#[test]
fn the_deepest_types_are_sorted_stored_and_read_back() {
    let sandbox = Sandbox::new();
    for open in ["array(", "named_struct('a', "] {
        let query = format!("SELECT DISTINCT {} AS a FROM range(2) ORDER BY a", nest(100, open, "id", ")"));
        for format in ["parquet", "orc", "json"] {
            sandbox.run(&format!("INSERT OVERWRITE DIRECTORY 'out' USING {format} {query}"));
            assert_eq!(sandbox.sorted(&format!("SELECT * FROM {format}.out")), sandbox.run(&query));
        }
        assert_refused(&format!("INSERT OVERWRITE DIRECTORY 'out' USING avro {query}"), "TYPE_TOO_COMPLEX");
    }
    let table = |levels| format!("CREATE TABLE t (a {})", nest(levels, "STRUCT<a: ", "INT", ">"));
    assert_eq!(sandbox.error(&table(100)).condition(), "TYPE_TOO_COMPLEX");
    assert!(sandbox.run(&format!("{}; TABLE t", table(40))).is_empty());
}
