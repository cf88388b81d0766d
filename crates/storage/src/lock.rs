//! Locks on directories, which end with the process that holds them.

use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::error::Doing;
use crate::lease::Lease;
use crate::system::local::making;
use crate::{Location, Result};

/// Held until it is dropped.
#[derive(Debug)]
pub(crate) enum Lock {
    /// On this machine, the operating system locks the open directory.
    System {
        _directory: File,
    },
    Lease(Lease),
}

impl Lock {
    /// Waits until nobody else holds `directory`, which is made if need be.
    pub fn take(directory: &Location) -> Result<Lock> {
        if !directory.is_local() {
            return Lease::take(directory).map(Lock::Lease);
        }
        let path = directory.as_path();
        making(path, || wait_for(path, File::lock)).doing("write in", directory)
    }

    /// `None` if somebody holds it, or if that cannot be told.
    pub fn take_if_free(directory: &Location) -> Option<Lock> {
        if !directory.is_local() {
            return Lease::take_if_free(directory).ok()?.map(Lock::Lease);
        }
        let open = File::open(directory.as_path()).ok()?;
        open.try_lock().is_ok().then_some(Lock::System { _directory: open })
    }

    /// Keeps writers from a local directory, but not other readers. `None` if it cannot be opened.
    pub fn share(directory: &Location) -> Option<Lock> {
        wait_for(directory.as_path(), File::lock_shared).ok()
    }

    /// Fails if somebody else may have taken the lock over.
    pub fn check(&self) -> Result<()> {
        match self {
            Lock::System { .. } => Ok(()),
            Lock::Lease(lease) => lease.check(),
        }
    }
}

fn wait_for(path: &Path, lock: fn(&File) -> io::Result<()>) -> io::Result<Lock> {
    loop {
        // With the dot, only a directory opens. Opening a pipe would wait for ever.
        let open = File::open(path.join("."))?;
        match lock(&open) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            // Some network file systems cannot lock a directory. They can still be used, by one writer at a time.
            _ => {}
        }
        // The one that held the lock may have put another directory in this one's place.
        if open.metadata()?.ino() == path.metadata()?.ino() {
            return Ok(Lock::System { _directory: open });
        }
    }
}
