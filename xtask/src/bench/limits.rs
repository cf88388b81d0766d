//! Jobs that do not fit in their memory limit, and jobs at ten times the size. No peer runs these.

use super::Bench;
use super::jobs::{JOBS, TO_TEXT};
use crate::Result;

const LIMIT: &str = "512m";
const LIMITED_JOBS: [&str; 3] = ["except-lineitem", "intersect-lineitem", "except-unique"];
const JOIN: &str = "SELECT l.*, r.l_comment AS c, r.l_shipinstruct AS i, r.l_extendedprice AS p, r.l_tax AS t \
     FROM parquet.`${data}/left.parquet` l JOIN parquet.`${data}/right.parquet` r \
     ON l.l_orderkey = r.l_orderkey AND l.l_linenumber = r.l_linenumber";
const SORT: &str =
    "SELECT * FROM parquet.`${data}/right.parquet` ORDER BY l_shipdate, l_orderkey, l_linenumber";

/// Runs each job with no limit and under [`LIMIT`], and checks that the rows are the same.
pub fn time_spilling(bench: &mut Bench) -> Result<usize> {
    let to_text = |query| format!("INSERT OVERWRITE DIRECTORY 'catalyst' {TO_TEXT} {query}");
    let jobs = JOBS
        .iter()
        .filter(|job| LIMITED_JOBS.contains(&job.name))
        .map(|job| (job.name, job.data_set, job.sql()));
    let jobs = jobs.chain([("join", "lineitem", to_text(JOIN)), ("sort", "lineitem", to_text(SORT))]);
    let jobs: Vec<_> = jobs.filter(|(name, ..)| bench.wants(&format!("spill-{name}"))).collect();
    if !jobs.is_empty() {
        println!("\n| job | no limit | peak memory | under {LIMIT} | peak memory |\n|---|--:|--:|--:|--:|");
    }
    for (name, data_set, sql) in &jobs {
        let data = bench.data_set(data_set)?;
        let [free, free_peak, limited, limited_peak] = bench.medians(|bench, round| {
            let mut run = |limit: &str| -> Result<_> {
                let directory = bench.scratch()?;
                let run = bench.catalyst.run_within(limit, sql, directory.path(), &data)?;
                let digest = (round == 0)
                    .then(|| bench.peers.digest(&directory.path().join("catalyst"), *name == "sort"));
                Ok((run, digest.transpose()?))
            };
            let ((free, expected), (limited, found)) = (run("auto")?, run(LIMIT)?);
            if found != expected {
                return Err(format!("In {name}, the limit changes the rows.").into());
            }
            Ok([free.seconds, free.peak_megabytes, limited.seconds, limited.peak_megabytes])
        })?;
        println!("| spill-{name} | {free:.2} | {free_peak:.0} MB | {limited:.2} | {limited_peak:.0} MB |");
    }
    Ok(jobs.len())
}

/// Runs each job at the chosen scale and at ten times that.
pub fn time_growth(bench: &mut Bench) -> Result<usize> {
    let jobs: Vec<_> = JOBS.iter().filter(|job| bench.wants(job.name)).collect();
    println!("\n| job | as it is | ten times the size | growth | peak memory |\n|---|--:|--:|--:|--:|");
    for job in &jobs {
        let sets =
            [bench.data_set(job.data_set)?, bench.data_set_at(job.data_set, 10.0 * bench.options.scale)?];
        let [small, large, peak] = bench.medians(|bench, _| {
            let run = |data| bench.catalyst.run(&job.sql(), bench.scratch()?.path(), data);
            let (small, large) = (run(&sets[0])?, run(&sets[1])?);
            Ok([small.seconds, large.seconds, large.peak_megabytes])
        })?;
        println!("| {} | {small:.2} | {large:.2} | {:.1}x | {peak:.0} MB |", job.name, large / small);
    }
    Ok(jobs.len())
}
