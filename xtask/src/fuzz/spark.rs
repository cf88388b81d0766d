//! Runs cases in Apache Spark. Its answers are kept under `target/`, and a JVM starts only for a new question.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::Write;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::answer::Answer;
use super::case::Case;
use super::{digest, tables, workspace};
use crate::dialogue::Dialogue;
use crate::{Result, in_xtask, record};

pub struct Spark<'a> {
    location: &'a record::Spark,
    /// Each answer, by the digest of its question.
    known: HashMap<String, String>,
    log: File,
    process: Option<Dialogue>,
}

impl Spark<'_> {
    pub fn new(location: &record::Spark) -> Result<Spark<'_>> {
        let path = workspace()?.join("spark-answers.txt");
        let log = File::options().create(true).append(true).open(&path)?;
        let lines = fs::read_to_string(path)?;
        let known = lines.lines().filter_map(|line| line.split_once(' '));
        let known = known.map(|(question, answer)| (question.into(), answer.into())).collect();
        Ok(Spark { location, known, log, process: None })
    }

    pub fn answer(&mut self, case: &Case) -> Result<Answer> {
        let tables = BTreeMap::from_iter(tables::NAMES.iter().zip(&case.tables.0));
        let settings = BTreeMap::from([case.mode()]);
        let request = json!({"tables": tables, "settings": settings, "sql": case.sql()});
        let question = digest(&request.to_string());
        if !self.known.contains_key(&question) {
            let answer = self.ask(&request)?;
            self.log.write_all(format!("{question} {answer}\n").as_bytes())?;
            self.known.insert(question.clone(), answer);
        }
        Answer::parse(&self.known[&question], &case.sql())
    }

    fn ask(&mut self, request: &Json) -> Result<String> {
        let process = match &mut self.process {
            Some(process) => process,
            none => {
                let mut python = Command::new(self.location.python()?);
                none.insert(Dialogue::start(
                    python.arg("-B").arg(in_xtask("fuzz.py")).current_dir(workspace()?),
                )?)
            }
        };
        let answer = process.ask(request, Duration::MAX)?;
        if process.has_ended() { Err("Spark has stopped.".into()) } else { Ok(answer) }
    }
}
