//! Why the command failed, in words for the user.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use catalyst_session::types::Error;

/// What to tell the user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(pub(crate) String);

impl Failure {
    /// For `map_err`: `source` could not be read.
    pub(crate) fn reading(source: impl Display) -> impl FnOnce(io::Error) -> Failure {
        move |error| Failure(format!("Cannot read {source}: {error}"))
    }

    /// For `map_err`: `path` could not be written.
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Failure {
        move |error| Failure(format!("Cannot write {}: {error}", path.display()))
    }

    /// Prints it on standard error.
    pub fn report(&self) {
        // If standard error is closed too, there is nobody left to tell.
        let _ = writeln!(io::stderr(), "error: {}", self.0);
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure(error.to_string())
    }
}
