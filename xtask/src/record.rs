//! `cargo xtask record`: asks Apache Spark for the answers that `tests/src/recorded_answers.rs` expects.
//!
//! Nothing here runs a statement in this engine, and nothing else writes `tests/answers/spark`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use catalyst_inspect::{RULES, RuleDoc};
use catalyst_session::split_statements;
use serde_json::json;

use crate::process::{execute, python_with};
use crate::{Result, files_in, in_repository, in_xtask, read};

/// Where Spark is.
#[derive(clap::Args)]
pub struct Spark {
    /// A Python that has PySpark [default: one that is installed under target/]
    #[arg(long)]
    python: Option<PathBuf>,
}

impl Spark {
    pub fn python(&self) -> Result<PathBuf> {
        match &self.python {
            Some(python) if python.components().count() == 1 => Ok(python.clone()),
            Some(python) => Ok(path::absolute(python)?),
            None => python_with("requirements-record.txt", &in_repository("target/record-venv")),
        }
    }

    /// Leaves each script's answers in `directory`, as `NAME.jsonl`, beside a warehouse, a metastore and logs.
    pub fn ask(
        python: &Path,
        setup: &[String],
        scripts: &BTreeMap<String, Vec<String>>,
        directory: &Path,
    ) -> Result<()> {
        let request = directory.join("request.json");
        fs::write(&request, json!({"setup": setup, "scripts": scripts}).to_string())?;
        execute(
            Command::new(python)
                .arg(in_xtask("record.py"))
                .current_dir(directory)
                .stdin(File::open(request)?),
        )
    }
}

pub fn run(options: &Spark) -> Result<()> {
    let mut scripts = BTreeMap::new();
    for file in files_in("tests/answers", "sql")? {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        scripts.insert(name, statements(&read(&file)?));
    }
    let data = scripts.remove("data").ok_or("tests/answers/data.sql is missing.")?;
    let setup = [statements(&read("docs/examples/schema.sql")?), data].concat();
    scripts.insert("rules".into(), RULES.iter().filter_map(RuleDoc::example).flat_map(contained).collect());

    let scratch = tempfile::tempdir()?;
    Spark::ask(&options.python()?, &setup, &scripts, scratch.path())?;

    for (name, statements) in scripts {
        let file = format!("{name}.jsonl");
        fs::copy(scratch.path().join(&file), in_repository("tests/answers/spark").join(&file))?;
        eprintln!("recorded {} answers in tests/answers/spark/{file}", statements.len());
    }
    Ok(())
}

pub fn statements(script: &str) -> Vec<String> {
    split_statements(script).iter().map(|statement| statement.text.into()).collect()
}

/// An example's statements, and then one that keeps its settings from reaching the next example.
fn contained(example: &str) -> Vec<String> {
    let mut statements = statements(example);
    if statements.iter().any(|statement| statement.starts_with("SET ")) {
        statements.push("RESET".into());
    }
    statements
}
