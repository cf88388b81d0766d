//! Nothing that the command prints or keeps for a reviewer holds a secret.

use std::net::TcpListener;

use crate::{Sandbox, text};

const SET: &str = "SET spark.hadoop.fs.s3a.secret.key = hush";

#[test]
fn no_output_holds_a_secret() {
    let login = "s3a://key:hush@lake/a";
    let scripts = [
        SET.into(),
        format!("{SET}; SET; SET fs.s3a.secret.key; EXPLAIN EXTENDED {SET}; SELECT nope"),
        "SET fs.azure.account.secret = hush".into(),
        "CREATE TABLE t (a INT) USING csv OPTIONS ('fs.s3a.secret.key' 'hush')".into(),
        "EXPLAIN EXTENDED INSERT OVERWRITE DIRECTORY 'out' USING csv OPTIONS (password 'hush') SELECT 1"
            .into(),
        "CREATE DATABASE d WITH DBPROPERTIES ('my.token' = 'hush'); DESCRIBE DATABASE EXTENDED d".into(),
        "CREATE TABLE u (a INT) USING csv OPTIONS (password 'hush') TBLPROPERTIES (token = \"hush\");
         DESCRIBE EXTENDED u; DESCRIBE EXTENDED u AS JSON; SHOW CREATE TABLE u; SHOW TABLE EXTENDED LIKE 'u';
         SHOW TBLPROPERTIES u; SHOW TBLPROPERTIES u (token); EXPLAIN EXTENDED INSERT INTO u TABLE u"
            .into(),
        // A path with a login is refused before anything connects.
        format!("SELECT * FROM csv.`{login}`"),
        format!("SELECT * FROM nope.`{login}`"),
        format!("INSERT OVERWRITE DIRECTORY '{login}' SELECT 1"),
        format!("CREATE TABLE v (a INT) USING csv LOCATION '{login}'"),
    ];
    let store = TcpListener::bind("127.0.0.1:0").unwrap();
    let sandbox = |command| {
        Sandbox::of(command)
            .with_variable("AWS_ENDPOINT_URL_S3", &format!("http://{}", store.local_addr().unwrap()))
            .with_variable("AWS_ACCESS_KEY_ID", "key")
            .with_variable("AWS_SECRET_ACCESS_KEY", "hush")
    };
    for script in &scripts {
        for (command, arguments) in [("sql", &[][..]), ("plan", &[]), ("plan", &["--phase", "parsed"])] {
            let output = sandbox(command).run(&[arguments, &["-e", script]].concat(), "");
            let shown = [text(&output.stdout), text(&output.stderr)].concat();
            assert!(!shown.contains("hush"), "{command} {script}:\n{shown}");
            assert!(shown.contains("****") || command == "plan", "{script}:\n{shown}");
        }
    }
}

#[test]
fn no_snapshot_holds_a_secret() {
    let write = "INSERT OVERWRITE DIRECTORY 'out' USING csv OPTIONS (password 'hush') SELECT 1";
    let sandbox = Sandbox::of("snapshot").with_file("job.sql", format!("{SET}; {write}"));
    sandbox.rows(&["update", "."], "");
    let plan = sandbox.read("job.plan");
    assert!(plan.contains("password=****") && !plan.contains("hush"), "{plan}");
}
