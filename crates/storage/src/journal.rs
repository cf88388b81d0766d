//! Publishes files into a directory that stays where it is.
//!
//! That takes many steps, and the process may die after any of them. So one small file is written first. This
//! *journal* names the new files, which wait in a staging directory beside it, and the old ones that they replace.
//! From then on the write has happened. The other steps can be repeated, and whoever next finds the journal takes
//! them: see `recovery.rs`.
//!
//! The file is a version and then paths, each with a letter before it and a zero byte after.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::error::{Doing, cannot};
use crate::location::stays_inside;
use crate::lock::Lock;
use crate::system::Deletion;
use crate::walk::{each, walk};
use crate::{Entry, Location, Result};

pub(crate) const JOURNAL: &str = ".catalyst-journal";
/// Tells other programs that a directory is whole.
pub(crate) const SUCCESS: &str = "_SUCCESS";
const VERSION: &[u8] = b"catalyst journal 2\0";

/// All paths start from the directory that is written.
#[derive(Debug, Default)]
pub(crate) struct Journal {
    staging: PathBuf,
    new: Vec<PathBuf>,
    /// Files are named one by one, so that finishing late cannot delete what has been put there since.
    old: Vec<PathBuf>,
    /// The directories that will be left empty, outermost first.
    emptied: Vec<PathBuf>,
}

impl Journal {
    /// Works out how the files `new` are to take the place of all in the directories `replaced`. What would stop that
    /// halfway is an error now.
    pub fn plan(
        target: &Location,
        staging: &Location,
        new: Vec<PathBuf>,
        replaced: &[PathBuf],
    ) -> Result<Journal> {
        let arriving: HashSet<&Path> = new.iter().map(PathBuf::as_path).collect();
        let staying = directories_of(new.iter().chain(replaced));
        let replaced: HashSet<&Path> = replaced.iter().map(PathBuf::as_path).collect();
        let is_replaced = |path: &Path| path.ancestors().any(|outer| replaced.contains(outer));
        let path_of = |entry: &Entry| entry.location.below(target).map(PathBuf::from).unwrap_or_default();
        let is_concerned = |entry: &Entry| {
            let path = path_of(entry);
            let is_own = path.parent() == Some(Path::new("")) && (entry.is_bookkeeping() || path == *SUCCESS);
            !is_own && (staying.contains(&*path) || arriving.contains(&*path) || is_replaced(&path))
        };

        let found = walk(target, Location::list, |entry| entry.is_real_directory() && is_concerned(entry))?;
        let (mut old, mut emptied, mut entered) = (Vec::new(), Vec::new(), Vec::new());
        for entry in found.into_iter().filter(is_concerned) {
            let path = path_of(&entry);
            match (entry.is_real_directory(), staying.contains(&*path), arriving.contains(&*path)) {
                (true, _, true) => return cannot("write", &entry.location, "it is a directory"),
                (false, true, _) => {
                    return cannot("write in", &entry.location, "it is a file or a symbolic link");
                }
                (true, false, _) => emptied.push(path),
                (false, _, false) => old.push(path),
                _ => {}
            }
            entered.extend(entry.is_real_directory().then_some(entry.location));
        }
        each(target, &entered, |at| at.system().check_movable(at.as_path()).doing("write in", at))?;
        Ok(Journal { staging: staging.name().as_ref().into(), new, old, emptied })
    }

    /// The step that decides the write.
    pub fn commit(&self, target: &Location) -> Result<()> {
        let mut bytes = VERSION.to_vec();
        let staging = std::slice::from_ref(&self.staging);
        for (letter, paths) in [(b's', staging), (b'+', &self.new), (b'-', &self.old), (b'd', &self.emptied)]
        {
            for path in paths {
                bytes.extend([&[letter], path.as_os_str().as_bytes(), &[0]].concat());
            }
        }
        target.join(JOURNAL).write_whole(&bytes)
    }

    /// The journal that is in `target`, if any. Whoever made the directory wrote it, so it is not trusted.
    pub fn find(target: &Location) -> Result<Option<Journal>> {
        let (file, mut journal) = (target.join(JOURNAL), Journal::default());
        let Some(bytes) = file.read()? else { return Ok(None) };
        let Some(lines) = bytes.strip_prefix(VERSION) else {
            return cannot("read", &file, "its version is unknown");
        };
        let real = target.resolved();
        for (letter, path) in lines.split(|byte| *byte == 0).filter_map(<[u8]>::split_first) {
            let path = PathBuf::from(OsStr::from_bytes(path));
            let directory = if *letter == b's' { Some(&*path) } else { path.parent() };
            let is_inside = |directory| target.join(directory).resolved().below(&real).is_some();
            match letter {
                _ if !stays_inside(&path) || !directory.is_some_and(is_inside) => {
                    return cannot("read", &file, "it names a file elsewhere");
                }
                b's' => journal.staging = path,
                b'+' => journal.new.push(path),
                b'-' => journal.old.push(path),
                b'd' => journal.emptied.push(path),
                _ => return cannot("read", &file, "it is damaged"),
            }
        }
        if journal.staging.file_name().is_none() {
            cannot("read", &file, "it is damaged")
        } else {
            Ok(Some(journal))
        }
    }

    /// Takes the steps that are left. No old file goes until every new one is in place.
    pub fn complete(&self, target: &Location, lock: &Lock) -> Result<()> {
        let (staging, success) = (target.join(&self.staging), target.join(SUCCESS));
        let waiting = files_in(&staging)?;
        success.delete(Deletion::File)?;
        each(target, &self.new, |path| {
            lock.check()?;
            let (from, to) = (staging.join(path), target.join(path));
            match waiting.contains(path) {
                true => from.rename(&to),
                false if to.try_exists()? => Ok(()),
                false => cannot("finish the write in", &target.join(JOURNAL), format!("{to} has been lost")),
            }
        })?;
        sync_directories(target, &self.new)?;

        each(target, &self.old, |path| lock.check().and_then(|()| target.join(path).delete(Deletion::File)))?;
        self.emptied.iter().rev().for_each(|path| _ = target.join(path).remove_if_empty());
        success.write(&[])?;
        sync_directories(target, self.old.iter().chain(&self.emptied))?;

        lock.check()?;
        target.join(JOURNAL).delete(Deletion::File)?;
        target.sync()
    }
}

/// The paths of the files in a staging directory.
pub(crate) fn files_in(staging: &Location) -> Result<HashSet<PathBuf>> {
    let entries = walk(staging, Location::list, Entry::is_real_directory)?;
    let files = entries.iter().filter(|entry| !entry.is_directory());
    Ok(files.filter_map(|file| file.location.below(staging)).map(PathBuf::from).collect())
}

/// Makes it last that `files` have come or gone.
pub(crate) fn sync_directories<'a>(
    root: &Location,
    files: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    directories_of(files).iter().try_for_each(|directory| root.join(directory).sync())
}

/// The directories on the way to `paths`.
fn directories_of<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> BTreeSet<&'a Path> {
    paths.into_iter().flat_map(|path| path.ancestors().skip(1)).collect()
}
