//! Our answers are those that Apache Spark gave, to the scripts in `answers/` and to the example of every rule.
//!
//! Only `cargo xtask record` writes `answers/spark/`, and it asks only Spark. These tests need no JVM.
//! Where we differ from Spark on purpose, `answers/corrections.jsonl` has the answer that we expect, and why.

use std::fs;
use std::path::{Path, PathBuf};

use catalyst_inspect::RULES;
use catalyst_session::Session;
use catalyst_session::logical::{Plan, PlanKind};
use catalyst_session::tree::TreeNode;
use catalyst_session::types::text::{Style, value_text};
use catalyst_session::types::{Field, Result, Row, SqlConf, Value};
use serde_json::{Value as Json, json};

use crate::sandbox::statements;

const SETUP: [&str; 2] =
    [include_str!("../../docs/examples/schema.sql"), include_str!("../answers/data.sql")];

fn files(directory: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn answers_in(lines: &str) -> Vec<Json> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn recording(name: &str) -> Vec<Json> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("answers/spark/{name}.jsonl"));
    answers_in(&fs::read_to_string(path).unwrap_or_default())
}

fn corrected(recorded: Json) -> Json {
    let corrections = answers_in(include_str!("../answers/corrections.jsonl"));
    let Some(mut correction) = corrections.into_iter().find(|other| other["sql"] == recorded["sql"]) else {
        return recorded;
    };
    correction.as_object_mut().unwrap().remove("why").expect("a correction says why");
    correction
}

fn name_of(file: &Path) -> &str {
    file.file_stem().unwrap().to_str().unwrap()
}

#[test]
fn every_statement_has_been_put_to_spark() {
    let asked = |name| recording(name).into_iter().map(|answer| answer["sql"].clone()).collect::<Vec<_>>();
    let scripts = files("answers", "sql");
    for script in scripts.iter().filter(|script| name_of(script) != "data") {
        let text = fs::read_to_string(script).unwrap();
        assert!(
            asked(name_of(script)) == statements(&text),
            "{script:?} has changed. Run `cargo xtask record`."
        );
    }
    let examples = asked("rules");
    for rule in RULES {
        let is_recorded = |sql: &&str| examples.iter().any(|example| example == sql);
        let example = statements(rule.example().unwrap_or_default());
        assert!(
            example.iter().all(is_recorded),
            "{} has a new example. Run `cargo xtask record`.",
            rule.name
        );
    }
}

#[test]
fn answers_are_those_of_spark() {
    check_recordings("answers/spark", |_, directory| session_in(directory));
}

/// `cargo xtask interop --record` keeps the files that Spark wrote in each format, with what it read from them.
#[test]
fn sparks_files_read_as_spark_reads_them() {
    check_recordings("formats/spark", |name, directory| {
        let mut conf = SqlConf::default();
        conf.set("files", concat!(env!("CARGO_MANIFEST_DIR"), "/formats/spark"))?;
        // An ORC timestamp shows the same time on any machine, in that machine's zone.
        if !name.contains("orc") {
            conf.set("spark.sql.session.timeZone", "America/Los_Angeles")?;
        }
        Session::in_directory(directory, conf)
    });
}

/// `start` is given the name of a recording, and an empty directory.
fn check_recordings(recordings: &str, start: impl Fn(&str, &Path) -> Result<Session>) {
    let mut differences = Vec::new();
    for file in files(recordings, "jsonl") {
        let directory = tempfile::tempdir().unwrap();
        let session = start(name_of(&file), directory.path()).unwrap();
        for mut expected in answers_in(&fs::read_to_string(&file).unwrap()).into_iter().map(corrected) {
            let sql = expected["sql"].as_str().unwrap().to_string();
            let (mut found, is_ordered) = answer(&session, &sql).unwrap_or_else(|error| {
                (json!({"sql": sql, "error": error.condition().split('.').next()}), true)
            });
            for rows in [&mut expected, &mut found].into_iter().filter_map(|answer| answer.get_mut("rows")) {
                if !is_ordered {
                    rows.as_array_mut().unwrap().sort_by_cached_key(Json::to_string);
                }
            }
            if found != expected {
                differences.push(format!("Spark: {expected}\n ours: {found}\n"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// With the settings and tables that Spark had.
fn session_in(directory: &Path) -> Result<Session> {
    let mut conf = SqlConf::default();
    conf.set("spark.sql.session.timeZone", "UTC")?;
    conf.set("spark.sql.leafNodeDefaultParallelism", "1")?;
    let session = Session::in_directory(directory, conf)?;
    SETUP.into_iter().flat_map(statements).try_for_each(|sql| session.sql(sql).map(drop))?;
    Ok(session)
}

/// The answer in the form of a recording, and whether the order of its rows is part of it.
fn answer(session: &Session, sql: &str) -> Result<(Json, bool)> {
    let result = session.sql(sql)?;
    let (schema, zone) = (result.schema(), session.conf().dialect().zone);
    let columns: Vec<_> = schema.iter().map(|field| format!("{} {}", field.name, field.data_type)).collect();
    let cell = |(value, field): (&Value, &Field)| {
        (!value.is_null()).then(|| value_text(value, &field.data_type, Style::Cast, zone))
    };
    let cells = |row: &Row| row.iter().zip(schema.iter()).map(cell).collect::<Vec<_>>();
    let rows: Vec<_> = result.collect()?.iter().map(cells).collect();
    Ok((
        json!({"sql": sql, "columns": columns, "rows": rows}),
        is_sorted(result.query_execution().analyzed()),
    ))
}

fn is_sorted(plan: &Plan) -> bool {
    use PlanKind::*;
    match plan.kind() {
        Sort { global, .. } => *global,
        Project { .. } | GlobalLimit { .. } | LocalLimit { .. } | Offset { .. } => {
            is_sorted(plan.children()[0])
        }
        _ => false,
    }
}
