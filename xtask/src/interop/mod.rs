//! `cargo xtask interop`: checks that Apache Spark reads this engine's files, and that this engine reads Spark's.
//!
//! Both write the same rows in every format. What Spark reads from its own files is the reference, so a loss that
//! belongs to a format is no failure. Both engines must read just that from both sets of files. pyarrow and fastavro
//! must also find the two sets equal.

mod cases;
mod statements;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use catalyst_session::Session;
use catalyst_session::types::text::{Style, value_text};
use catalyst_session::types::{Field, Row, SqlConf, Value};
use serde_json::{Value as Json, json};

use self::cases::Case;
use self::statements::{FILES, Statements};
use crate::process::execute;
use crate::record::{Spark, statements};
use crate::{Result, in_repository, in_xtask, read};

/// ORC and Hive go by the machine's zone, and one with summer time shows more mistakes than UTC.
const ZONE: &str = "America/Los_Angeles";

#[derive(clap::Args)]
pub struct Options {
    /// Run only the cases whose names contain one of these, such as `parquet` or `_many`
    only: Vec<String>,
    #[command(flatten)]
    spark: Spark,
    /// Keep Spark's small files and its answers in tests/formats/spark, for `cargo test`
    #[arg(long)]
    record: bool,
    /// Work in this new directory, and leave it behind
    #[arg(long)]
    keep: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    if env::var("TZ").as_deref() != Ok(ZONE) {
        let again =
            Command::new(env::current_exe()?).args(env::args_os().skip(1)).env("TZ", ZONE).status()?;
        std::process::exit(again.code().unwrap_or(1));
    }
    let scratch = tempfile::tempdir()?;
    options.keep.iter().try_for_each(fs::create_dir)?;
    let root = options.keep.as_deref().unwrap_or(scratch.path()).canonicalize()?;
    let is_wanted =
        |case: &Case| options.only.is_empty() || options.only.iter().any(|it| case.name.contains(it));
    let trial = Trial::new(cases::all().into_iter().filter(is_wanted), root)?;

    let our_writes = trial.write_ours()?;
    let (python, scripts) = (options.spark.python()?, trial.spark_scripts());
    Spark::ask(&python, &[], &scripts, &trial.root)?;
    let mut failures = 0;
    for (((case, statements), written), second) in
        trial.cases.iter().zip(our_writes).zip(trial.read_again(&python)?)
    {
        let problems = trial.judge(case, statements, written, second)?;
        println!("{:32} {}", case.name, if problems.is_empty() { "equal" } else { "DIFFERS" });
        problems.iter().for_each(|problem| println!("    {problem}"));
        failures += usize::from(!problems.is_empty());
        if options.record && case.is_fixture() && problems.is_empty() {
            trial.keep_fixture(case, statements)?;
        }
    }
    if failures > 0 {
        return Err(format!("{failures} of {} cases differ.", trial.cases.len()).into());
    }
    Ok(())
}

/// Some cases, and the directory in which `ours/` and `spark/` get their files.
struct Trial {
    cases: Vec<(Case, Statements)>,
    samples: Vec<String>,
    root: PathBuf,
}

impl Trial {
    fn new(cases: impl Iterator<Item = Case>, root: PathBuf) -> Result<Trial> {
        let trial =
            Trial { cases: Vec::new(), samples: statements(&read("tests/formats/samples.sql")?), root };
        fs::create_dir(trial.root.join("engine"))?;
        let session = trial.session("ours")?;
        let cases = cases.map(|case| Statements::of(&case, &session).map(|statements| (case, statements)));
        Ok(Trial { cases: cases.collect::<Result<_>>()?, ..trial })
    }

    /// Points the statements at the files of a `writer`.
    fn preamble(&self, writer: &str) -> Vec<String> {
        let files = self.root.join(writer);
        vec![format!("SET spark.sql.session.timeZone={ZONE}"), format!("SET {FILES}={}", files.display())]
    }

    fn session(&self, writer: &str) -> Result<Session> {
        let session = Session::in_directory(self.root.join("engine"), SqlConf::default())?;
        self.preamble(writer).iter().chain(&self.samples).try_for_each(|sql| session.sql(sql).map(drop))?;
        Ok(session)
    }

    /// This engine's answers, in the form of Spark's.
    fn ask_ours(&self, writer: &str, script: &[String]) -> Result<Vec<Json>> {
        let session = self.session(writer)?;
        let failure = |sql, error| json!({"sql": sql, "error": format!("{error}")});
        Ok(script
            .iter()
            .map(|sql| answer(&session, sql).unwrap_or_else(|error| failure(sql, error)))
            .collect())
    }

    fn write_ours(&self) -> Result<Vec<Vec<Json>>> {
        self.cases.iter().map(|(_, statements)| self.ask_ours("ours", &statements.write)).collect()
    }

    /// They run in the order of their names.
    fn spark_scripts(&self) -> BTreeMap<String, Vec<String>> {
        let mut scripts = BTreeMap::new();
        for (case, Statements { write, read }) in &self.cases {
            let view =
                self.samples.iter().filter(|sql| sql.contains(&format!("VIEW {} AS", case.view))).cloned();
            let settings = case.spark_settings.iter().map(|setting| format!("SET {setting}"));
            let write = [self.preamble("spark"), view.chain(settings).collect(), write.clone()].concat();
            scripts.insert(format!("1-{}", case.name), write);
            for writer in ["spark", "ours"] {
                scripts.insert(
                    format!("2-{}-{writer}", case.name),
                    [self.preamble(writer), read.clone()].concat(),
                );
            }
        }
        scripts
    }

    /// Spark's answers to the last `count` statements of a script.
    fn spark_answers(&self, script: &str, count: usize) -> Result<Vec<Json>> {
        let lines = fs::read_to_string(self.root.join(format!("{script}.jsonl")))?;
        let mut answers =
            lines.lines().map(serde_json::from_str).collect::<serde_json::Result<Vec<Json>>>()?;
        Ok(answers.split_off(answers.len().saturating_sub(count)))
    }

    fn reference(&self, case: &Case, statements: &Statements) -> Result<Vec<Json>> {
        self.spark_answers(&format!("2-{}-spark", case.name), statements.read.len())
    }

    /// For each case, the difference that pyarrow or fastavro finds, if any.
    fn read_again(&self, python: &Path) -> Result<Vec<Option<String>>> {
        let wanted: Vec<_> = self.cases.iter().map(|(case, _)| (&case.name, case.second_reader())).collect();
        let command = &mut Command::new(python);
        execute(
            command.arg(in_xtask("read_again.py")).arg(json!(wanted).to_string()).current_dir(&self.root),
        )?;
        Ok(serde_json::from_slice(&fs::read(self.root.join("differences.json"))?)?)
    }

    fn judge(
        &self,
        case: &Case,
        statements: &Statements,
        our_write: Vec<Json>,
        second_reader: Option<String>,
    ) -> Result<Vec<String>> {
        let (read, reference) = (&statements.read, self.reference(case, statements)?);
        let spark_write = self.spark_answers(&format!("1-{}", case.name), usize::MAX)?;
        let mut problems = Vec::from_iter(second_reader);
        for (what, answers) in
            [("we write", &our_write), ("Spark writes", &spark_write), ("Spark reads", &reference)]
        {
            problems.extend(
                answers.iter().find_map(|it| it.get("error")).map(|error| format!("{what}: {error}")),
            );
        }
        for (what, answers) in [
            ("Spark reads ours", self.spark_answers(&format!("2-{}-ours", case.name), read.len())?),
            ("we read Spark's", self.ask_ours("spark", read)?),
            ("we read ours", self.ask_ours("ours", read)?),
        ] {
            let found =
                answers.iter().zip(&reference).find_map(|(found, expected)| difference(found, expected));
            problems.extend(found.map(|found| format!("{what}: {found}")));
        }
        Ok(problems)
    }

    /// A file keeps only what its name says of its format, so that recording again adds no second one.
    fn keep_fixture(&self, case: &Case, statements: &Statements) -> Result<()> {
        let kept = in_repository("tests/formats/spark");
        fs::create_dir_all(kept.join(&case.name))?;
        for entry in fs::read_dir(self.root.join("spark").join(&case.name))? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with("part-") {
                let extension = name.find('.').map_or("", |dot| &name[dot..]);
                fs::copy(&path, kept.join(&case.name).join(format!("part-0{extension}")))?;
            }
        }
        let lines: String = self.reference(case, statements)?.iter().map(|it| format!("{it}\n")).collect();
        Ok(fs::write(kept.join(format!("{}.jsonl", case.name)), lines)?)
    }
}

fn answer(session: &Session, sql: &str) -> Result<Json> {
    let result = session.sql(sql)?;
    let (schema, zone) = (result.schema(), session.conf().dialect().zone);
    let columns: Vec<_> = schema.iter().map(|field| format!("{} {}", field.name, field.data_type)).collect();
    let cell = |(value, field): (&Value, &Field)| {
        (!value.is_null()).then(|| value_text(value, &field.data_type, Style::Cast, zone))
    };
    let cells = |row: &Row| row.iter().zip(schema.iter()).map(cell).collect::<Vec<_>>();
    Ok(
        json!({"sql": sql, "columns": columns, "rows": result.collect()?.iter().map(cells).collect::<Vec<_>>()}),
    )
}

/// The places in which two answers differ.
fn difference(found: &Json, expected: &Json) -> Option<String> {
    let items = |list: &Json| list.as_array().cloned().unwrap_or_default();
    let (rows, expected_rows) = (items(&found["rows"]), items(&expected["rows"]));
    match found.get("error") {
        _ if found == expected => None,
        Some(error) => Some(error.to_string()),
        None if found["columns"] != expected["columns"] || rows.len() != expected_rows.len() => {
            Some(format!("{found}, not {expected}"))
        }
        None => {
            let names = items(&expected["columns"]).into_iter().cycle();
            let cells = rows.iter().flat_map(items).zip(expected_rows.iter().flat_map(items)).zip(names);
            let wrong = cells.filter(|((cell, expected), _)| cell != expected);
            let wrong = wrong.map(|((cell, expected), name)| format!("{name} is {cell}, not {expected}"));
            Some(wrong.collect::<Vec<_>>().join("; "))
        }
    }
}
