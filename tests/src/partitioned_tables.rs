//! What partitions do to the disk. `answers/partitions.sql` has what they do to the rows.

use std::fs;

use crate::sandbox::Sandbox;

const SALES: &str =
    "CREATE TABLE sales USING csv PARTITIONED BY (day) AS SELECT id, id % 3 AS day FROM range(6)";

#[test]
fn a_pruned_partition_is_neither_listed_nor_read() {
    let sandbox = Sandbox::new();
    sandbox.run(SALES);
    // Listing a broken link is an error.
    std::os::unix::fs::symlink("nowhere", sandbox.root().join("spark-warehouse/sales/day=0/link")).unwrap();
    assert!(sandbox.error("TABLE sales").message().contains("broken link"));
    assert_eq!(sandbox.sorted("SELECT id FROM sales WHERE day = 1"), ["1", "4"]);
    assert_eq!(sandbox.run("SELECT id FROM sales WHERE (day = 1 AND id > 3) OR day = 7"), ["4"]);
}

#[test]
fn a_plain_path_is_discovered_and_pruned() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "INSERT OVERWRITE DIRECTORY 'lake/month=01' USING parquet SELECT 'tea' AS item;
         INSERT OVERWRITE DIRECTORY 'lake/month=02' USING text SELECT 'not Parquet'",
    );
    assert_eq!(sandbox.run("SELECT item, month + 1 FROM parquet.`lake` WHERE month < 2"), ["tea\t2"]);
    assert_eq!(
        sandbox.run("SELECT item FROM parquet.`lake` WHERE month = (SELECT max(id) FROM range(2))"),
        ["tea"]
    );
    sandbox.run("INSERT OVERWRITE DIRECTORY 'lake/year=2024' USING parquet SELECT 'jam' AS item");
    assert_eq!(sandbox.error("TABLE parquet.`lake`").condition(), "CONFLICTING_PARTITION_COLUMN_NAMES");
}

#[test]
fn a_value_cannot_lead_out_of_the_table() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "CREATE TABLE t (n INT, p STRING) USING json PARTITIONED BY (p);
         INSERT INTO t VALUES (1, '../../out'), (2, '*');
         INSERT INTO t PARTITION (p = '..') VALUES (3);
         ALTER TABLE t PARTITION (p = '*') RENAME TO PARTITION (p = '/etc');
         ALTER TABLE t DROP PARTITION (p = '..')",
    );
    assert_eq!(sandbox.names_in("."), ["spark-warehouse"]);
    assert_eq!(sandbox.names_in("spark-warehouse/t"), ["_SUCCESS", "p=%2Fetc", "p=..%2F..%2Fout"]);
    assert_eq!(sandbox.sorted("TABLE t"), ["1\t../../out", "2\t/etc"]);
}

#[test]
fn a_failed_overwrite_changes_no_partition() {
    let sandbox = Sandbox::new();
    let before = sandbox.sorted(&format!("{SALES}; TABLE sales"));
    let failing = "INSERT OVERWRITE sales SELECT 1 DIV (id - 9000), id % 5 FROM range(9001)";
    assert_eq!(sandbox.error(failing).condition(), "DIVIDE_BY_ZERO");
    assert_eq!(sandbox.sorted("TABLE sales"), before);
    assert_eq!(sandbox.names_in("spark-warehouse/sales"), ["_SUCCESS", "day=0", "day=1", "day=2"]);
}

#[test]
fn one_write_reaches_partitions_in_several_places() {
    let sandbox = Sandbox::new();
    let root = sandbox.root().display();
    sandbox.run(&format!(
        "CREATE TABLE t (n INT, p INT) USING csv PARTITIONED BY (p) LOCATION 'own';
         ALTER TABLE t ADD PARTITION (p = 1) LOCATION '{root}/one' PARTITION (p = 2) LOCATION '{root}/two';
         INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
         INSERT OVERWRITE t VALUES (4, 1), (5, 3)"
    ));
    assert_eq!(sandbox.sorted("TABLE t"), ["4\t1", "5\t3"]);
    sandbox.run("ALTER TABLE t DROP PARTITION (p = 1); DROP TABLE t");
    assert_eq!((sandbox.text_in("one"), sandbox.text_in("own/p=3")), ("4\n".into(), "5\n".into()));
}

#[test]
fn a_repair_adds_and_drops_what_other_programs_have() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!(
        "{SALES}; INSERT OVERWRITE DIRECTORY 'spark-warehouse/sales/day=07' USING csv SELECT 9"
    ));
    fs::remove_dir_all(sandbox.root().join("spark-warehouse/sales/day=0")).unwrap();
    let repaired = sandbox.run("MSCK REPAIR TABLE sales SYNC PARTITIONS; SHOW PARTITIONS sales");
    assert_eq!(repaired, ["day=07", "day=1", "day=2"]);
    // `day=7` would be a second directory for the same value.
    sandbox.run("INSERT OVERWRITE sales PARTITION (day = 7) VALUES (10)");
    assert_eq!(sandbox.run("SELECT id FROM sales WHERE day = 7"), ["10"]);
}

/// One thread has 80 MB of rows here, and so writes them in two rounds.
#[test]
fn more_partitions_than_open_files_are_all_written() {
    let script = "CREATE TABLE t USING parquet PARTITIONED BY (p) AS
                  SELECT id, repeat('x', 4000 + CAST(id % 2 AS INT)) AS wide, id % 50 AS p FROM range(20000);
                  SELECT count(DISTINCT id), count(DISTINCT p), count_if(id % 50 <> p) FROM t";
    assert_eq!(Sandbox::new().run(script), ["20000\t50\t0"]);
}

#[test]
fn a_table_over_partitioned_files_finds_its_columns_and_then_its_partitions() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "INSERT OVERWRITE DIRECTORY 'lake/day=1/shop=__HIVE_DEFAULT_PARTITION__' USING orc SELECT 'tea' AS item;
         CREATE TABLE t USING orc LOCATION 'lake'",
    );
    assert!(sandbox.run("TABLE t").is_empty());
    let rows = sandbox.sorted("MSCK REPAIR TABLE t; INSERT INTO t VALUES ('jam', 2, 'north'); TABLE t");
    assert_eq!(rows, ["jam\t2\tnorth", "tea\t1\tNULL"]);
}
