//! The `catalyst` command. Each subcommand is a module of the library.

use std::process::ExitCode;

use catalyst_cli::{plan, serve, snapshot, sql};
use clap::Parser;

/// Queries allocate and free a column at a time on every core, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Spark SQL's answers and plans, with no JVM.
#[derive(Parser)]
#[command(name = "catalyst", version)]
enum Command {
    /// Runs SQL statements, as spark-sql does
    Sql(sql::Options),
    /// Shows the plans of statements, and the rules that made them. Runs and writes nothing
    Plan(plan::Options),
    /// Keeps the plans of a directory's queries, and tells when they change
    Snapshot(snapshot::Options),
    /// Serves PySpark, over Spark Connect
    Serve(serve::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Sql(options) => sql::run(&options),
        Command::Plan(options) => plan::run(&options),
        Command::Snapshot(options) => snapshot::run(&options),
        Command::Serve(options) => serve::run(&options),
    };
    outcome.inspect_err(|failure| failure.report()).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
