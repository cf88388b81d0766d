//! Runs physical plans, as pipelines of Arrow batches on all cores.
//!
//! The plan that `EXPLAIN` prints is the plan that runs. A few named rules (`lower/`) first fit it to one machine.
//! It is then cut into pipelines, whose input comes in *morsels* that the threads share out (`schedule/`).
//!
//! The crate promises Spark's rows, in any order that Spark's plan guarantees. Scans, `VALUES`, `range()` and
//! `UNION ALL` also keep their natural order. A row that a `LIMIT` never reaches cannot fail the query, and a small
//! query starts no thread.
//!
//! Read `pipelines/mod.rs` first, then `schedule/morsel.rs` and `operators/aggregate/mod.rs`.

mod commands;
mod compile;
mod explain;
mod gather;
mod job;
mod lower;
mod memory;
mod notices;
mod operators;
mod packed;
mod pipelines;
mod profile;
mod query;
mod recursion;
mod repeats;
mod schedule;
mod sources;
#[cfg(test)]
mod tests;

pub use commands::{CommandContext, Workspace, run_command};
pub use explain::{Pipelines, explain_codegen};
pub use job::{Job, Progress};
pub use notices::NulledFields;
pub use pipelines::PlanQuery;
pub use profile::{Measurement, Profile, Role};
pub use query::run_query;
pub(crate) use query::write_files;
