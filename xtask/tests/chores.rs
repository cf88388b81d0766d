//! The chores that check the project and need no JVM.

use std::process::Command;

fn check(chore: &str) {
    let run = Command::new(env!("CARGO_BIN_EXE_xtask")).args(chore.split(' ')).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&[run.stdout, run.stderr].concat()));
}

/// The manual, and the golden plan of each rule, say what the code does now.
#[test]
fn nothing_that_is_generated_or_linked_to_is_stale() {
    check("docs --check");
}

#[test]
fn random_queries_get_sparks_answers() {
    check("fuzz --replay");
}

#[test]
fn random_queries_on_larger_tables_get_sparks_answers() {
    check("fuzz --replay --rows 3000");
}

#[test]
fn random_queries_get_the_same_answers_from_the_interpreter_and_with_no_optimizer() {
    check("fuzz --no-spark 1000..1100");
}

#[test]
fn random_queries_get_the_same_answers_when_they_spill() {
    check("fuzz --no-spark --rows 3000 1000..1015");
}
