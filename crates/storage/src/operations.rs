//! The single steps that can be taken at a [`Location`]. Their errors say what was being done, and where.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};

use crate::error::{Doing, unless_missing};
use crate::system::{Deletion, Status};
use crate::{InputFile, Location, Result};

/// How the names of this crate's own files start.
const BOOKKEEPING: &str = ".catalyst-";
/// A small file, until it is whole.
const DRAFT: &str = ".catalyst-draft";

/// Something in a directory.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Where it is.
    pub location: Location,
    pub(crate) status: Status,
}

impl Entry {
    /// Whether it is a directory, or a link to one.
    pub fn is_directory(&self) -> bool {
        self.status.is_directory()
    }

    pub(crate) fn is_real_directory(&self) -> bool {
        self.is_directory() && !self.status.is_link
    }

    pub(crate) fn is_bookkeeping(&self) -> bool {
        self.location.name().starts_with(BOOKKEEPING)
    }
}

impl Location {
    /// Whether anything is here.
    pub fn try_exists(&self) -> Result<bool> {
        Ok(self.status()?.is_some())
    }

    /// Whether nothing is here, or a directory with nothing but what a killed write has left.
    pub fn is_vacant(&self) -> Result<bool> {
        match self.status()? {
            Some(status) if status.is_directory() => {
                crate::recovery::settle(self)?;
                // In an object store, the marks that other programs leave for directories cannot be deleted.
                match self.system().has_directories() {
                    true => Ok(self.entries()?.is_empty()),
                    false => Ok(crate::walk::files_below(self)?.is_empty()),
                }
            }
            other => Ok(other.is_none()),
        }
    }

    /// What is in this directory, by name, but for this crate's own files. There is nothing in a missing one.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.list()?.into_iter().filter(|entry| !entry.is_bookkeeping()).collect())
    }

    /// All of a small file, or `None` if it is not there.
    pub fn read(&self) -> Result<Option<Vec<u8>>> {
        unless_missing(self.system().read(self.as_path())).doing("read", self)
    }

    /// Makes this directory and its missing parents. In an object store, that does nothing.
    pub fn create_directory(&self) -> Result<()> {
        self.system().create_directory(self.as_path()).doing("create the directory", self)
    }

    /// Removes this directory if it is empty, and says whether it is gone.
    pub fn remove_if_empty(&self) -> bool {
        self.delete(Deletion::EmptyDirectory).is_ok()
    }

    pub(crate) fn status(&self) -> Result<Option<Status>> {
        unless_missing(self.system().status(self.as_path())).doing("look at", self)
    }

    /// Itself and the directories above it, up to the first that exists.
    pub(crate) fn missing_ancestors(&self) -> Result<Vec<Location>> {
        let mut missing = Vec::new();
        for ancestor in self.ancestors() {
            if ancestor.try_exists()? {
                break;
            }
            missing.push(ancestor);
        }
        Ok(missing)
    }

    /// Everything in this directory, by name.
    pub(crate) fn list(&self) -> Result<Vec<Entry>> {
        let mut found =
            unless_missing(self.system().list(self.as_path())).doing("list", self)?.unwrap_or_default();
        found.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(found.into_iter().map(|(name, status)| Entry { location: self.join(name), status }).collect())
    }

    /// Writes a small file. A failure may leave a part of it.
    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        let write = || {
            let mut sink = self.system().create(self.as_path())?;
            sink.write_all(bytes)?;
            sink.finish()
        };
        write().doing("write", self)
    }

    /// Writes a small file in one lasting step. The caller holds a lock that keeps other writers from its directory.
    pub(crate) fn write_whole(&self, bytes: &[u8]) -> Result<()> {
        // A server may do what it was asked, and only its answer be lost.
        let unless_done = |error| {
            if self.read().is_ok_and(|now| now.as_deref() == Some(bytes)) { Ok(()) } else { Err(error) }
        };
        // An object is always whole.
        let Some(directory) = self.parent().filter(|_| self.system().has_directories()) else {
            return self.write(bytes).or_else(unless_done);
        };
        let draft = directory.join(DRAFT);
        let written = draft.write(bytes).and_then(|()| draft.sync()).and_then(|()| draft.rename(self));
        written.inspect_err(|_| _ = draft.delete(Deletion::File)).or_else(unless_done)?;
        directory.sync()
    }

    /// An object store can move only a file, and a failure there may leave it in both places.
    pub(crate) fn rename(&self, to: &Location) -> Result<()> {
        if !self.system().has_directories() {
            return self.copy(to).and_then(|()| self.delete(Deletion::File));
        }
        self.system().rename(self.as_path(), to.as_path()).doing("move", self)
    }

    /// Copies a file, through this process if its file system cannot do so itself.
    pub(crate) fn copy(&self, to: &Location) -> Result<()> {
        let fetch = || {
            let mut sink = to.system().create(to.as_path())?;
            io::copy(&mut InputFile::over(self.system().open(self.as_path())?), &mut sink)?;
            sink.finish()
        };
        let copied = match self.shares_system(to).then(|| self.system().copy(self.as_path(), to.as_path())) {
            Some(Err(error)) if error.kind() == ErrorKind::Unsupported => fetch(),
            other => other.unwrap_or_else(fetch),
        };
        copied.doing("copy", self)
    }

    /// What is missing counts as deleted.
    pub(crate) fn delete(&self, what: Deletion) -> Result<()> {
        unless_missing(self.system().delete(self.as_path(), what)).map(drop).doing("delete", self)
    }

    pub(crate) fn sync(&self) -> Result<()> {
        unless_missing(self.system().sync(self.as_path())).map(drop).doing("sync", self)
    }
}

/// Text that no other call gives, in any process.
pub(crate) fn unique_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}
