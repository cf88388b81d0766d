//! Runs cases in this engine. It is another process, so that a crash is an answer like any other.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::answer::Answer;
use super::case::{Case, Settings, ZONE};
use super::dialogue::Dialogue;
use super::tables::Tables;
use crate::Result;

pub struct Engine {
    binary: PathBuf,
    /// A session that has the tables of the last case.
    session: Option<(Tables, Dialogue, TempDir)>,
}

impl Engine {
    pub fn new(binary: PathBuf) -> Engine {
        Engine { binary, session: None }
    }

    pub fn answer(&mut self, case: &Case, settings: Settings) -> Result<Answer> {
        let (session, sql) = (self.session(&case.tables)?, case.sql());
        prepare(session, [vec!["RESET".into()], case.set_statements(settings)].concat())?;
        let line = session.ask(&json!({"sql": sql}))?.unwrap_or_else(|| {
            self.session = None;
            json!({"error": "INTERNAL_ERROR", "message": "The process died."}).to_string()
        });
        Answer::parse(&line, &sql)
    }

    fn session(&mut self, tables: &Tables) -> Result<&mut Dialogue> {
        let session = match self.session.take() {
            Some(session) if session.0 == *tables => session,
            _ => {
                let (directory, mut command) = (tempfile::tempdir()?, Command::new(&self.binary));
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
        let answer: Json =
            serde_json::from_str(&session.ask(&json!({"sql": sql}))?.ok_or("The engine died.")?)?;
        if answer.get("error").is_some() {
            return Err(format!("{sql}\n{answer}").into());
        }
    }
    Ok(())
}
