//! The `catalyst` command, as a library so that `cargo xtask plan` can be the same code.
//!
//! It promises that standard output holds nothing but what was asked for, and that a failure goes to standard error
//! and gives a non-zero exit status.
//!
//! Read `sql.rs` first, then `script.rs`.

mod failure;
mod output;
pub mod plan;
mod prompt;
mod rows;
mod script;
mod setup;
pub mod snapshot;
pub mod sql;
mod stdio;

pub use failure::Failure;
