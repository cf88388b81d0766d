//! Turns the text of a path into a [`Location`].

use std::path::{Path, PathBuf};

use catalyst_types::SqlConf;

use crate::{Error, Location, Result};

/// The file systems as one session sees them. It is cheap to make, and connects to nothing until a location is used.
///
/// Paths are literal, so `%20` is three characters.
#[derive(Clone)]
pub struct FileSystems {
    working_directory: PathBuf,
}

impl FileSystems {
    /// Takes the session's settings as they are now, and the absolute path that relative local paths start from.
    pub fn new(_conf: &SqlConf, working_directory: &Path) -> FileSystems {
        FileSystems { working_directory: working_directory.into() }
    }

    /// Reads a path that a user wrote. With no scheme, it is on `fs.defaultFS`.
    pub fn locate(&self, text: &str) -> Result<Location> {
        self.stored(text)
    }

    /// Like [`locate`](Self::locate), for a directory that is to be overwritten, and may have been called `LOCAL`.
    pub fn locate_target(&self, text: &str, is_local: bool) -> Result<Location> {
        let located = if is_local { self.stored(text) } else { self.locate(text) };
        located.map_err(|error| match error {
            Error::EmptyLocation => Error::Refused { target: text.into(), cause: "the path is empty".into() },
            other => other,
        })
    }

    /// Reads back what a [`Location`] displayed as, in a plan or a catalog. With no scheme, it is on this machine,
    /// whatever `fs.defaultFS` is now.
    pub fn stored(&self, text: &str) -> Result<Location> {
        let path = without_scheme(text)?;
        if path.is_empty() {
            return Err(Error::EmptyLocation);
        }
        Ok(self.working_directory.join(path).into())
    }
}

fn without_scheme(text: &str) -> Result<&str> {
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    match text.split_once(':') {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => {
            let Some(rest) = rest.strip_prefix("//") else { return Ok(rest) };
            match rest.split_at(rest.find('/').unwrap_or(rest.len())) {
                ("" | "localhost", path) => Ok(path),
                (host, _) => Err(Error::NotImplemented(format!("files on another host ({host} in {text})"))),
            }
        }
        Some((scheme, rest)) if is_scheme(scheme) && rest.starts_with('/') => {
            Err(Error::NotImplemented(format!("the {scheme} file system")))
        }
        _ => Ok(text),
    }
}
