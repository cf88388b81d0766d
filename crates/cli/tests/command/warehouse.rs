//! Several processes in one warehouse.

use std::process::Output;

use crate::{Sandbox, text};

/// Starts a process for each script before it waits for any.
fn at_once(sandbox: &Sandbox, scripts: impl IntoIterator<Item = String>) -> Vec<Output> {
    let children: Vec<_> = scripts.into_iter().map(|script| sandbox.spawn(&["-e", &script])).collect();
    children.into_iter().map(|child| child.wait_with_output().unwrap()).collect()
}

#[test]
fn no_insert_or_partition_is_lost() {
    let sandbox = Sandbox::of("sql");
    let script = |process| {
        let insert = |round| format!("INSERT INTO t VALUES (1, 'shared'), (1, '{process}-{round}');");
        let create = "CREATE TABLE IF NOT EXISTS t (n INT, p STRING) USING csv PARTITIONED BY (p);";
        create.to_string() + &String::from_iter((0..5).map(insert))
    };
    at_once(&sandbox, (0..3).map(script)).iter().for_each(|output| assert_eq!(text(&output.stderr), ""));
    assert_eq!(sandbox.rows(&["-e", "SELECT sum(n), count(DISTINCT p) FROM t"], ""), "30\t16\n");
}

#[test]
fn one_of_those_that_create_a_table_wins() {
    let sandbox = Sandbox::of("sql");
    let outputs = at_once(&sandbox, (0..3).map(|n| format!("CREATE TABLE t USING csv AS SELECT {n} AS n")));
    let winners: Vec<_> = (0..3).filter(|n| outputs[*n].status.success()).map(|n| format!("{n}\n")).collect();
    assert_eq!(winners, [sandbox.rows(&["-e", "TABLE t"], "")]);
}

#[test]
fn a_reader_sees_whole_versions() {
    let sandbox = Sandbox::of("sql");
    sandbox.rows(&["-e", "CREATE TABLE t (n INT, p INT) USING csv PARTITIONED BY (p)"], "");
    let writes = (1..=10).map(|round| format!("INSERT INTO t VALUES (1, 0), (-1, {round});"));
    let outputs = at_once(&sandbox, [writes.collect(), "SELECT coalesce(sum(n), 0) FROM t;".repeat(20)]);
    assert!(outputs[0].status.success());
    assert_eq!(text(&outputs[1].stdout), "0\n".repeat(20));
}
