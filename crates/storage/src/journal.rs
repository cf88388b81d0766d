//! Publishes files into a directory that stays where it is.
//!
//! That takes many steps, and the process may die after any of them. So one rename comes first: the staging
//! directory becomes the target's journal. It holds the new files, and a manifest of the old ones to delete.
//! From then on the write has happened. The other steps can be repeated, and whoever next finds the journal
//! does them.
//!
//! The manifest is a version, then names, with a zero byte after each.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::Result;
use crate::error::Doing;
use crate::file::sync;
use crate::listing::names_in;
use crate::location::remove_all;
use crate::staging::is_staging;

const JOURNAL: &str = ".catalyst-journal";
const MANIFEST: &str = ".manifest";
const VERSION: &[u8] = b"catalyst journal 1\0";

/// Moves the files of `staged`, which is inside `target`, into it. With `replace`, all else there is deleted.
pub(crate) fn publish(staged: &Path, target: &Path, replace: bool) -> Result<()> {
    let _lock = lock_for_writing(target)?;
    commit(staged, target, replace)?;
    complete(target)
}

pub(crate) fn commit(staged: &Path, target: &Path, replace: bool) -> Result<()> {
    let mut manifest = VERSION.to_vec();
    if replace {
        // A file whose name is used again goes when the new one is moved in.
        for name in names_in(target)?.iter().filter(|name| !is_staging(name) && !staged.join(name).exists()) {
            manifest.extend(name.as_bytes().iter().chain(&[0]));
        }
    }
    let path = staged.join(MANIFEST);
    fs::write(&path, manifest).doing("write", &path)?;
    sync(&path)?;
    sync(staged)?;
    fs::rename(staged, target.join(JOURNAL)).doing("publish into", target)?;
    sync(target)
}

/// Keeps readers and other writers out of `directory`, in which no write is left half done.
pub(crate) fn lock_for_writing(directory: &Path) -> Result<File> {
    let lock = File::open(directory).doing("open", directory)?;
    // Some network file systems cannot lock a directory. They can still be used, by one writer at a time.
    let _ = lock.lock();
    complete(directory)?;
    Ok(lock)
}

/// Keeps writers out of `directory`, in which no write is left half done.
pub(crate) fn lock_for_reading(directory: &Path) -> Result<File> {
    let lock = File::open(directory).doing("open", directory)?;
    let _ = lock.lock_shared();
    if !has_journal(directory) {
        return Ok(lock);
    }
    drop(lock);
    lock_for_writing(directory)
}

fn has_journal(directory: &Path) -> bool {
    directory.join(JOURNAL).symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn complete(target: &Path) -> Result<()> {
    if !has_journal(target) {
        return Ok(());
    }
    let journal = target.join(JOURNAL);
    let (path, new) = (journal.join(MANIFEST), names_in(&journal)?);
    // The manifest is the last file to go, so an empty journal has been carried out.
    if !new.is_empty() {
        let manifest = fs::read(&path).doing("read", &path)?;
        let old = old_names(&manifest).doing("read", &path)?;
        for name in new.iter().filter(|name| *name != MANIFEST) {
            fs::rename(journal.join(name), target.join(name)).doing("publish into", target)?;
        }
        sync(target)?;
        old.iter().try_for_each(|name| remove_all(&target.join(name)))?;
        sync(target)?;
    }
    remove_all(&journal)
}

fn old_names(manifest: &[u8]) -> io::Result<Vec<&OsStr>> {
    let names = manifest.strip_prefix(VERSION).ok_or(io::Error::other("its version is unknown"))?;
    let names = names.split(|byte| *byte == 0).filter(|name| !name.is_empty()).map(OsStr::from_bytes);
    let checked = |name| Path::new(name).file_name().filter(|last| *last == name);
    names.map(|name| checked(name).ok_or(io::Error::other("it names a file elsewhere"))).collect()
}
