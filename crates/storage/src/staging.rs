//! Writes a directory's new files out of sight, and then makes them all visible at once.
//!
//! To replace `out` on this machine, files are written to a hidden sibling and synced. One system call exchanges the
//! two directories, and only then is the old one deleted. Until that call, `out` is untouched, so a query can fail,
//! be killed, or read `out` itself.
//!
//! A write that keeps some files cannot use an exchange. Neither can HDFS, S3, a mount point, or a directory whose
//! parent is read-only. Those go through `journal.rs`.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::{Path, PathBuf};

use crate::error::{Doing, cannot};
use crate::journal::{JOURNAL, Journal, SUCCESS, files_in, sync_directories};
use crate::location::stays_inside;
use crate::lock::Lock;
use crate::operations::unique_id;
use crate::output::Ledger;
use crate::recovery::{STAGING, clear_leftovers, lock_for_reading, lock_for_writing, settle};
use crate::system::Deletion;
use crate::walk::{each, files_below};
use crate::{Location, OutputFile, Result, prepared};

/// A hidden directory of new files. Dropping it deletes whatever was not published.
#[derive(Debug)]
pub struct Staging {
    directory: Location,
    /// Where in `directory` this handle makes its files.
    subdirectory: PathBuf,
    target: Location,
    id: String,
    ledger: Ledger,
    /// The parts of the target whose files go. The empty path is all of it.
    replaced: Vec<PathBuf>,
    /// Held for as long as this writer lives, which tells its directory from a killed writer's. A handle for a
    /// subdirectory has none, and neither has a writer that has left its files to a journal.
    ownership: Option<Lock>,
    /// The directories that had to be made to hold it, innermost first.
    made: Vec<Location>,
}

impl Staging {
    /// Starts to replace the directory `target`, or the one that it links to. It need not exist.
    pub fn replace(target: &Location) -> Result<Staging> {
        let mut staging = Staging::append(target)?;
        staging.replaced.push(PathBuf::new());
        Ok(staging)
    }

    /// Starts to add files to the directory `target`, which is created if need be.
    pub fn append(target: &Location) -> Result<Staging> {
        let target = target.resolved();
        settle(&target)?;
        clear_leftovers(&target);
        let Some(parent) = target.parent().filter(|_| target.is_local()) else {
            return Staging::inside(&target, &target);
        };
        clear_leftovers(&parent);
        let Some(_lock) = lock_for_reading(&target)? else { return Staging::inside(&parent, &target) };
        // Starting inside proves that the target may be written. Moving out proves that it is no mount point.
        let mut staging = Staging::inside(&target, &target)?;
        let _ = staging.move_into(&parent);
        Ok(staging)
    }

    fn inside(place: &Location, target: &Location) -> Result<Staging> {
        let made = if place.system().has_directories() { place.missing_ancestors()? } else { Vec::new() };
        let id = unique_id();
        let directory = place.join(format!("{STAGING}{id}"));
        let (subdirectory, ledger, replaced) = Default::default();
        let ownership = Some(Lock::take(&directory)?);
        Ok(Staging { directory, subdirectory, target: target.clone(), id, ledger, replaced, ownership, made })
    }

    /// Text that is unique to this write. File names must hold it, so that they cannot be those of another.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Creates a file. Many threads may do so at once.
    pub fn create_file(&self, name: &str) -> Result<OutputFile> {
        self.ledger.create(&self.directory, self.path_to(name)?)
    }

    /// A handle that creates its files in a subdirectory such as `year=2024/month=1`. They are published with the rest.
    pub fn subdirectory(&self, path: &str) -> Result<Staging> {
        Ok(Staging {
            directory: self.directory.clone(),
            subdirectory: self.path_to(path)?,
            target: self.target.clone(),
            id: self.id.clone(),
            ledger: self.ledger.clone(),
            replaced: Vec::new(),
            ownership: None,
            made: Vec::new(),
        })
    }

    /// Has publishing also delete all that the target holds below `path`. The subdirectory itself goes too, unless it
    /// gets new files.
    pub fn replace_subdirectory(&mut self, path: &str) -> Result<()> {
        self.replaced.push(self.path_to(path)?);
        Ok(())
    }

    fn path_to(&self, name: &str) -> Result<PathBuf> {
        if !stays_inside(name.as_ref()) {
            return cannot("write in", &self.target, format!("'{name}' leads out of it"));
        }
        Ok(self.subdirectory.components().chain(Path::new(name).components()).collect())
    }

    pub(crate) fn target(&self) -> &Location {
        &self.target
    }

    /// Stages a copy of every file below `source`.
    pub(crate) fn copy_from(&self, source: &Location) -> Result<()> {
        let copy = |file: &Location| {
            let name = file.below(source).unwrap_or(Path::new(""));
            file.copy(&self.directory.join(name)).map(|()| self.ledger.record(name.into(), Ok(())))
        };
        each(source, &files_below(source)?, copy).map(drop)
    }

    /// Makes the files durable and visible, together with an empty `_SUCCESS`. Each must have been dropped.
    pub fn publish(mut self) -> Result<()> {
        let (new, is_beside) = (self.seal()?, self.is_beside());
        if is_beside && !self.target.try_exists()? && self.swap_in(&new, false)? {
            return Ok(());
        }
        let lock = lock_for_writing(&self.target)?;
        if is_beside {
            if self.replaced.contains(&PathBuf::new()) && self.swap_in(&new, true)? {
                return Ok(());
            }
            self.move_into(&self.target.clone())?;
        }
        self.publish_by_journal(new, &lock)
    }

    /// Ends the writing, makes the files durable, and gives their paths.
    fn seal(&self) -> Result<Vec<PathBuf>> {
        if self.ownership.is_none() {
            return cannot("publish into", &self.target, "a subdirectory is published with the rest");
        }
        let mut new = self.ledger.close(&self.directory)?;
        new.retain(|name| name != SUCCESS);
        new.iter().try_for_each(|name| self.directory.join(name).sync())?;
        sync_directories(&self.directory, &new).map(|()| new)
    }

    fn is_beside(&self) -> bool {
        self.directory.below(&self.target).is_none()
    }

    /// Where [`prepare`](Self::prepare) leaves the files, and what they replace.
    pub(crate) fn when_prepared(&self) -> (Location, &[PathBuf]) {
        (self.target.join(&*self.directory.name()), &self.replaced)
    }

    /// Whether publishing this would delete the target of `other`.
    pub(crate) fn replaces_target_of(&self, other: &Staging) -> bool {
        self.replaced.iter().any(|part| other.target.below(&self.target.join(part)).is_some())
    }

    /// Does all that may fail short of publishing, and leaves the rest to `prepared.rs`.
    pub(crate) fn prepare(mut self) -> Result<()> {
        let (new, _lock) = (self.seal()?, lock_for_writing(&self.target)?);
        if self.is_beside() {
            self.move_into(&self.target.clone())?;
        }
        self.check_present(&new)?;
        Journal::plan(&self.target, &self.directory, new, &self.replaced)?;
        self.directory.join(prepared::MARK).write_whole(&[])?;
        self.target.sync().map(|()| self.ownership = None)
    }

    /// Takes the target's place in one step, if the system can. The old directory is left for `drop` to delete.
    fn swap_in(&self, new: &[PathBuf], exchange: bool) -> Result<bool> {
        self.check_present(new)?;
        self.directory.join(SUCCESS).write(&[])?;
        if exchange {
            copy_permissions(self.target.as_path(), self.directory.as_path())
                .doing("set the permissions of", &self.directory)?;
        }
        self.directory.sync()?;
        if self.target.system().swap_in(self.directory.as_path(), self.target.as_path(), exchange).is_err() {
            return Ok(false);
        }
        let synced = self.target.parent().as_ref().map_or(Ok(()), Location::sync);
        synced.map(|()| true).map_err(|error| error.after_commit(&self.target))
    }

    fn publish_by_journal(&mut self, new: Vec<PathBuf>, lock: &Lock) -> Result<()> {
        self.check_present(&new)?;
        let journal = Journal::plan(&self.target, &self.directory, new, &self.replaced)?;
        lock.check()?;
        let outcome = match journal.commit(&self.target) {
            Ok(()) => journal.complete(&self.target, lock).map_err(|error| error.after_commit(&self.target)),
            // The files can be deleted only if it is certain that no journal needs them.
            Err(error) => match self.target.join(JOURNAL).try_exists() {
                Ok(false) => return Err(error),
                Ok(true) => Err(error.after_commit(&self.target)),
                Err(_) => Err(error),
            },
        };
        outcome.inspect_err(|_| self.ownership = None)
    }

    /// Another writer may have taken this one for dead, or have replaced a directory above it.
    fn check_present(&self, new: &[PathBuf]) -> Result<()> {
        let present = files_in(&self.directory)?;
        match new.iter().find(|name| !present.contains(*name)) {
            Some(name) => cannot("publish", &self.directory.join(name), "another process has deleted it"),
            None => Ok(()),
        }
    }

    pub(crate) fn move_into(&mut self, place: &Location) -> Result<()> {
        let moved = place.join(&*self.directory.name());
        self.directory.rename(&moved).map(|()| self.directory = moved)
    }
}

fn copy_permissions(from: &Path, to: &Path) -> std::io::Result<()> {
    let old = from.metadata()?;
    // Only some users may give a directory away, or to this group.
    let _ = chown(to, None, Some(old.gid()));
    let _ = chown(to, Some(old.uid()), None);
    fs::set_permissions(to, old.permissions())
}

impl Drop for Staging {
    fn drop(&mut self) {
        // After an exchange the lock is on the target, whose readers should not wait for the deletion.
        if self.ownership.take().map(drop).is_some() {
            // What cannot be deleted now stays hidden, and the next writer tries again.
            let _ = self.directory.delete(Deletion::Tree);
            // This stops at a directory that anybody has published or staged in.
            let _ = self.made.iter().all(Location::remove_if_empty);
        }
    }
}
