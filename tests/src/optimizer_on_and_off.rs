//! Random queries give the same rows with every optional rule of the optimizer as with none.
//!
//! Each query has the two `INT` columns `a` and `b`, so that any can be the input of any other.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::random_tables::seeded;
use crate::sandbox::Sandbox;

/// `{p}` and `{q}` stand for queries, `{c}` for a condition on `l`, and `{on}` for one on both `l` and `r`.
const OPERATORS: &[&str] = &[
    "SELECT a, b FROM {p} l WHERE {c}",
    "SELECT a, b FROM {p} l WHERE {c}",
    "SELECT b AS a, a + b AS b FROM {p}",
    "SELECT 1 AS a, coalesce(b, 2) AS b FROM {p}",
    "SELECT DISTINCT a, b FROM {p}",
    "SELECT a, b FROM {p} ORDER BY a, b DESC LIMIT 3",
    "SELECT a, b FROM {p} DISTRIBUTE BY a SORT BY b",
    "SELECT l.a, r.b FROM {p} l {join} JOIN {q} r ON {on}",
    "SELECT r.a, l.b FROM {p} l {join} JOIN {q} r ON {on} WHERE {c}",
    "SELECT /*+ MERGE(r) */ l.a, l.b FROM {p} l {join} JOIN {q} r ON {on}",
    "SELECT a, b FROM {p} l SEMI JOIN {q} r ON {on}",
    "SELECT a, b FROM {p} l ANTI JOIN {q} r ON {on}",
    "{p} {set} {q}",
    "{p} {set} {q}",
    "SELECT a, int({aggregate}) AS b FROM {p} GROUP BY a",
    "SELECT int({aggregate}) AS a, int(count(DISTINCT a)) AS b FROM {p}",
    "SELECT a, int({aggregate}) AS b FROM {p} GROUP BY ROLLUP(a)",
    "SELECT a, b FROM {p} l WHERE {not} EXISTS (SELECT * FROM {q} r WHERE {on})",
    "SELECT a, b FROM {p} l WHERE {c} OR {not} EXISTS (SELECT * FROM {q} r WHERE {on})",
    "SELECT a, b FROM {p} l WHERE a {not} IN (SELECT b FROM {q})",
    "SELECT a, b FROM {p} l WHERE {c} OR b {not} IN (SELECT b FROM {q} r WHERE {on})",
    "SELECT a, (SELECT int({aggregate}) FROM {q} r WHERE {on}) AS b FROM {p} l",
    "SELECT a, b FROM {p} WHERE a <= (SELECT {aggregate} FROM {q})",
    "SELECT l.a, n AS b FROM {p} l, LATERAL (SELECT r.b AS n FROM {q} r WHERE {on})",
    "SELECT a, int(b {not} IN (SELECT a FROM {q})) AS b FROM {p}",
    "SELECT l.a, r.b FROM {p} l JOIN {q} r ON {on} AND l.b {not} IN (SELECT a FROM t)",
    "SELECT a, int({aggregate}) AS b FROM {p} GROUP BY a HAVING {not} a IN (SELECT b FROM {q})",
    "SELECT a, int(sum(n)) AS b FROM (SELECT a, count(*) AS n FROM {p} GROUP BY a, b) GROUP BY a",
    "SELECT b AS a, int({window}) AS b FROM {p}",
    "SELECT a, b FROM (SELECT a, b, row_number() OVER (ORDER BY a, b) AS n, {window} FROM {p}) WHERE n < 4",
    "WITH RECURSIVE w AS ({p} UNION ALL SELECT a + 2, b FROM w WHERE a < 3) SELECT a, b FROM w l WHERE {c}",
    "SELECT a, int({window}) AS b FROM {p}",
    "SELECT int({window}) AS a, int(min(b) OVER (PARTITION BY a)) AS b FROM {p}",
    "SELECT a, b FROM (SELECT a, b, {window} AS n FROM {p}) WHERE n <= 2",
    "SELECT a, n AS b FROM {p} LATERAL VIEW explode(array(a, b)) AS n",
    "WITH w AS {p} SELECT l.a, r.b FROM w l {join} JOIN w r ON {on}",
];

/// What each of the other holes can hold. A window never tells apart two rows that tie, unless they are equal.
const CHOICES: [(&str, &[&str]); 7] = [
    (
        "{c}",
        &[
            "l.a > 1",
            "l.b = 1",
            "l.b IS NULL",
            "l.a = l.b",
            "l.a = 1 OR l.b < 2",
            "l.a + l.b BETWEEN 1 AND 3",
            "false",
        ],
    ),
    ("{on}", &["l.a = r.a", "l.a = r.b AND r.a > 0", "l.b = r.b AND l.a > 1", "l.a <=> r.a", "l.b < r.b"]),
    ("{join}", &["INNER", "LEFT", "RIGHT", "FULL"]),
    ("{set}", &["UNION", "UNION ALL", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL"]),
    ("{not}", &["", "NOT"]),
    (
        "{aggregate}",
        &[
            "count(*)",
            "count(b)",
            "max(b)",
            "sum(DISTINCT b)",
            "count(DISTINCT b) + count(DISTINCT b % 2) + count(*)",
            "count(DISTINCT b) FILTER (WHERE b > 1)",
        ],
    ),
    (
        "{window}",
        &[
            "row_number() OVER (ORDER BY a, b)",
            "row_number() OVER (PARTITION BY a ORDER BY b)",
            "rank() OVER (PARTITION BY b ORDER BY a DESC)",
            "dense_rank() OVER (ORDER BY b)",
            "count(b) OVER (PARTITION BY a, b)",
            "sum(a) OVER (PARTITION BY a, 1 ORDER BY b)",
            "first(b) OVER (PARTITION BY a ORDER BY b ROWS UNBOUNDED PRECEDING)",
        ],
    ),
];

fn query() -> impl Strategy<Value = String> {
    let leaf = select(vec!["t", "u", "t", "u", "VALUES (1, 2), (2, NULL) AS v(a, b)"])
        .prop_map(|table| format!("(SELECT a, b FROM {table})"));
    let operator = |inner: BoxedStrategy<String>| {
        let choices = CHOICES.map(|(hole, texts)| (Just(hole), select(texts)));
        (select(OPERATORS), choices, inner.clone(), inner).prop_map(|(operator, choices, p, q)| {
            let chosen =
                choices.iter().fold(operator.to_string(), |sql, (hole, text)| sql.replace(hole, text));
            format!("({})", chosen.replace("{p}", &p).replace("{q}", &q))
        })
    };
    operator(leaf.prop_recursive(2, 16, 2, operator).boxed())
}

/// SQL for the rows of a small table.
fn table() -> impl Strategy<Value = String> {
    let value = || select(vec!["0", "1", "2", "3", "int(NULL)"]);
    vec((value(), value()).prop_map(|(a, b)| format!("({a}, {b})")), 1..8).prop_map(|rows| rows.join(", "))
}

/// The name of every rule, and some other words. Excluding a required rule, or one that does not exist, does nothing.
fn all_rules() -> String {
    let words = include_str!("../../crates/optimizer/src/batches.rs").split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| word.starts_with(char::is_uppercase))).join(",")
}

#[test]
fn the_optional_rules_are_really_off() {
    let sandbox = Sandbox::new();
    sandbox.session.set("spark.sql.optimizer.excludedRules", &all_rules()).unwrap();
    assert!(sandbox.run("EXPLAIN SELECT 1 + 2 AS n").concat().contains("(1 + 2) AS n"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_give_the_same_rows(sql in query(), t in table(), u in table()) {
        let sandbox = Sandbox::new();
        // The optimizer knows the rows of the view, but not those of the table.
        sandbox.run(&format!(
            "CREATE TABLE t USING parquet AS SELECT * FROM VALUES {t} AS v(a, b);
             CREATE TEMPORARY VIEW u AS SELECT * FROM VALUES {u} AS v(a, b)"
        ));
        let optimized = sandbox.sorted(&sql);
        sandbox.session.set("spark.sql.optimizer.excludedRules", &all_rules()).unwrap();
        prop_assert_eq!(optimized, sandbox.sorted(&sql));
    }
}
