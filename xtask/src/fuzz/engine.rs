//! Runs cases in this engine. It is another process, so that a crash is an answer like any other.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::answer::Answer;
use super::case::{Case, Settings, ZONE};
use super::tables::Tables;
use crate::Result;
use crate::dialogue::Dialogue;

pub struct Engine {
    binary: PathBuf,
    /// How long a query may take.
    patience: Duration,
    /// A session that has the tables of the last case.
    session: Option<(Tables, Dialogue, TempDir)>,
}

impl Engine {
    pub fn new(binary: PathBuf, patience: Duration) -> Engine {
        Engine { binary, patience, session: None }
    }

    pub fn answer(&mut self, case: &Case, settings: Settings) -> Result<Answer> {
        let (patience, sql) = (self.patience, case.sql());
        let session = self.session(&case.tables)?;
        prepare(session, [vec!["RESET".into()], case.set_statements(settings)].concat())?;
        Answer::parse(&session.ask(&json!({"sql": sql}), patience)?, &sql)
    }

    fn session(&mut self, tables: &Tables) -> Result<&mut Dialogue> {
        let session = match self.session.take() {
            Some(session) if session.0 == *tables && !session.1.has_ended() => session,
            _ => {
                let directory = tempfile::tempdir()?;
                let mut command = Command::new(&self.binary);
                let mut dialogue = Dialogue::start(
                    command.args(["sql", "--stdio", "--conf", ZONE]).current_dir(&directory),
                )?;
                prepare(&mut dialogue, tables.statements())?;
                (tables.clone(), dialogue, directory)
            }
        };
        Ok(&mut self.session.insert(session).1)
    }
}

/// Runs statements that must succeed.
fn prepare(session: &mut Dialogue, statements: Vec<String>) -> Result<()> {
    for sql in statements {
        let answer: Json = serde_json::from_str(&session.ask(&json!({"sql": sql}), Duration::MAX)?)?;
        if answer.get("error").is_some() {
            return Err(format!("{sql}\n{answer}").into());
        }
    }
    Ok(())
}
