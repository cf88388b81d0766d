//! The project's chores, run as `cargo xtask <chore>`.

mod bench;
mod bindings;
mod dialogue;
mod docs;
mod fuzz;
mod interop;
mod process;
mod record;
mod servers;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use catalyst_cli::{plan, snapshot, sql};
use clap::Parser;
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Shows the plans of statements, as `catalyst plan` does
    Plan(plan::Options),
    /// Times jobs beside DuckDB and Polars
    Bench(bench::Options),
    /// Generates the Rust types of Spark Connect's messages. Needs pip
    Bindings,
    /// Refreshes all that the manual takes from the code, and each rule's golden plan
    Docs(docs::Options),
    /// Asks Apache Spark for the answers that the tests expect. Needs Java 17
    Record(record::Spark),
    /// Compares the answers to random queries with Spark's, which needs Java 17, or with our own under other settings
    Fuzz(fuzz::Options),
    /// Checks that Spark reads our files and we read Spark's, in every format. Needs Java 17
    Interop(interop::Options),
    /// Runs the tests that need HDFS and S3, on servers that it installs and starts. Needs Java 17, pip and micromamba
    Servers(servers::Options),
    // With these two, this program can stand in for `catalyst` in the manual's commands.
    #[command(hide = true)]
    Sql(sql::Options),
    #[command(hide = true)]
    Snapshot(snapshot::Options),
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Plan(options) => plan::run(&options).map_err(Into::into),
        Chore::Bench(options) => bench::run(&options),
        Chore::Bindings => bindings::run(),
        Chore::Docs(options) => docs::run(&options),
        Chore::Record(options) => record::run(&options),
        Chore::Fuzz(options) => fuzz::run(&options),
        Chore::Interop(options) => interop::run(&options),
        Chore::Servers(options) => servers::run(&options),
        Chore::Sql(options) => sql::run(&options).map_err(Into::into),
        Chore::Snapshot(options) => snapshot::run(&options).map_err(Into::into),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Where a file of this crate is, such as one of its Python programs.
fn in_xtask(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// Where a path that starts at the repository's root leads.
fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    in_xtask("..").join(path)
}

/// The files with this extension at any depth below `directory`, which starts at the repository's root. So do they.
fn files_in(directory: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let (root, mut files) = (in_repository(""), Vec::new());
    for entry in WalkDir::new(root.join(directory)).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|found| found == extension) {
            files.push(path.strip_prefix(&root)?.into());
        }
    }
    Ok(files)
}

/// The text of a file, by its path from the repository's root.
fn read(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    Ok(fs::read_to_string(in_repository(path))
        .map_err(|error| format!("Cannot read {}: {error}", path.display()))?)
}
