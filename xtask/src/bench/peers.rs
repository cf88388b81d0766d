//! DuckDB's and Polars's side of the benchmark: one Python process, which runs `peers.py` throughout.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::jobs::Job;
use crate::dialogue::Dialogue;
use crate::process::python_with;
use crate::{Result, in_xtask};

pub struct Peers(Dialogue);

pub struct Answer {
    pub seconds: f64,
    /// The rows, as we would print them.
    pub printed: String,
}

impl Peers {
    pub fn start(python: Option<&Path>, target: &Path) -> Result<Peers> {
        let python = python.map_or_else(
            || python_with("requirements.txt", &target.join("bench-venv")),
            |python| Ok(python.into()),
        )?;
        Dialogue::start(Command::new(python).arg(in_xtask("peers.py"))).map(Peers)
    }

    /// Makes the data set that `directory` is named after, unless it is there.
    pub fn make_data(&mut self, directory: &Path, scale: f64) -> Result<()> {
        self.ask(json!({"do": "make", "data": directory, "scale": scale}))
    }

    /// Gives DuckDB a view of each Parquet file in `data`.
    pub fn open_tables(&mut self, data: &Path) -> Result<()> {
        self.ask(json!({"do": "open", "data": data}))
    }

    /// Runs some queries in DuckDB. Their rows pass through a file in `directory`.
    pub fn query(&mut self, sql: &str, directory: &Path) -> Result<Answer> {
        let output = directory.join("duckdb");
        let seconds = self.ask(json!({"do": "query", "sql": sql, "output": output}))?;
        Ok(Answer { seconds, printed: std::fs::read_to_string(output)? })
    }

    /// The seconds that DuckDB takes to hand a query's rows to Python, and their number.
    pub fn fetch(&mut self, sql: &str) -> Result<(f64, usize)> {
        self.ask(json!({"do": "fetch", "sql": sql}))
    }

    /// Text that is the same for directories with the same lines, in the same order if that matters.
    pub fn digest(&mut self, directory: &Path, minds_order: bool) -> Result<String> {
        self.ask(json!({"do": "digest", "output": directory, "ordered": minds_order}))
    }

    /// The seconds that DuckDB takes over `explains` once it has made `tables`, and how many it refuses.
    pub fn explain(&mut self, tables: &[String], explains: &[String]) -> Result<(f64, usize)> {
        self.ask(json!({"do": "explain", "tables": tables, "explains": explains}))
    }

    /// The seconds that `peer` takes to write the job's rows under `directory`.
    pub fn time(&mut self, peer: &str, job: &Job, data: &Path, directory: &Path) -> Result<f64> {
        self.ask(request(peer, job, data, directory))
    }

    /// The first engine that did not write DuckDB's rows under `directory`, each as many times.
    pub fn find_wrong_rows(&mut self, job: &Job, data: &Path, directory: &Path) -> Result<Option<String>> {
        self.ask(request("check", job, data, directory))
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Json) -> Result<T> {
        let answer = self.0.ask(&request, Duration::MAX)?;
        Ok(serde_json::from_str(&answer).map_err(|_| "peers.py failed.")?)
    }
}

fn request(action: &str, job: &Job, data: &Path, directory: &Path) -> Json {
    json!({"do": action, "data": data, "operator": job.operator, "parquet": job.writes_parquet, "output": directory})
}
