//! Reconciling two tables, and writing directories. `peers.py` makes each data set, as `left.parquet` and
//! `right.parquet`.

use super::Bench;
use crate::Result;

pub struct Job {
    pub name: &'static str,
    pub data_set: &'static str,
    /// What combines the two tables. With none, the left one is copied.
    pub operator: Option<&'static str>,
    pub writes_parquet: bool,
}

const EXCEPT: Option<&str> = Some("EXCEPT ALL");
const INTERSECT: Option<&str> = Some("INTERSECT ALL");

pub const TO_TEXT: &str = r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'";

pub const JOBS: &[Job] = &[
    Job { name: "except-lineitem", data_set: "lineitem", operator: EXCEPT, writes_parquet: false },
    Job { name: "intersect-lineitem", data_set: "lineitem", operator: INTERSECT, writes_parquet: false },
    Job { name: "except-duplicates", data_set: "duplicates", operator: EXCEPT, writes_parquet: false },
    Job { name: "except-unique", data_set: "unique", operator: EXCEPT, writes_parquet: false },
    Job { name: "intersect-strings", data_set: "strings", operator: INTERSECT, writes_parquet: true },
    Job { name: "lineitem-to-text", data_set: "lineitem", operator: None, writes_parquet: false },
    Job { name: "lineitem-to-parquet", data_set: "lineitem", operator: None, writes_parquet: true },
];

/// Writes one row under a Hive table and reads it back. That is nearly all start-up, which the peers are not timed for.
const CLASSIC: &str = "
    CREATE TABLE IF NOT EXISTS insert_into_hive_dir_demo (id LONG) USING hive;
    INSERT OVERWRITE DIRECTORY 'spark-warehouse/insert_into_hive_dir_demo' USING hive SELECT 1L AS id;
    SELECT * FROM insert_into_hive_dir_demo";
const CLASSIC_NAME: &str = "classic-example";

impl Job {
    /// The job for us. It reads under `data`, and writes the directory `catalyst`.
    pub fn sql(&self) -> String {
        let format = if self.writes_parquet { "USING parquet" } else { TO_TEXT };
        let select = |side| format!("SELECT * FROM parquet.`${{data}}/{side}.parquet`");
        let rest =
            self.operator.map(|operator| format!("{operator} {}", select("right"))).unwrap_or_default();
        format!("INSERT OVERWRITE DIRECTORY 'catalyst' {format} {} {rest}", select("left"))
    }
}

/// Prints a row for each wanted job, and gives their number.
pub fn time(bench: &mut Bench) -> Result<usize> {
    let jobs: Vec<_> = JOBS.iter().filter(|job| bench.wants(job.name)).collect();
    let count = jobs.len() + usize::from(bench.wants(CLASSIC_NAME));
    if count > 0 {
        println!(
            "\n| job | catalyst | DuckDB | Polars | DuckDB / catalyst | Polars / catalyst | our peak memory |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|");
    }
    jobs.into_iter().try_for_each(|job| race(bench, job))?;
    if bench.wants(CLASSIC_NAME) {
        let [seconds, megabytes] = bench.medians(|bench, _| {
            let run = bench.catalyst.run(CLASSIC, bench.scratch()?.path(), &bench.data)?;
            if run.printed != "1\n" {
                return Err(format!("In {CLASSIC_NAME}, catalyst printed {:?}.", run.printed).into());
            }
            Ok([run.seconds, run.peak_megabytes])
        })?;
        println!("| {CLASSIC_NAME} | {seconds:.3} | | | | | {megabytes:.0} MB |");
    }
    Ok(count)
}

fn race(bench: &mut Bench, job: &Job) -> Result<()> {
    let data = bench.data_set(job.data_set)?;
    let [ours, duckdb, polars, megabytes] = bench.medians(|bench, round| {
        let directory = bench.scratch()?;
        let ours = bench.catalyst.run(&job.sql(), directory.path(), &data)?;
        let duckdb = bench.peers.time("duckdb", job, &data, directory.path())?;
        let polars = bench.peers.time("polars", job, &data, directory.path())?;
        if round == 0
            && let Some(engine) = bench.peers.find_wrong_rows(job, &data, directory.path())?
        {
            return Err(format!("In {}, the rows of {engine} are not DuckDB's.", job.name).into());
        }
        Ok([ours.seconds, duckdb, polars, ours.peak_megabytes])
    })?;
    let ratios = format!("{:.2}x | {:.2}x", duckdb / ours, polars / ours);
    println!("| {} | {ours:.3} | {duckdb:.3} | {polars:.3} | {ratios} | {megabytes:.0} MB |", job.name);
    Ok(())
}
