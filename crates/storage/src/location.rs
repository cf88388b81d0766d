//! Where a file or a directory is.

use std::fmt::{self, Display};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::error::Doing;
use crate::{Error, Result};

/// How many symbolic links may lead to each other, as on Linux.
const MAX_LINKS: usize = 40;

/// The absolute path of something that may not exist yet. It displays as a plain path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location(PathBuf);

impl Location {
    /// Reads a path or a `file:` URI. The text is literal, so `%20` is three characters. As in Hadoop, `..`
    /// drops the name before it.
    pub fn parse(text: &str, working_directory: &Path) -> Result<Location> {
        let path = without_scheme(text)?;
        if path.is_empty() {
            return Err(Error::EmptyLocation);
        }
        Ok(working_directory.join(path).into())
    }

    /// Like [`parse`](Self::parse), for a directory that is to be overwritten.
    pub fn parse_target(text: &str, working_directory: &Path) -> Result<Location> {
        Location::parse(text, working_directory).map_err(|error| match error {
            Error::EmptyLocation => Error::Refused { target: text.into(), cause: "the path is empty".into() },
            other => other,
        })
    }

    /// The location as plans show it, such as `file:/data/orders`.
    pub fn uri(&self) -> String {
        format!("file:{self}")
    }

    /// The path on the local file system.
    pub fn as_path(&self) -> &Path {
        &self.0
    }

    /// An entry of this directory.
    pub fn join(&self, name: impl AsRef<Path>) -> Location {
        Location(self.0.join(name))
    }

    /// What follows the last dot of the name, if anything.
    pub fn extension(&self) -> Option<&str> {
        self.0.extension()?.to_str()
    }

    /// Whether anything is here.
    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    /// Makes this directory and its missing parents.
    pub fn create_directory(&self) -> Result<()> {
        fs::create_dir_all(&self.0).doing("create the directory", &self.0)
    }
}

impl From<PathBuf> for Location {
    /// Takes an absolute path.
    fn from(path: PathBuf) -> Location {
        Location(walk(PathBuf::new(), &path, &mut 0))
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.display().fmt(f)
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

/// Where `path` really leads. Unlike `canonicalize`, this works for paths and link targets that do not exist
/// yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    walk(PathBuf::new(), path, &mut { MAX_LINKS })
}

/// Goes from `here` along `path`, following up to `links` symbolic links.
fn walk(mut here: PathBuf, path: &Path, links: &mut usize) -> PathBuf {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = here.pop(),
            name => here.push(name),
        }
        if *links > 0
            && let Ok(destination) = here.read_link()
        {
            *links -= 1;
            here.pop();
            here = walk(here, &destination, links);
        }
    }
    here
}

/// Deletes whatever is at `path`, with all that it holds. A symbolic link is deleted, not followed.
pub(crate) fn remove_all(path: &Path) -> Result<()> {
    let remove =
        |found: fs::Metadata| if found.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    match path.symlink_metadata().and_then(remove) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.doing("delete", path),
    }
}
