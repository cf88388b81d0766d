//! A process that answers each line of its input with a line.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::Result;

/// The condition of an answer that did not come in time.
pub const TOO_SLOW: &str = "TOO_SLOW";

pub struct Dialogue {
    child: Child,
    answers: Receiver<String>,
    has_ended: bool,
}

impl Dialogue {
    pub fn start(command: &mut Command) -> Result<Dialogue> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| format!("Cannot run {command:?}: {error}"))?;
        let output = child.stdout.take().expect("it is piped");
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(|line| line.ok()).try_for_each(|line| sender.send(line))
        });
        Ok(Dialogue { child, answers, has_ended: false })
    }

    /// If the process dies or takes too long, the dialogue ends, and the answer is an error that says which.
    pub fn ask(&mut self, request: &Json, patience: Duration) -> Result<String> {
        self.child.stdin.as_mut().expect("it is piped").write_all(format!("{request}\n").as_bytes())?;
        let condition = match self.answers.recv_timeout(patience) {
            Ok(answer) => return Ok(answer),
            Err(RecvTimeoutError::Timeout) => TOO_SLOW,
            Err(RecvTimeoutError::Disconnected) => "INTERNAL_ERROR",
        };
        self.has_ended = true;
        self.child.kill()?;
        Ok(json!({"error": condition, "message": "The process has ended."}).to_string())
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.child.wait().ok();
    }
}
