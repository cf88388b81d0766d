//! The manual, and the golden plan of each rule, say what the code does now.

use std::process::Command;

#[test]
fn nothing_that_is_generated_or_linked_to_is_stale() {
    let check = Command::new(env!("CARGO_BIN_EXE_xtask")).args(["docs", "--check"]).output().unwrap();
    assert!(check.status.success(), "{}", String::from_utf8_lossy(&check.stderr));
}
