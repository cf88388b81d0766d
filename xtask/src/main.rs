//! The project's chores, run as `cargo xtask <chore>`.

mod bench;
mod docs;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use catalyst_cli::plan;
use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Shows the plans of statements, as `catalyst plan` does
    Plan(plan::Options),
    /// Times jobs beside DuckDB and Polars
    Bench(bench::Options),
    /// Writes the pages of the manual that come from the code
    Docs,
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Plan(options) => plan::run(&options).map_err(Into::into),
        Chore::Bench(options) => bench::run(&options),
        Chore::Docs => docs::run(),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// A path relative to this crate's directory.
fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
