//! The shell on a pseudo-terminal, Ctrl-C in a script, and `--profile`.

use std::os::unix::fs::PermissionsExt;

use rexpect::process::{Signal, WaitStatus};
use rexpect::session::PtySession;

use super::*;

const ENDLESS: &str = "SELECT max(id) FROM range(1000000000000000);";

fn on_terminal(sandbox: &Sandbox, args: &[&str]) -> PtySession {
    let mut command = Command::new(env!("CARGO_BIN_EXE_catalyst"));
    command.arg("sql").args(args).current_dir(&sandbox.0).env("HOME", sandbox.0.path()).env("TERM", "xterm");
    command.env_remove("NO_COLOR");
    rexpect::session::spawn_command(command, Some(60_000)).unwrap()
}

/// Types `keys`, and waits until each of `shown` has appeared.
#[track_caller]
fn press(terminal: &mut PtySession, keys: &str, shown: &[&str]) {
    terminal.send(keys).and_then(|_| terminal.flush()).unwrap();
    for text in shown {
        terminal.exp_string(text).unwrap();
    }
}

#[test]
fn the_shell_edits_completes_cancels_and_remembers() {
    let sandbox = Sandbox::of("sql");
    let shell = &mut on_terminal(&sandbox, &[]);
    press(shell, "", &["catalyst> "]);
    press(shell, "CREATE TEMP VIEW orders AS\rSELECT 6 * 7 AS answer;\r", &["Time taken", "catalyst> "]);
    press(shell, "SELECT 'abandoned", &["\x1b[31m'abandoned"]);
    press(shell, "\x03", &["\n", "catalyst> "]);
    press(shell, &format!("{ENDLESS} DROP VIEW orders;\r"), &["Pipeline 1"]);
    press(shell, "\x03", &["OPERATION_CANCELED", "catalyst> "]);
    press(shell, "TABLE ord\t;\r", &["|42 ", "Time taken", "catalyst> "]);
    press(shell, "SELECT 100 + 23;\r", &["|123 ", "Time taken", "catalyst> "]);
    press(shell, "\x04", &[]);
    assert!(matches!(shell.process().wait().unwrap(), WaitStatus::Exited(_, 0)));

    let history = sandbox.0.path().join(".catalyst_history");
    assert_eq!(history.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let shell = &mut on_terminal(&sandbox, &[]);
    press(shell, "", &["catalyst> "]);
    press(shell, "\x1b[A\r", &["|123 "]);
}

#[test]
fn ctrl_c_ends_a_script_and_its_write_leaves_nothing() {
    let sandbox = Sandbox::of("sql");
    let names = || Vec::from_iter(fs::read_dir(&sandbox.0).unwrap().map(|entry| entry.unwrap().file_name()));
    sandbox.rows(&["-e", "INSERT OVERWRITE DIRECTORY 'out' USING csv SELECT 'old'"], "");
    let write = format!("INSERT OVERWRITE DIRECTORY 'out' USING csv {ENDLESS} CREATE DATABASE never");
    let script = &mut on_terminal(&sandbox, &["-e", &write]);
    while names().len() == 1 {
        assert_eq!(script.process().status(), Some(WaitStatus::StillAlive));
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    press(script, "\x03", &["OPERATION_CANCELED"]);
    assert!(matches!(script.process().wait().unwrap(), WaitStatus::Signaled(_, Signal::SIGINT, _)));
    assert_eq!(names(), ["out"]);
    assert_eq!(sandbox.rows(&["-e", "TABLE csv.out"], ""), "old\n");
}

#[test]
fn a_profile_goes_to_standard_error() {
    let output = Sandbox::of("sql").run(&["--profile", "-e", "SELECT sum(id) FROM range(1234)"], "");
    assert_eq!(text(&output.stdout), "760761\n");
    let scan = text(&output.stderr).lines().find(|line| line.contains("from  Range")).unwrap();
    assert_eq!(scan.split_whitespace().next(), Some("1234"));
}
