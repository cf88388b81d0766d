//! `cargo xtask bench`: times jobs beside DuckDB and Polars, and checks our rows against DuckDB's.
//!
//! The comparison favours the peers. They run warm, inside a process that has started already, and are free to
//! reorder rows, while we are timed as a whole process. The engines take turns, so that a busy machine slows all
//! of them alike.

mod catalyst;
mod jobs;
mod peers;

use std::path::{Path, PathBuf};
use std::process::Command;

use catalyst::{Catalyst, Run};
use jobs::{CLASSIC, CLASSIC_NAME, JOBS, Job};
use peers::Peers;
use tempfile::TempDir;

use crate::Result;

#[derive(clap::Args)]
pub struct Options {
    /// The TPC-H scale factor. The other tables grow in proportion
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// How many timed runs to take the median of
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Run only the jobs whose names contain this
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    only: String,
    /// A Python that has the packages of xtask/requirements.txt [default: one made under target/]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// Time this binary [default: build the release one]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Where output goes. It should be backed by memory [default: /dev/shm, or else the temporary directory]
    #[arg(long, value_name = "DIRECTORY")]
    output: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let names: Vec<_> = JOBS.iter().map(|job| job.name).chain([CLASSIC_NAME]).collect();
    if !names.iter().any(|name| name.contains(&options.only)) {
        return Err(format!("No job is called that. They are: {}.", names.join(", ")).into());
    }
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| source("../target"), PathBuf::from);
    let catalyst = Catalyst::find_or_build(options.binary.as_deref(), &target)?;
    let mut peers = Peers::start(options.python.as_deref(), &target)?;
    let data = std::path::absolute(target.join(format!("bench-data/scale-{}", options.scale)))?;
    let memory = Some(PathBuf::from("/dev/shm")).filter(|path| path.is_dir());
    let output = options.output.clone().or(memory).unwrap_or_else(std::env::temp_dir);

    println!(
        "Scale {}, median of {} runs, in seconds. Above 1x, catalyst is faster.\n",
        options.scale, options.runs
    );
    println!(
        "| job | catalyst | DuckDB | Polars | DuckDB / catalyst | Polars / catalyst | catalyst's peak memory |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for job in JOBS.iter().filter(|job| job.name.contains(&options.only)) {
        peers.make_data(job, &data, options.scale)?;
        let (ours, theirs) = race(job, &catalyst, &mut peers, &data, &output, options.runs)?;
        print_row(job.name, &ours, Some(theirs));
    }
    if CLASSIC_NAME.contains(&options.only) {
        let run = |_| catalyst.run(CLASSIC, TempDir::new_in(&output)?.path(), &data, "1\n");
        print_row(CLASSIC_NAME, &(0..options.runs).map(run).collect::<Result<Vec<_>>>()?, None);
    }
    Ok(())
}

/// Our timed runs, and the median seconds of each peer. The first round warms up and checks the rows.
fn race(
    job: &Job,
    catalyst: &Catalyst,
    peers: &mut Peers,
    data: &Path,
    output: &Path,
    runs: u32,
) -> Result<(Vec<Run>, [f64; 2])> {
    let (mut ours, mut theirs) = (Vec::new(), [Vec::new(), Vec::new()]);
    for round in 0..=runs {
        let directory = TempDir::new_in(output)?;
        ours.push(catalyst.run(&job.sql(), directory.path(), data, "")?);
        for (peer, seconds) in ["duckdb", "polars"].into_iter().zip(&mut theirs) {
            seconds.push(peers.time(peer, job, data, directory.path())?);
        }
        if round == 0 {
            peers.check_rows(job, data, directory.path())?;
        }
    }
    Ok((ours.split_off(1), theirs.map(|seconds| median(seconds[1..].to_vec()))))
}

fn print_row(name: &str, ours: &[Run], peers: Option<[f64; 2]>) {
    let seconds = median(ours.iter().map(|run| run.seconds).collect());
    let megabytes = ours.iter().map(|run| run.peak_bytes).max().unwrap_or(0) / 1_000_000;
    let peers = peers.map_or("| | |".into(), |[duckdb, polars]| {
        format!("{duckdb:.3} | {polars:.3} | {:.2}x | {:.2}x", duckdb / seconds, polars / seconds)
    });
    println!("| {name} | {seconds:.3} | {peers} | {megabytes} MB |");
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}

/// A path relative to this crate's directory.
fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a command that must succeed. Its output goes to standard error, to keep the table clean.
fn execute(command: &mut Command) -> Result<()> {
    let status = command
        .stdout(std::io::stderr())
        .status()
        .map_err(|error| format!("Cannot run {command:?}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed.").into()) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_median_of_an_even_count_is_between_the_middle_two() {
        assert_eq!(super::median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(super::median(vec![9.0, 1.0, 2.0, 3.0]), 2.5);
    }
}
