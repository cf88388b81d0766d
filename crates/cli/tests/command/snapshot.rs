//! `catalyst snapshot`.

use std::fs;

use crate::Sandbox;

const SCHEMA: &str = "
    CREATE TABLE orders (id BIGINT, item STRING) USING parquet TBLPROPERTIES (totalSize = '80gb');
    CREATE TABLE items (name STRING, brand STRING) USING parquet TBLPROPERTIES (numRows = ${items});
    CREATE VIEW recent AS SELECT *, now() AS seen, rand() AS luck FROM orders";
const JOIN: &str = "SELECT id FROM orders JOIN items ON item = name WHERE brand = 'Brand#12'";

fn updated() -> Sandbox {
    let sandbox = Sandbox::of("snapshot")
        .with_file("schema.sql", SCHEMA)
        .with_file("join.sql", JOIN)
        .with_file("recent.sql", "WITH r AS (TABLE recent) SELECT max(luck), seen, (SELECT count(*) FROM items) FROM r GROUP BY seen");
    assert_eq!(
        sandbox.rows(&["update", ".", "-d", "items=1000"], ""),
        "created ./join.plan\ncreated ./recent.plan\n"
    );
    sandbox
}

fn report(sandbox: &Sandbox) -> String {
    sandbox.failure(&["check", ".", "-d", "items=1000"])
}

#[test]
fn a_snapshot_depends_on_nothing_but_its_query() {
    let (first, second) = (updated(), updated());
    let second =
        second.with_file("a.sql", "SET spark.sql.shuffle.partitions=1; DROP TABLE items; SELECT rand() AS a");
    assert_eq!(second.rows(&["update", ".", "-d", "items=1000"], ""), "created ./a.plan\n");
    for name in ["join.plan", "recent.plan"] {
        assert_eq!(first.read(name), second.read(name));
    }
    let plan = first.read("join.plan");
    assert!(
        plan.starts_with("-- catalyst plan snapshot, format 1\n-- spark.sql.ansi.enabled=true\n"),
        "{plan}"
    );
    assert!(
        plan.contains("Project [id#1L]")
            && plan.contains("= Brand#12)")
            && plan.contains("[file:spark-warehouse/items]"),
        "{plan}"
    );
    assert!(second.read("a.plan").contains("-- spark.sql.shuffle.partitions=1\n"));
    assert!(!first.0.path().join("spark-warehouse").exists());
}

#[test]
fn files_that_windows_has_saved_are_the_same_files() {
    let sandbox = updated();
    for name in ["schema.sql", "join.sql", "join.plan"] {
        fs::write(
            sandbox.0.path().join(name),
            format!("\u{feff}{}", sandbox.read(name).replace('\n', "\r\n")),
        )
        .unwrap();
    }
    assert_eq!(sandbox.rows(&["check", ".", "-d", "items=1000"], ""), "Plans up to date: 2.\n");
}

#[test]
fn a_change_is_told_in_words() {
    let grown = updated().failure(&["check", ".", "-d", "items=900000000"]);
    let words = "changed ./join.plan\n  * the broadcast join on item = name turned into a sort-merge join\n  * 2 shuffles were added";
    assert!(grown.starts_with(words), "{grown}");

    let unpushed = report(&updated().with_file("join.sql", JOIN.replace("brand =", "upper(brand) =")));
    assert!(
        unpushed.contains(
            "a filter is no longer pushed in the scan of spark_catalog.default.items: EqualTo(brand,Brand#12)"
        ),
        "{unpushed}"
    );

    let product = report(&updated().with_file("join.sql", "SELECT 1 FROM orders AS a, orders AS b"));
    assert!(product.contains("  * a cartesian product was added\n"), "{product}");

    let unshuffled =
        report(&updated().with_file("join.sql", format!("SET spark.sql.shuffle.partitions=7; {JOIN}")));
    assert!(unshuffled.contains("spark.sql.shuffle.partitions was 200, and is 7"), "{unshuffled}");
}

#[test]
fn a_missing_or_orphaned_snapshot_fails_until_it_is_updated() {
    let sandbox = updated();
    fs::rename(sandbox.0.path().join("join.sql"), sandbox.0.path().join("new.sql")).unwrap();
    assert!(report(&sandbox).starts_with("missing ./new.plan\norphaned ./join.plan"));
    assert_eq!(
        sandbox.rows(&["update", ".", "-d", "items=1000"], ""),
        "created ./new.plan\ndeleted ./join.plan\n"
    );
}

#[test]
fn what_cannot_be_understood_is_named_and_left_alone() {
    let (notes, newer) = ("buy tea", "-- catalyst plan snapshot, format 2\n");
    let sandbox = updated()
        .with_file("notes.plan", notes)
        .with_file("join.plan", newer)
        .with_file("recent.sql", "SELECT nope");
    let kept = sandbox.read("recent.plan");
    let printed = sandbox.failure(&["update", ".", "-d", "items=1000"]);
    for cause in ["notes.plan is not a plan snapshot", "join.plan has format 2", "--> ./recent.sql:1:8"] {
        assert!(printed.contains(cause), "{printed}");
    }
    assert_eq!(
        ["notes.plan", "join.plan", "recent.plan"].map(|name| sandbox.read(name)),
        [notes, newer, &kept]
    );
    assert!(sandbox.failure(&["check", ".", "-d", "items='many'"]).contains("INVALID_PROPERTY_VALUE"));
    assert!(Sandbox::of("snapshot").failure(&["check", "."]).contains("has no query"));
}
