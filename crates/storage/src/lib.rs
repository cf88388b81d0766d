//! The local disk, HDFS and S3, and changing what they hold all at once.
//!
//! Everything that is read or written goes through a [`Location`], which knows its file system.
//!
//! | to | use |
//! |---|---|
//! | turn a path into a location, with a session's settings | [`FileSystems`] |
//! | find data | [`expand`], [`list_files`], [`list_tree`], [`list_partitions`] |
//! | read | [`InputFile`], or [`Location::read`] for a small file |
//! | add to or replace a directory, or some of its subdirectories | [`Staging`] |
//! | change small files under a lock, alone or together with a write, a move or a deletion | [`Transaction`] |
//!
//! The crate promises that a write is all or nothing. Whenever the process dies, a later listing sees either all of
//! the old files or all of the new.
//!
//! An object store has no empty directories, so only a file can record that something exists.
//!
//! Read `staging.rs` first, then `journal.rs` and `guard.rs`. `system/mod.rs` says what little they need of a file
//! system.

mod error;
mod file_systems;
mod glob;
mod guard;
mod input;
mod journal;
mod lease;
mod listing;
mod location;
mod lock;
mod operations;
mod output;
mod prepared;
mod recovery;
mod settings;
mod staging;
mod system;
#[cfg(test)]
mod tests;
mod transaction;
mod walk;

pub use error::{Error, Result};
pub use file_systems::FileSystems;
pub use glob::expand;
pub use guard::{Protected, check_overwrite};
pub use input::InputFile;
pub use listing::{DataDirectory, DataFile, list_files, list_partitions, list_tree};
pub use location::Location;
pub use operations::Entry;
pub use output::OutputFile;
pub use staging::Staging;
pub use transaction::Transaction;
