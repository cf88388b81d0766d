//! What the command does not pay for until it is needed.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};

use crate::Sandbox;

#[test]
fn local_work_starts_no_thread_for_servers() {
    let sandbox = Sandbox::of("sql");
    let mut child = sandbox.spawn(&["--stdio"]);
    writeln!(child.stdin.as_ref().unwrap(), r#"{{"sql": "CREATE TABLE t AS SELECT 1"}}"#).unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(answer.contains("rows"), "{answer}");
    for thread in std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap() {
        let name = std::fs::read_to_string(thread.unwrap().path().join("comm")).unwrap_or_default();
        assert!(!name.starts_with("catalyst-io") && !name.starts_with("tokio"), "{name}");
    }
    child.wait().unwrap();
}
