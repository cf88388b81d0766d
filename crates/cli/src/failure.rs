//! Why the command failed, in words for the user.

use std::fmt::Display;
use std::io::{self, Write};

use catalyst_session::types::Error;

pub struct Failure(pub String);

impl Failure {
    /// For `map_err`: `source` could not be read.
    pub fn reading(source: impl Display) -> impl FnOnce(io::Error) -> Failure {
        move |error| Failure(format!("Cannot read {source}: {error}"))
    }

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
