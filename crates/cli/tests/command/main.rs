//! Drives the real binary, in a directory that is also its home.

mod awkward_targets;
mod kills;
mod page;
mod plan;
mod secrets;
mod servers;
mod shell;
mod snapshot;
mod sql;
mod start_up;
mod warehouse;

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

use tempfile::TempDir;

/// A directory, the subcommand that is run in it, and variables for its environment.
struct Sandbox(TempDir, &'static str, Vec<(&'static str, String)>);

impl Sandbox {
    fn of(subcommand: &'static str) -> Sandbox {
        Sandbox(TempDir::new().unwrap(), subcommand, Vec::new())
    }

    fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> Sandbox {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn with_variable(mut self, name: &'static str, value: &str) -> Sandbox {
        self.2.push((name, value.into()));
        self
    }

    fn then(self, subcommand: &'static str) -> Sandbox {
        Sandbox(self.0, subcommand, self.2)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The standard output and standard error of a run that must fail.
    fn failure(&self, args: &[&str]) -> String {
        let output = self.run(args, "");
        assert_eq!(output.status.code(), Some(1));
        format!("{}{}", text(&output.stdout), text(&output.stderr))
    }

    fn spawn(&self, args: &[&str]) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_catalyst"));
        command.arg(self.1).args(args).current_dir(&self.0).env("HOME", self.0.path()).envs(self.2.clone());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, args: &[&str], input: &str) -> Output {
        let mut child = self.spawn(args);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    /// The standard output of a run that must succeed.
    fn rows(&self, args: &[&str], input: &str) -> String {
        let output = self.run(args, input);
        assert_eq!((text(&output.stderr), output.status.code()), ("", Some(0)));
        text(&output.stdout).into()
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}
