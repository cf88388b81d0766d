//! Where a file or a directory is. `operations.rs` has what can be done there.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::system::FileSystem;
use crate::system::local::Local;

/// How many symbolic links may lead to each other, as on Linux.
const MAX_LINKS: usize = 40;

/// A file system, and the absolute path of something in it that may not exist yet.
///
/// A local one displays as a plain path, and any other as a URI. [`FileSystems::stored`](crate::FileSystems::stored) reads that text back.
#[derive(Clone)]
pub struct Location {
    system: Arc<dyn FileSystem>,
    path: PathBuf,
}

impl Location {
    /// As in Hadoop, `..` drops the name before it.
    pub(crate) fn new(system: Arc<dyn FileSystem>, path: &Path) -> Location {
        Location { system, path: follow(PathBuf::from("/"), path, &mut 0) }
    }

    /// The location as plans show it, such as `file:/data/orders` or `s3a://lake/orders`.
    pub fn uri(&self) -> String {
        format!("{}{}", self.system.origin(), self.path.display())
    }

    /// The path within its file system.
    pub fn as_path(&self) -> &Path {
        &self.path
    }

    /// Whether it is on this machine.
    pub fn is_local(&self) -> bool {
        self.system.is_local()
    }

    /// The last part of the path.
    pub fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    /// What follows the last dot of the name, if anything.
    pub fn extension(&self) -> Option<&str> {
        self.path.extension()?.to_str()
    }

    /// An entry of this directory, or something further down.
    pub fn join(&self, name: impl AsRef<Path>) -> Location {
        self.with_path(self.path.components().chain(name.as_ref().components()).collect())
    }

    /// The directory that it is in.
    pub fn parent(&self) -> Option<Location> {
        self.ancestors().nth(1)
    }

    /// The way down to it from `outer`, if it is that or lies inside, as both are spelled.
    pub fn below(&self, outer: &Location) -> Option<&Path> {
        self.path.strip_prefix(&outer.path).ok().filter(|_| self.shares_system(outer))
    }

    /// Where it really is. Unlike `canonicalize`, this works for paths and link targets that do not exist yet.
    pub fn resolved(&self) -> Location {
        let mut links = if self.is_local() { MAX_LINKS } else { 0 };
        self.with_path(follow(PathBuf::new(), &self.path, &mut links))
    }

    /// Itself, and then each directory above it.
    pub(crate) fn ancestors(&self) -> impl Iterator<Item = Location> {
        self.path.ancestors().map(|path| self.with_path(path.into()))
    }

    /// Another absolute path in the same file system.
    pub(crate) fn moved_to(&self, path: &Path) -> Location {
        Location::new(self.system.clone(), path)
    }

    fn with_path(&self, path: PathBuf) -> Location {
        Location { system: self.system.clone(), path }
    }

    pub(crate) fn system(&self) -> &dyn FileSystem {
        &*self.system
    }

    pub(crate) fn shares_system(&self, other: &Location) -> bool {
        self.system.identity() == other.system.identity()
    }

    fn key(&self) -> (&str, &Path) {
        (self.system.identity(), &self.path)
    }
}

/// Goes from `here` along `path`, following up to `links` symbolic links.
fn follow(mut here: PathBuf, path: &Path, links: &mut usize) -> PathBuf {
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
            here = follow(here, &destination, links);
        }
    }
    here
}

/// Whether a relative path only ever leads further down.
pub(crate) fn stays_inside(path: &Path) -> bool {
    path.components().all(|component| matches!(component, Component::Normal(_)))
}

impl From<PathBuf> for Location {
    /// Takes an absolute path on this machine.
    fn from(path: PathBuf) -> Location {
        Location::new(Arc::new(Local), &path)
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_local() { "" } else { self.system.origin() }, self.path.display())
    }
}

impl Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.uri())
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Location) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Location {}

impl Hash for Location {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Location) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Location {
    fn cmp(&self, other: &Location) -> Ordering {
        self.key().cmp(&other.key())
    }
}
