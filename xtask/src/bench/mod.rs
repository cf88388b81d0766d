//! `cargo xtask bench`: times us beside DuckDB and Polars, and checks our rows against DuckDB's.
//!
//! The comparison favours the peers. They run warm, inside a process that has started already, and are free to
//! reorder rows, while we are timed as a whole process. The engines take turns, so that a busy machine slows all
//! of them alike.

mod breadth;
mod catalyst;
mod functions;
mod jobs;
mod limits;
mod peers;
mod queries;
mod tpc;

use std::path::PathBuf;

use catalyst::Catalyst;
use peers::Peers;
use tempfile::TempDir;

use crate::{Result, in_repository};

#[derive(clap::Args)]
pub struct Options {
    /// The TPC-H scale factor. The other tables grow in proportion
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// How many timed runs to take the median of
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Run only the rows whose names contain one of these, such as except, operator, read, spill, function or tpch
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    only: String,
    /// In place of the races, time the reconciling and exporting jobs at ten times the scale too
    #[arg(long)]
    growth: bool,
    /// Also time planning these queries. The file has their CREATE TABLE statements too, and is a SQL script, or
    /// JSON such as {"cases": [{"sql": "..."}]}
    #[arg(long, value_name = "PATH")]
    tpcds: Option<PathBuf>,
    /// Also run these queries on generated TPC-H tables. The file is of the same kind
    #[arg(long, value_name = "PATH")]
    tpch: Option<PathBuf>,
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

/// The engines, and where they read and write.
struct Bench<'a> {
    options: &'a Options,
    catalyst: Catalyst,
    peers: Peers,
    /// Has a directory of data sets for each scale.
    data: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let tpcds = options.tpcds.as_deref().map(tpc::Script::read).transpose()?;
    let tpch = options.tpch.as_deref().map(tpc::Script::read).transpose()?;
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| in_repository("target"), PathBuf::from);
    let mut bench = Bench {
        options,
        catalyst: Catalyst::find_or_build(options.binary.as_deref(), &target)?,
        peers: Peers::start(options.python.as_deref(), &target)?,
        data: std::path::absolute(target.join("bench-data"))?,
    };
    println!(
        "Scale {}, median of {} runs, in seconds. Above 1x, catalyst is faster.",
        options.scale, options.runs
    );
    let rows = if options.growth {
        limits::time_growth(&mut bench)?
    } else {
        tpcds.map_or(Ok(0), |script| tpc::time_planning(&mut bench, &script))?
            + jobs::time(&mut bench)?
            + limits::time_spilling(&mut bench)?
            + breadth::time(&mut bench)?
            + functions::time(&mut bench)?
            + tpch.map_or(Ok(0), |script| tpc::time_queries(&mut bench, &script))?
    };
    if rows == 0 {
        return Err(format!("Nothing has '{}' in its name. See docs/performance.md.", options.only).into());
    }
    Ok(())
}

impl Bench<'_> {
    fn wants(&self, name: &str) -> bool {
        self.options.only.split(',').any(|part| name.contains(part))
    }

    /// The directory of a data set, which is made if it is not there.
    fn data_set(&mut self, name: &str) -> Result<PathBuf> {
        self.data_set_at(name, self.options.scale)
    }

    fn data_set_at(&mut self, name: &str, scale: f64) -> Result<PathBuf> {
        let directory = self.data.join(format!("scale-{scale}/{name}"));
        self.peers.make_data(&directory, scale).map(|()| directory)
    }

    /// A new, empty directory to work in.
    fn scratch(&self) -> Result<TempDir> {
        let memory = Some(PathBuf::from("/dev/shm")).filter(|path| path.is_dir());
        Ok(TempDir::new_in(self.options.output.clone().or(memory).unwrap_or_else(std::env::temp_dir))?)
    }

    /// The median of each figure that `round` measures. Round 0 warms up, and is not counted.
    fn medians<const N: usize>(
        &mut self,
        mut round: impl FnMut(&mut Self, u32) -> Result<[f64; N]>,
    ) -> Result<[f64; N]> {
        let rounds = (0..=self.options.runs).map(|number| round(self, number)).collect::<Result<Vec<_>>>()?;
        Ok(std::array::from_fn(|figure| median(rounds[1..].iter().map(|round| round[figure]).collect())))
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_median_of_an_even_count_is_between_the_middle_two() {
        assert_eq!(super::median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(super::median(vec![9.0, 1.0, 2.0, 3.0]), 2.5);
    }
}
