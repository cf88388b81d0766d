//! `catalyst sql`.

use std::io::Read;

use crate::{Sandbox, text};

#[test]
fn piped_rows_are_tab_separated() {
    let sql = "-- first\nSELECT 1 AS n, NULL AS x, array('a;', NULL) AS a; SELECT 2 AS m";
    assert_eq!(Sandbox::of("sql").rows(&["-e", sql], ""), "1\tNULL\t[\"a;\",null]\n2\n");
    let with_header = Sandbox::of("sql").rows(&["--conf", "spark.sql.cli.print.header=true"], sql);
    assert_eq!(with_header, "n\tx\ta\n1\tNULL\t[\"a;\",null]\nm\n2\n");
}

#[test]
fn a_script_from_windows_sees_variables_and_the_init_file() {
    let sandbox = Sandbox::of("sql")
        .with_file("init.sql", "CREATE TEMP VIEW v AS SELECT ${hivevar:low} AS n")
        .with_file("job.sql", "\u{feff}-- sum\r\nSELECT n + ${high}\r\nFROM v;\r\n");
    assert_eq!(
        sandbox.rows(&["-i", "init.sql", "-f", "job.sql", "--hivevar", "low=1", "-d", "high=2"], ""),
        "3\n"
    );
}

#[test]
fn tables_outlive_the_process() {
    let sandbox = Sandbox::of("sql");
    sandbox.rows(&[], "CREATE DATABASE shop; CREATE TABLE shop.t AS SELECT 7 AS n");
    let rows = sandbox.rows(&["--database", "shop"], "SHOW TABLES; DESCRIBE t; TABLE t");
    assert_eq!(rows, format!("t\n{:20}\t{:20}\t{:20}\n7\n", "n", "int", ""));
}

#[test]
fn the_first_error_is_underlined_and_ends_the_script() {
    let sandbox = Sandbox::of("sql")
        .with_file("job.sql", "SELECT 1;\nSELECT\n\t'${word}', nope FROM range(1);\nSELECT 2;");
    let output = sandbox.run(&["-f", "job.sql", "-d", "word=日本"], "");
    assert_eq!((text(&output.stdout), output.status.code()), ("1\n", Some(1)));
    let (message, place) = text(&output.stderr).split_once('\n').unwrap();
    assert!(message.starts_with("error: [UNRESOLVED_COLUMN"), "{message}");
    assert_eq!(place, " --> job.sql:3:8\n3 |  '日本', nope FROM range(1)\n  |          ^^^^\n");
}

#[test]
fn fields_that_hive_text_reads_as_null_are_counted() {
    let sql = "INSERT OVERWRITE DIRECTORY 'logs' VALUES ('1'), ('x'), (NULL);
               CREATE EXTERNAL TABLE logs (n INT, absent INT) STORED AS TEXTFILE LOCATION '${here}/logs';
               SELECT count(n), count(absent) FROM logs";
    let sandbox = Sandbox::of("sql");
    let output = sandbox.run(&["-e", sql, "-d", &format!("here={}", sandbox.0.path().display())], "");
    assert_eq!(text(&output.stdout), "1\t0\n");
    assert!(text(&output.stderr).starts_with("notice: 4 fields of default.logs read as NULL"));
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    for name in ["missing.sql", "latin1.sql"] {
        let output = Sandbox::of("sql").with_file("latin1.sql", b"SELECT '\xe9'").run(&["-f", name], "");
        assert!(
            !output.status.success()
                && text(&output.stderr).starts_with(&format!("error: Cannot read {name}: "))
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_query_quietly_and_the_script_goes_on() {
    let sandbox = Sandbox::of("sql");
    let mut child = sandbox
        .spawn(&["-e", "SELECT * FROM range(1000000000000); INSERT OVERWRITE DIRECTORY 'out' SELECT 1"]);
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((text(&output.stderr), output.status.code()), ("", Some(0)));
    assert!(sandbox.0.path().join("out/_SUCCESS").exists());
}

#[test]
fn stdio_answers_every_line_and_survives_errors() {
    let requests = [r#"{"sql": "SELECT 1 DIV 0"}"#, "not json", r#"{"sql": "SELECT X'FF' AS b"}"#];
    let answers = Sandbox::of("sql").rows(&["--stdio"], &requests.join("\n"));
    let answers: Vec<_> = answers.lines().collect();
    assert!(answers[0].starts_with(r#"{"error":"DIVIDE_BY_ZERO","message":"#));
    assert!(answers[1].starts_with(r#"{"error":"INVALID_REQUEST""#));
    assert_eq!(answers[2..], [r#"{"columns":[["b","binary"]],"rows":["�"]}"#]);
}
