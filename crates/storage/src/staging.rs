//! Writes a directory's new files out of sight, and then makes them all visible at once.
//!
//! To replace `out`, files are written to a hidden sibling and synced. One system call exchanges the two
//! directories, and only then is the old one deleted. Until that call, `out` is untouched, so a query can
//! fail, be killed, or read `out` itself.
//!
//! An append cannot use an exchange, and neither can a mount point, a directory whose parent is read-only, or
//! some file systems. Those go through `journal.rs`.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::error::Doing;
use crate::file::sync;
use crate::listing::names_in;
use crate::location::{remove_all, resolve};
use crate::{Location, OutputFile, Result, journal};

const PREFIX: &str = ".catalyst-staging-";

/// A hidden directory of new files. Dropping it deletes whatever was not published.
#[derive(Debug)]
pub struct Staging {
    path: PathBuf,
    target: PathBuf,
    replaces: bool,
    id: String,
    /// Locked for as long as this writer lives, which tells its directory from a killed writer's.
    directory: File,
    /// The directories that had to be made to hold it, innermost first.
    made: Vec<PathBuf>,
}

impl Staging {
    /// Starts to replace the directory `target`, or the one that it links to. It need not exist.
    pub fn replace(target: &Location) -> Result<Staging> {
        let target = resolve(target.as_path());
        let parent = target.parent().unwrap_or(&target).to_path_buf();
        if !target.exists() {
            return Staging::create(&parent, target, true);
        }
        // Starting inside proves that the target may be written. Moving out proves that it is no mount point.
        let old = target.metadata().doing("look at", &target)?;
        let mut staging = Staging::create(&target.clone(), target, true)?;
        if staging.move_into(&parent).is_ok() {
            clear_leftovers(&parent);
        }
        // Only some users may give a directory away, or to this group.
        let _ = fchown(&staging.directory, None, Some(old.gid()));
        let _ = fchown(&staging.directory, Some(old.uid()), None);
        staging
            .directory
            .set_permissions(old.permissions())
            .doing("set the permissions of", &staging.path)?;
        Ok(staging)
    }

    /// Starts to add files to the directory `target`, which is created if need be.
    pub fn append(target: &Location) -> Result<Staging> {
        let target = resolve(target.as_path());
        Staging::create(&target.clone(), target, false)
    }

    fn create(inside: &Path, target: PathBuf, replaces: bool) -> Result<Staging> {
        let made = inside.ancestors().take_while(|path| !path.exists()).map(Path::to_path_buf).collect();
        loop {
            fs::create_dir_all(inside).doing("create the directory", inside)?;
            clear_leftovers(inside);
            let id = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
            let path = inside.join(format!("{PREFIX}{id}"));
            match fs::create_dir(&path) {
                // Another writer had made `inside`, and has failed and removed it.
                Err(_) if !inside.exists() => continue,
                created => created.doing("write in", inside)?,
            }
            let directory = File::open(&path).inspect(|directory| _ = directory.lock());
            // Until it was locked, another writer could take it for a leftover.
            if path.exists() {
                return Ok(Staging {
                    directory: directory.doing("open", &path)?,
                    path,
                    target,
                    replaces,
                    id,
                    made,
                });
            }
        }
    }

    /// Text that is unique to this write. File names that hold it cannot clash with those of another.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Creates a file. Many threads may do so at once.
    pub fn create_file(&self, name: &str) -> Result<OutputFile> {
        OutputFile::create(&self.path.join(name))
    }

    /// Makes the files durable and visible, together with an empty `_SUCCESS`.
    pub fn publish(mut self) -> Result<()> {
        names_in(&self.path)?.iter().try_for_each(|name| sync(&self.path.join(name)))?;
        self.create_file("_SUCCESS")?;
        let target = self.target.clone();
        if !self.path.starts_with(&target) {
            sync(&self.path)?;
            if self.swap_in() {
                return sync(target.parent().unwrap_or(&target));
            }
            self.move_into(&target)?;
        }
        journal::publish(&self.path, &target, self.replaces)
    }

    /// Takes the target's place in one step, if the system can. The old directory is left for `drop` to
    /// delete.
    fn swap_in(&self) -> bool {
        let rename = || !self.target.exists() && fs::rename(&self.path, &self.target).is_ok();
        rename() || renameat_with(CWD, &self.path, CWD, &self.target, RenameFlags::EXCHANGE).is_ok()
    }

    pub(crate) fn move_into(&mut self, directory: &Path) -> Result<()> {
        let path = directory.join(format!("{PREFIX}{}", self.id));
        fs::rename(&self.path, &path).doing("move new files into", directory)?;
        self.path = path;
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // What cannot be deleted now stays hidden, and the next writer tries again.
        let _ = remove_all(&self.path);
        // Only an empty directory can be removed, so this stops at one that anybody has published or staged in.
        let _ = self.made.iter().try_for_each(fs::remove_dir);
    }
}

pub(crate) fn is_staging(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// Deletes the staging directories that no living writer has locked. Failing to is no reason not to write.
fn clear_leftovers(directory: &Path) {
    for name in names_in(directory).unwrap_or_default().iter().filter(|name| is_staging(name)) {
        let path = directory.join(name);
        if let Ok(leftover) = File::open(&path)
            && leftover.try_lock().is_ok()
        {
            let _ = remove_all(&path);
        }
    }
}
