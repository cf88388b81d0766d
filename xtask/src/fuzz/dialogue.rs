//! A process that answers each line of its input with a line.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value as Json;

use crate::Result;

pub struct Dialogue {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Dialogue {
    pub fn start(command: &mut Command) -> Result<Dialogue> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| format!("Cannot run {command:?}: {error}"))?;
        Ok(Dialogue { answers: BufReader::new(child.stdout.take().expect("it is piped")), child })
    }

    /// `None` if the process has died.
    pub fn ask(&mut self, request: &Json) -> Result<Option<String>> {
        self.child.stdin.as_mut().expect("it is piped").write_all(format!("{request}\n").as_bytes())?;
        Ok((&mut self.answers).lines().next().transpose()?)
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.child.wait().ok();
    }
}
