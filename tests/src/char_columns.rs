//! `CHAR(n)` and `VARCHAR(n)` columns, and the casts that an `INSERT` adds.

use crate::sandbox::Sandbox;

fn codes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(
        "CREATE TABLE codes (short CHAR(3), long CHAR(5), note VARCHAR(4)) USING parquet;
         INSERT INTO codes VALUES ('é', 'é', 'tea     ')",
    );
    sandbox
}

#[test]
fn a_write_pads_cuts_spaces_or_fails() {
    let sandbox = codes();
    assert_eq!(sandbox.run("TABLE codes"), ["é  \té    \ttea "]);
    assert_eq!(sandbox.error("INSERT INTO codes (note) VALUES (12345)").condition(), "EXCEED_LIMIT_LENGTH");
}

#[test]
fn a_read_pads_what_another_writer_left_short() {
    let script = "INSERT OVERWRITE DIRECTORY 'raw' USING parquet SELECT 'a' AS code, array('b', NULL) AS parts;
                  CREATE TABLE raw (code CHAR(2), parts ARRAY<CHAR(3)>) USING parquet LOCATION 'raw'; TABLE raw";
    assert_eq!(Sandbox::new().run(script), ["a \t[\"b  \",null]"]);
}

#[test]
fn only_a_char_column_ignores_final_spaces_in_a_comparison() {
    let sandbox = codes();
    let tests =
        "short = 'é', 'é       ' = long, short = long, short IN ('x', 'é'), note = 'tea', lower(short) = 'é'";
    assert_eq!(sandbox.run(&format!("SELECT {tests} FROM codes")), ["true\ttrue\ttrue\ttrue\tfalse\tfalse"]);
    let renamed = "WITH c AS (SELECT short AS s FROM codes)
                   SELECT count(*) FROM c WHERE EXISTS (SELECT 1 FROM codes WHERE long = s)";
    assert_eq!(sandbox.run(renamed), ["1"]);
}

#[test]
fn views_copies_and_later_sessions_keep_the_lengths() {
    let mut sandbox = codes();
    sandbox.run(
        "CREATE VIEW v AS SELECT short AS s, note, upper(long) AS u FROM codes; CREATE TABLE copy AS TABLE v",
    );
    sandbox.restart();
    assert_eq!(
        sandbox.run("DESCRIBE copy"),
        ["s\tchar(3)\tNULL", "note\tvarchar(4)\tNULL", "u\tstring\tNULL"]
    );
    assert_eq!(sandbox.run("SELECT s = 'é' FROM v"), ["true"]);
}

#[test]
fn the_policy_decides_which_casts_an_insert_adds() {
    let sandbox = Sandbox::new();
    sandbox.run("CREATE TABLE t (n TINYINT); SET spark.sql.storeAssignmentPolicy=STRICT");
    let refusal = sandbox.error("INSERT INTO t VALUES (1)");
    assert_eq!(refusal.condition(), "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST");
    sandbox.run(
        "SET spark.sql.storeAssignmentPolicy=LEGACY; INSERT INTO t VALUES (300); INSERT INTO t VALUES ('x')",
    );
    assert_eq!(sandbox.sorted("TABLE t"), ["44", "NULL"]);
}
