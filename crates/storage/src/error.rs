//! What can go wrong with files.

use std::io;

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
    /// A `LOCAL` path had this scheme.
    #[error("A LOCAL directory is on this machine, so its path cannot have the scheme {0}.")]
    NotLocal(String),
    /// A URI held a user or a key. The message must not repeat it.
    #[error("A path cannot hold a login. Give keys as the settings fs.s3a.access.key and fs.s3a.secret.key.")]
    Login,
    /// The settings cannot be read, or do not say where a path is.
    #[error("Hadoop's settings cannot be used: {0}.")]
    Settings(String),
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
    /// The file system failed. `action` is a verb, such as "read".
    #[error("Could not {action} {location}: {source}.")]
    Io { action: &'static str, location: Location, source: io::Error },
    /// A step failed after the one that decides a write, so running the statement again would write twice.
    #[error("{cause} The write is committed all the same, and the next use of {directory} finishes it.")]
    Unfinished { directory: Location, cause: Box<Error> },
}

impl Error {
    /// The name of the failure, which is Spark's where Spark has one.
    pub fn condition(&self) -> &'static str {
        match self {
            Error::NotFound(_) => "PATH_NOT_FOUND",
            Error::EmptyLocation => "INVALID_EMPTY_LOCATION",
            Error::NotLocal(_) => "LOCAL_MUST_WITH_SCHEMA_FILE",
            Error::Login => "INVALID_LOCATION",
            Error::Settings(_) => "INVALID_CONF_VALUE",
            Error::Refused { .. } => "UNSUPPORTED_OVERWRITE",
            Error::NotImplemented(_) => "NOT_IMPLEMENTED",
            Error::NestedData(_) => "NESTED_DATA_DIRECTORY",
            Error::Io { .. } => "IO_ERROR",
            Error::Unfinished { .. } => "COMMIT_UNFINISHED",
        }
    }

    /// Whether the user may not do this.
    pub(crate) fn is_denial(&self) -> bool {
        matches!(self, Error::Io { source, .. } if source.kind() == io::ErrorKind::PermissionDenied)
    }

    /// Marks a failure as one that came after the write to `directory` was decided.
    pub(crate) fn after_commit(self, directory: &Location) -> Error {
        match self {
            Error::Unfinished { .. } => self,
            cause => Error::Unfinished { directory: directory.clone(), cause: cause.into() },
        }
    }
}

impl From<Error> for catalyst_types::Error {
    fn from(error: Error) -> catalyst_types::Error {
        catalyst_types::Error::new(error.condition(), error.to_string())
    }
}

/// Says what was being done to which location when its file system reported a failure.
pub(crate) trait Doing<T> {
    fn doing(self, action: &'static str, location: &Location) -> Result<T>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, action: &'static str, location: &Location) -> Result<T> {
        // A file system may have wrapped an error of this crate's.
        self.map_err(|source| {
            source.downcast().unwrap_or_else(|source| Error::Io {
                action,
                location: location.clone(),
                source,
            })
        })
    }
}

/// Fails for a reason that this crate found itself.
pub(crate) fn cannot<T>(action: &'static str, location: &Location, cause: impl Into<String>) -> Result<T> {
    Err(io::Error::other(cause.into())).doing(action, location)
}

/// `None` if what was asked for is not there.
pub(crate) fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}
