//! File systems, and replacing a directory safely.
//!
//! Everything that is read or written goes through a [`Location`]. Only the local file system is built.
//!
//! The crate promises that a write is all or nothing. Files are written into a hidden [`Staging`] directory,
//! and whenever the process dies, a later [`list_files`] sees either all of the old files or all of the new.
//!
//! Read `staging.rs` first, then `journal.rs` and `guard.rs`.

mod error;
mod file;
mod glob;
mod guard;
mod journal;
mod listing;
mod location;
mod staging;
#[cfg(test)]
mod tests;

pub use error::{Error, Result};
pub use file::{InputFile, OutputFile};
pub use glob::expand;
pub use guard::{Protected, check_overwrite};
pub use listing::{DataFile, list_files};
pub use location::Location;
pub use staging::Staging;
