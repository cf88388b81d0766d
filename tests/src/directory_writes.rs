//! `INSERT OVERWRITE DIRECTORY`: what it writes, and what it never loses.

use crate::sandbox::Sandbox;

#[test]
fn the_classic_example_reads_back_what_it_wrote() {
    let script = "
        CREATE TABLE IF NOT EXISTS insert_into_hive_dir_demo (id LONG) USING hive;
        INSERT OVERWRITE DIRECTORY 'spark-warehouse/insert_into_hive_dir_demo' USING hive SELECT 1L AS id;
        SELECT * FROM insert_into_hive_dir_demo";
    assert_eq!(Sandbox::new().run(script), ["1"]);
}

#[test]
fn a_write_answers_no_rows_and_leaves_only_parts_and_a_marker() {
    let sandbox = Sandbox::new();
    sandbox.run("INSERT OVERWRITE DIRECTORY 'a/b' SELECT 'old'");
    assert!(sandbox.run("INSERT OVERWRITE LOCAL DIRECTORY 'a/b' SELECT 1, NULL, array(2, 3)").is_empty());
    assert_eq!(sandbox.text_in("a/b"), "1\x01\\N\x012\x023\n");
    assert!(
        matches!(&sandbox.names_in("a/b")[..], [marker, part] if marker == "_SUCCESS" && part.starts_with("part-"))
    );
    assert_eq!(sandbox.names_in("a"), ["b"]);
}

#[test]
fn sorted_rows_are_written_in_order() {
    let sandbox = Sandbox::new();
    sandbox.run("INSERT OVERWRITE DIRECTORY 'out' SELECT id FROM range(100000) ORDER BY id DESC");
    assert!(sandbox.text_in("out").lines().eq((0..100_000).rev().map(|id| id.to_string())));
}

#[test]
fn a_failed_write_keeps_the_old_files_and_reports_its_cause() {
    for format in ["", "USING csv"] {
        let sandbox = Sandbox::new();
        sandbox.run("INSERT OVERWRITE DIRECTORY 'out' SELECT 'old'");
        let error = sandbox.error(&format!(
            "INSERT OVERWRITE DIRECTORY 'out' {format} SELECT 1 DIV (id - 50000) FROM range(60000)"
        ));
        assert_eq!(error.condition(), "DIVIDE_BY_ZERO");
        assert!(
            error.message().starts_with("Failed inserting overwrite directory out: Division by zero"),
            "{error}"
        );
        assert_eq!((sandbox.text_in("out"), sandbox.names_in(".")), ("old\n".into(), vec!["out".into()]));
    }
}

#[test]
fn a_query_may_read_the_directory_that_it_replaces() {
    let script = "
        INSERT OVERWRITE DIRECTORY 'n' SELECT 1;
        INSERT OVERWRITE DIRECTORY 'n' SELECT value + 1 FROM text.`n`;
        SELECT * FROM text.`n`";
    assert_eq!(Sandbox::new().run(script), ["2"]);
}

#[test]
fn a_dangerous_target_is_refused_however_it_is_spelled() {
    let sandbox = Sandbox::new();
    sandbox.run("INSERT OVERWRITE DIRECTORY 'lake/orders' SELECT 1; CREATE TABLE kept AS SELECT 1 AS id");
    std::fs::write(sandbox.root().join("notes.txt"), "mine").unwrap();
    std::os::unix::fs::symlink("lake", sandbox.root().join("link")).unwrap();
    let as_uri = format!("file://{}/", sandbox.root().display());
    for target in [
        ".",
        "..",
        "new/..",
        &as_uri,
        "spark-warehouse",
        "spark-warehouse/_catalog/default",
        "notes.txt",
        "lake/",
        "link",
    ] {
        // The input counts even though the optimizer sees that it need not be read.
        let error = sandbox.error(&format!(
            "INSERT OVERWRITE DIRECTORY '{target}' SELECT * FROM text.`lake/orders` WHERE false"
        ));
        assert!(error.condition().starts_with("UNSUPPORTED_OVERWRITE"), "{target}: {error}");
    }
    assert_eq!(sandbox.run("SELECT * FROM kept, text.`lake/orders`"), ["1\t1"]);
}

#[test]
fn a_value_that_would_not_read_back_is_refused_unless_that_is_asked_for() {
    let sandbox = Sandbox::new();
    let write =
        "INSERT OVERWRITE DIRECTORY 'out' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT 'a,b' AS note";
    let error = sandbox.error(write);
    assert!(error.message().contains("note") && error.message().contains("ESCAPED BY"), "{error}");
    sandbox.run(&format!("SET catalyst.hive.lossyText=true; {write}"));
    assert_eq!(sandbox.text_in("out"), "a,b\n");
}

#[test]
fn explaining_a_write_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("EXPLAIN EXTENDED INSERT OVERWRITE DIRECTORY 'out' SELECT 1; EXPLAIN CODEGEN INSERT OVERWRITE DIRECTORY 'out' SELECT 1");
    assert!(sandbox.names_in(".").is_empty());
}
