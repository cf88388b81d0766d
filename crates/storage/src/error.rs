//! What can go wrong with files.

use std::io;
use std::path::{Path, PathBuf};

use crate::Location;

/// The result of anything that touches a file system.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to find, read, write or replace files.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Error {
    /// Nothing is at a path that was to be read.
    #[error("Path does not exist: {}.", .0.uri())]
    NotFound(Location),
    /// The path was `''`.
    #[error("A location cannot be empty text.")]
    EmptyLocation,
    /// An overwrite was stopped, because it would delete what it must not.
    #[error("Refusing to overwrite '{target}': {cause}.")]
    Refused { target: String, cause: String },
    /// Names something that Spark can do with files, and this crate cannot.
    #[error("Not implemented: {0}.")]
    NotImplemented(String),
    /// A directory that was to be read has data further down.
    #[error(
        "The subdirectory {0} holds data that would be left out. Name it in the path, or match it with a \
         glob."
    )]
    NestedData(Location),
    /// The operating system failed. `action` is a verb, such as "read".
    #[error("Could not {action} {}: {source}.", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
}

impl Error {
    /// The name of the failure, which is Spark's where Spark has one.
    pub fn condition(&self) -> &'static str {
        match self {
            Error::NotFound(_) => "PATH_NOT_FOUND",
            Error::EmptyLocation => "INVALID_EMPTY_LOCATION",
            Error::Refused { .. } => "UNSUPPORTED_OVERWRITE",
            Error::NotImplemented(_) => "NOT_IMPLEMENTED",
            Error::NestedData(_) => "NESTED_DATA_DIRECTORY",
            Error::Io { .. } => "IO_ERROR",
        }
    }
}

/// Says what was being done to which path when the system reported a failure.
pub(crate) trait Doing<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Io { action, path: path.into(), source })
    }
}
