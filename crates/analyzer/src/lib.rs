//! The analyzer: from a parsed plan, full of names, to a resolved plan in which every column has an id and
//! every expression has a type.
//!
//! No rule resolves a whole query. Each does one small thing wherever it can, and the batch repeats until
//! nothing changes: a table must be found before its columns, a column before the function that takes it, and
//! that function before the name of its result. Whatever is still unresolved after that is the user's mistake,
//! and `check` says which.
//!
//! The analyzer opens no file. It asks the catalog, and an [`Environment`].
//!
//! Read `analyzer.rs` first, then `references/resolve_references.rs` and `writes/hive_analysis.rs`.

mod analyzer;
mod check;
mod coercion;
mod environment;
mod long_chains;
mod references;
mod relations;
mod reshaping;
mod subqueries;
mod traverse;
mod windows;
mod writes;

pub use analyzer::Analyzer;
pub use environment::Environment;
pub use references::{resolve_in, same_name};

#[cfg(test)]
mod testing;
