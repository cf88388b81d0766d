//! The `catalyst` command.
//!
//! It promises that standard output holds nothing but rows, and that a failure goes to standard error and gives a
//! non-zero exit status.
//!
//! Read `sql.rs` first, then `script.rs`.

mod failure;
mod prompt;
mod rows;
mod script;
mod sql;
mod stdio;

use std::process::ExitCode;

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
}

fn main() -> ExitCode {
    let Command::Sql(options) = Command::parse();
    match sql::run(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::FAILURE
        }
    }
}
