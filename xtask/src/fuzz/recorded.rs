//! What `tests/answers/fuzz/` keeps: digests of Spark's answers, so that `cargo test` can check some seeds with no
//! JVM, and the seeds that Spark gets wrong.

use std::fs;

use super::answer::Answer;
use super::case::Case;
use super::digest;
use super::engine::Engine;
use crate::{Result, in_repository, read};

/// The line that stands for Spark's `answer`.
pub fn line(seed: u64, case: &Case, answer: &Answer) -> String {
    format!("{seed} {} {}\n", digest(&case.script()), digest(&format!("{answer:?}")))
}

pub fn write(rows: Option<u32>, lines: &str) -> Result<()> {
    Ok(fs::write(in_repository(path(rows)), lines)?)
}

/// Fails unless this engine gives each of the recorded answers.
pub fn replay(rows: Option<u32>, engine: &mut Engine) -> Result<()> {
    let mut wrong = Vec::new();
    for recorded in read(path(rows))?.split_inclusive('\n') {
        let seed = recorded.split(' ').next().unwrap_or_default().parse()?;
        let case = Case::generate(seed, rows);
        if !recorded.contains(&digest(&case.script())) {
            return Err("The queries have changed. Run `cargo xtask fuzz --record`.".into());
        }
        if recorded != line(seed, &case, &engine.answer(&case, &[])?) {
            wrong.push(seed.to_string());
        }
    }
    if !wrong.is_empty() {
        return Err(format!("Spark answered these seeds otherwise: {}", wrong.join(" ")).into());
    }
    Ok(())
}

/// The seeds whose answers, on tiny tables, were found to differ by a fault of Spark's.
pub fn sparks_faults() -> Result<Vec<u64>> {
    let text = read("tests/answers/fuzz/sparks_faults.txt")?;
    let seeds = text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    Ok(seeds.map(str::parse).collect::<std::result::Result<_, _>>()?)
}

fn path(rows: Option<u32>) -> String {
    format!("tests/answers/fuzz/{}.txt", rows.map_or("tiny".into(), |rows| format!("{rows}_rows")))
}
