//! `cargo xtask fuzz`: runs random queries here and in a reference, and shrinks each one whose answers differ.
//!
//! The reference is Apache Spark, or this engine with its optimizer, its kernels or its memory taken away.
//! Read `generate/mod.rs` for the queries, and `verdict.rs` for what counts as a difference.

mod answer;
mod case;
mod columns;
mod engine;
mod generate;
mod marked;
mod recorded;
mod spark;
mod tables;
mod verdict;

use std::collections::BTreeMap;
use std::num::ParseIntError;
use std::ops::Range;
use std::path::{self, PathBuf};
use std::time::Duration;
use std::{env, fs};

use twox_hash::XxHash64;

use self::case::Case;
use self::engine::Engine;
use self::spark::Spark;
use self::verdict::{Reference, Verdict};
use crate::{Result, in_repository, record};

#[derive(clap::Args)]
pub struct Options {
    /// The seeds to run, each a number or a range such as 0..500
    #[arg(default_value = "0..500", value_parser = seeds)]
    seeds: Vec<Range<u64>>,
    /// Compare with this engine under other settings, and start no JVM
    #[arg(long)]
    no_spark: bool,
    /// Give the largest table this many rows, rather than about ten
    #[arg(long)]
    rows: Option<u32>,
    /// The `catalyst` to test, such as an optimized one [default: the engine in this program]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Give up on a query that this engine takes more seconds for
    #[arg(long)]
    timeout: Option<u64>,
    /// Show differences as they are
    #[arg(long)]
    no_shrink: bool,
    /// Also show the queries that fail, in one engine or in both
    #[arg(long)]
    errors: bool,
    /// Keep digests of Spark's answers in tests/answers/fuzz, for `cargo test`
    #[arg(long, conflicts_with = "no_spark")]
    record: bool,
    /// Only check the answers whose digests are kept there
    #[arg(long)]
    replay: bool,
    #[command(flatten)]
    spark: record::Spark,
}

fn seeds(text: &str) -> std::result::Result<Range<u64>, ParseIntError> {
    match text.split_once("..") {
        Some((first, end)) => Ok(first.parse()?..end.parse()?),
        None => text.parse().map(|seed: u64| seed..seed.saturating_add(1)),
    }
}

pub fn run(options: &Options) -> Result<()> {
    let binary = options.binary.as_ref().map_or_else(env::current_exe, path::absolute)?;
    let mut engine = Engine::new(binary, options.timeout.map_or(Duration::MAX, Duration::from_secs));
    if options.replay {
        return recorded::replay(options.rows, &mut engine);
    }
    let mut references = match options.no_spark {
        true => Reference::other_settings(options.rows.is_some()),
        false => vec![Reference::Spark(Spark::new(&options.spark)?)],
    };
    let excused =
        if options.no_spark || options.rows.is_some() { Vec::new() } else { recorded::sparks_faults()? };
    let (mut counts, mut recording) = (BTreeMap::<(&str, Verdict), u64>::new(), String::new());
    for seed in options.seeds.iter().cloned().flatten() {
        let case = Case::generate(seed, options.rows);
        let ours = engine.answer(&case, &[])?;
        for reference in &mut references {
            let verdict = match reference.judge(&case, &ours, &mut engine)? {
                verdict if verdict.is_difference() && excused.contains(&seed) => Verdict::SparksFault,
                verdict => verdict,
            };
            *counts.entry((reference.name(), verdict)).or_default() += 1;
            if options.record && verdict == Verdict::SameRows {
                recording += &recorded::line(seed, &case, &reference.answer(&case, &mut engine)?);
            }
            if verdict >= Verdict::TooSlow || options.errors && verdict >= Verdict::BothFail {
                let shown = if options.no_shrink || verdict == Verdict::TooSlow {
                    case.clone()
                } else {
                    reference.shrink(&case, verdict, &mut engine)?
                };
                show(seed, &shown, verdict, reference, &mut engine)?;
            }
        }
    }
    if options.record {
        recorded::write(options.rows, &recording)?;
    }
    for ((reference, verdict), count) in &counts {
        println!("against {reference}: {count:6} {}", verdict.meaning());
    }
    match counts.iter().filter(|((_, verdict), _)| verdict.is_difference()).map(|(_, count)| count).sum() {
        0u64 => Ok(()),
        differences => Err(format!("{differences} answers differ.").into()),
    }
}

fn show(
    seed: u64,
    case: &Case,
    verdict: Verdict,
    reference: &mut Reference,
    engine: &mut Engine,
) -> Result<()> {
    let ours = engine.answer(case, &[])?;
    let theirs = reference.answer(case, engine)?;
    fs::write(workspace()?.join(format!("{seed}.sql")), case.script())?;
    println!(
        "seed {seed}: {verdict:?}, with ANSI mode {}. See target/fuzz/{seed}.sql",
        if case.ansi { "on" } else { "off" }
    );
    println!(
        "  {}\n  here: {}\n  {}: {}\n",
        case.sql(),
        ours.beside(&theirs),
        reference.name(),
        theirs.beside(&ours)
    );
    Ok(())
}

/// Where Spark's answers and the scripts of differences are left.
fn workspace() -> Result<PathBuf> {
    let directory = in_repository("target/fuzz");
    fs::create_dir_all(&directory)?;
    Ok(directory)
}

fn digest(text: &str) -> String {
    format!("{:016x}", XxHash64::oneshot(0, text.as_bytes()))
}
