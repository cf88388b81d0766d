//! The `catalyst` command, as a library so that `cargo xtask plan` can be the same code.
//!
//! It promises that standard output holds nothing but what was asked for, and that a failure goes to standard error
//! and gives a non-zero exit status.
//!
//! Read `sql.rs` first, then `runner.rs` and `script.rs`.

mod compare;
mod failure;
mod interrupts;
mod output;
pub mod plan;
mod remote;
mod rows;
mod runner;
mod script;
pub mod serve;
mod setup;
mod shell;
pub mod snapshot;
pub mod sql;
mod stdio;

pub use failure::Failure;
