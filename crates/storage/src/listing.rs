//! Finds the data files of a table. Each function here sees one whole version of it.

use std::collections::BTreeMap;

use crate::error::cannot;
use crate::journal::JOURNAL;
use crate::recovery::{at_one_moment, lock_for_writing, see_finished};
use crate::system::Kind;
use crate::walk::{each, walk};
use crate::{Entry, Error, Location, Result};

/// A file, and how many bytes it had when it was listed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataFile {
    /// The file itself, never a directory or a pattern.
    pub location: Location,
    /// In bytes as stored, so before any decompression.
    pub size: u64,
}

/// One directory of a tree, and the data files that are directly in it.
#[derive(Clone, Debug, PartialEq)]
pub struct DataDirectory {
    /// The names on the way down to it, such as `year=2024` and `month=1`. The root has none.
    pub names: Vec<String>,
    /// By name.
    pub files: Vec<DataFile>,
}

/// The file at `root`, or the data files in the directory there, by name. There are none if nothing is there.
///
/// A subdirectory that holds data is an error, since leaving it out would silently lose rows.
pub fn list_files(root: &Location) -> Result<Vec<DataFile>> {
    match lone_file(root)? {
        Some(file) => Ok(vec![file]),
        None => at_one_moment(root, || files_in(root)),
    }
}

/// What [`list_files`] gives for each of some directories of the table at `root`.
pub fn list_partitions(root: &Location, partitions: &[Location]) -> Result<Vec<Vec<DataFile>>> {
    at_one_moment(root, || each(root, partitions, files_in))
}

/// `root` and every directory below it that is not hidden, each before those inside it. The first is always `root`,
/// which may be a file, or missing.
pub fn list_tree(root: &Location) -> Result<Vec<DataDirectory>> {
    match lone_file(root)? {
        Some(file) => Ok(vec![DataDirectory { names: Vec::new(), files: vec![file] }]),
        None => at_one_moment(root, || tree_of(root)),
    }
}

fn lone_file(root: &Location) -> Result<Option<DataFile>> {
    root.status()?.map_or(Ok(None), |status| data_file(&Entry { location: root.clone(), status }))
}

fn files_in(directory: &Location) -> Result<Vec<DataFile>> {
    let mut tree = tree_of(directory)?;
    match tree[1..].iter().find(|inner| !inner.files.is_empty()).map(|inner| directory.join(&inner.names[0]))
    {
        None => Ok(tree.swap_remove(0).files),
        Some(inner) if inner.name().contains('=') => {
            Err(Error::NotImplemented(format!("partition discovery (found {inner})")))
        }
        Some(inner) => Err(Error::NestedData(inner)),
    }
}

fn tree_of(root: &Location) -> Result<Vec<DataDirectory>> {
    let mut tree = BTreeMap::from([(Vec::new(), Vec::new())]);
    for entry in walk(root, visible_entries, |_| true)? {
        let path = entry.location.below(root).into_iter().flatten();
        let mut names: Vec<String> = path.map(|name| name.to_string_lossy().into()).collect();
        let file = data_file(&entry)?.inspect(|_| _ = names.pop());
        tree.entry(names).or_default().extend(file);
    }
    Ok(tree.into_iter().map(|(names, files)| DataDirectory { names, files }).collect())
}

/// `None` for a directory.
fn data_file(entry: &Entry) -> Result<Option<DataFile>> {
    match entry.status.kind {
        Kind::File { size } => Ok(Some(DataFile { location: entry.location.clone(), size })),
        Kind::Directory => Ok(None),
        Kind::Other => {
            cannot("read", &entry.location, "it is a pipe, a device or a broken link, not a regular file")
        }
    }
}

/// What is in a directory and is not hidden. A subdirectory may have been written by itself, and have a journal.
pub(crate) fn visible_entries(directory: &Location) -> Result<Vec<Entry>> {
    let mut entries = directory.list()?;
    if entries.iter().any(|entry| entry.location.name() == JOURNAL) {
        entries = see_finished(directory, JOURNAL, lock_for_writing).and_then(|_lock| directory.list())?;
    }
    entries.retain(|entry| !is_hidden(&entry.location.name()));
    Ok(entries)
}

/// Whether a name is for bookkeeping, like `_SUCCESS`. A partition such as `_day=1` is not.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || (name.starts_with('_') && !name.contains('='))
}
