//! What the rest of the crate needs of a file system. Commits, locks and listings are built once, on these steps.

pub(crate) mod hdfs;
pub(crate) mod local;
mod read_ahead;
mod runtime;
pub(crate) mod s3;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use crate::InputFile;

/// Files by absolute path. What is missing is an error of the kind `NotFound`.
pub(crate) trait FileSystem: Send + Sync {
    /// What comes before a path in its URIs, such as `hdfs://namenode:8020`.
    fn origin(&self) -> &str;

    /// The origin in the one spelling that all of its spellings share.
    fn identity(&self) -> &str {
        self.origin()
    }

    /// Whether the operating system knows its paths, and so can lock them and follow their links.
    fn is_local(&self) -> bool {
        false
    }

    /// Whether directories are things in themselves, which can be empty and be renamed.
    fn has_directories(&self) -> bool {
        true
    }

    /// Where relative paths start, if not in the working directory.
    fn home(&self) -> Option<PathBuf> {
        None
    }

    fn status(&self, path: &Path) -> io::Result<Status>;

    /// What is directly inside a directory, in any order.
    fn list(&self, directory: &Path) -> io::Result<Vec<(OsString, Status)>>;

    fn open(&self, file: &Path) -> io::Result<Arc<dyn Source>>;

    /// All of a small file.
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        InputFile::over(self.open(file)?).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Starts a file, in place of any that is there. Missing parents are made.
    fn create(&self, file: &Path) -> io::Result<Box<dyn Sink>>;

    /// Makes a directory and its missing parents.
    fn create_directory(&self, directory: &Path) -> io::Result<()>;

    /// Moves a file or a directory in one step, in place of any file that is there. Missing parents are made. It is
    /// only asked of a file system that has directories.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Copies a file without fetching it.
    fn copy(&self, _from: &Path, _to: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    /// In one step, puts the directory `from` at `to`. With `exchange`, the directory that was there ends up at
    /// `from`. Without, nothing may be there.
    fn swap_in(&self, _from: &Path, _to: &Path, _exchange: bool) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn delete(&self, path: &Path, what: Deletion) -> io::Result<()>;

    /// Waits until a finished file, or a directory's entries, would survive a power cut. A server sees to that itself.
    fn sync(&self, _path: &Path) -> io::Result<()> {
        Ok(())
    }

    /// Fails if files could not be moved between a subdirectory and its parent, as far as that can be known.
    fn check_movable(&self, _subdirectory: &Path) -> io::Result<()> {
        Ok(())
    }
}

/// What a deletion may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Deletion {
    /// A file or a symbolic link.
    File,
    EmptyDirectory,
    /// Whatever is there, with all that it holds. Links are not followed.
    Tree,
}

/// What is at a path. For a symbolic link, that is what it leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Status {
    pub kind: Kind,
    pub is_link: bool,
    /// By the file system's clock.
    pub modified: SystemTime,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    File {
        size: u64,
    },
    Directory,
    /// A pipe, a device, or a link that leads nowhere.
    Other,
}

impl Status {
    pub fn is_directory(&self) -> bool {
        self.kind == Kind::Directory
    }
}

/// A file that is open for reading.
pub(crate) trait Source: Send + Sync {
    /// Reads some bytes at `position`, and none only at the end.
    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize>;
}

/// A file that is being written.
pub(crate) trait Sink: Write + Send + Sync {
    /// Ends the file. Until then, it may not be there at all.
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// A client that is made when it is first needed. A failure to make it is not remembered.
struct Connection<T>(OnceLock<T>);

impl<T> Connection<T> {
    fn get(&self, make: impl FnOnce() -> io::Result<T>) -> io::Result<&T> {
        self.0.get().map_or_else(|| make().map(|client| self.0.get_or_init(|| client)), Ok)
    }
}

impl<T> Default for Connection<T> {
    fn default() -> Connection<T> {
        Connection(OnceLock::new())
    }
}

/// A server's paths are text.
fn text_of(path: &Path) -> io::Result<&str> {
    path.to_str().ok_or_else(|| io::Error::other("its name is not UTF-8"))
}
