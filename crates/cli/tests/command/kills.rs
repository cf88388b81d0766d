//! Kills the process at random moments of a script of writes. Each must leave the state before the statement that was
//! running, or the one after it, and the rest of the script must then end as if nothing had happened.
//!
//! `CATALYST_KILLS` says how many kills to make.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::Sandbox;

const ROWS: &str = "SELECT id + ? AS n, CAST(id % 4 AS INT) AS p FROM range(3000)";
/// `#` stands for [`ROWS`], which differ from statement to statement.
const WRITES: &[&str] = &[
    "INSERT OVERWRITE DIRECTORY 'exports/out' USING parquet #",
    "INSERT OVERWRITE DIRECTORY 'exports/out' USING parquet # EXCEPT ALL SELECT * FROM parquet.`exports/out`",
    "CREATE TABLE t USING csv PARTITIONED BY (p) AS #",
    "INSERT OVERWRITE t # WHERE id % 4 > 0",
    "INSERT OVERWRITE t PARTITION (p = 1) SELECT n FROM (#)",
    "INSERT INTO t #",
    "ALTER TABLE t DROP PARTITION (p = 2)",
    "ALTER TABLE t PARTITION (p = 3) RENAME TO PARTITION (p = 7)",
    "CREATE DATABASE d",
    "CREATE TABLE d.h STORED AS TEXTFILE AS #",
    "FROM (#) INSERT OVERWRITE TABLE d.h SELECT * WHERE p = 0",
    "ALTER TABLE d.h ADD COLUMNS (note STRING)",
    "CREATE VIEW v AS SELECT * FROM d.h WHERE n > 100",
    "ALTER TABLE t RENAME TO u",
    "TRUNCATE TABLE u",
    "DROP DATABASE d CASCADE",
    "DROP TABLE u",
];
/// The names that the writes give to something.
const NAMES: [&str; 5] = ["parquet.`exports/out`", "t", "u", "d.h", "v"];

/// A process that answers each line of SQL with a line of JSON.
struct Process(Child);

impl Process {
    /// It has answered once, and so is past its start.
    fn start(sandbox: &Sandbox) -> Process {
        let mut process = Process(sandbox.spawn(&["--stdio"]));
        process.ask("SELECT 1");
        process
    }

    fn send(&mut self, sql: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{}", json!({ "sql": sql })).unwrap();
    }

    fn ask(&mut self, sql: &str) -> Value {
        self.send(sql);
        let answer = BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        serde_json::from_str(&answer).unwrap()
    }

    fn write(&mut self, step: usize) {
        assert_eq!(self.ask(&statement(step))["error"], Value::Null, "{}", WRITES[step]);
    }

    /// What a kill leaves is cleared by the next write to the same place.
    fn paths_after_more_writes(&mut self, sandbox: &Sandbox) -> Vec<String> {
        (0..3).for_each(|step| self.write(step));
        paths(sandbox)
    }

    /// All that a user can see.
    fn state(&mut self) -> Vec<[Value; 2]> {
        let of_name = |name| {
            [
                format!("SELECT count(*), sum(hash(string(struct(*)))) FROM {name}"),
                format!("SHOW PARTITIONS {name}"),
            ]
        };
        let questions = NAMES.into_iter().flat_map(of_name).chain(["SHOW DATABASES".into()]);
        let answers = questions.map(|sql| self.ask(&sql));
        answers.map(|answer| [answer["rows"].clone(), answer["error"].clone()]).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn statement(step: usize) -> String {
    WRITES[step].replace('#', &ROWS.replace('?', &step.to_string()))
}

/// Every path in the sandbox, without the random parts of the names of data files.
fn paths(sandbox: &Sandbox) -> Vec<String> {
    let path = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(&sandbox.0).unwrap().to_string_lossy().into_owned();
        path.split_inclusive("part-").next().unwrap_or_default().to_string()
    };
    WalkDir::new(&sandbox.0).sort_by_file_name().into_iter().map(|entry| path(entry.unwrap())).collect()
}

#[test]
fn a_kill_leaves_the_old_version_or_the_new_and_the_next_run_clears_up() {
    let clean = Sandbox::of("sql");
    let mut process = Process::start(&clean);
    let mut states = vec![process.state()];
    let mut trees = Vec::new();
    let mut durations = Vec::<Duration>::new();
    for step in 0..WRITES.len() {
        let start = Instant::now();
        process.write(step);
        durations.push(start.elapsed());
        states.push(process.state());
        trees.push(paths(&clean));
        assert_ne!(states[step], states[step + 1], "{} shows no change", WRITES[step]);
    }
    let cleared = process.paths_after_more_writes(&clean);

    let kills = std::env::var("CATALYST_KILLS").map_or(2 * WRITES.len(), |count| count.parse().unwrap());
    let (mut sandbox, mut kept_old, mut left_files) = (Sandbox::of("sql"), 0, 0);
    for (kill, step) in (0..kills).zip((0..WRITES.len()).cycle()) {
        if step == 0 {
            sandbox = Sandbox::of("sql");
        }
        let mut process = Process::start(&sandbox);
        let mut chance = DefaultHasher::new();
        assert_eq!(process.state(), states[step]);
        kill.hash(&mut chance);
        process.send(&statement(step));
        std::thread::sleep(durations[step].mul_f64(chance.finish() as f64 / u64::MAX as f64));
        drop(process);

        left_files += usize::from(!trees.contains(&paths(&sandbox)));
        let mut process = Process::start(&sandbox);
        if process.state() == states[step] {
            kept_old += 1;
            process.write(step);
        }
        assert_eq!(process.state(), states[step + 1], "after a kill during {}", WRITES[step]);
        if step + 1 == WRITES.len() {
            assert_eq!(process.paths_after_more_writes(&sandbox), cleared);
        }
    }
    println!(
        "Of {kills} kills, {kept_old} kept the old version, and {left_files} left something to clear up."
    );
}
