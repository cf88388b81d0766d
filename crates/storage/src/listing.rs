//! Finds the data files of a table.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::{fs, io};

use crate::error::Doing;
use crate::{Error, Location, Result, journal};

/// A file, and how many bytes it had when it was listed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataFile {
    /// The file itself, never a directory or a pattern.
    pub location: Location,
    /// In bytes as stored, so before any decompression.
    pub size: u64,
}

/// The file at `root`, or the data files in the directory there, by name. There are none if nothing is there.
///
/// A subdirectory that holds data is an error, since leaving it out would silently lose rows.
pub fn list_files(root: &Location) -> Result<Vec<DataFile>> {
    let path = root.as_path();
    if !path.try_exists().doing("look at", path)? {
        return Ok(Vec::new());
    }
    if let Some(file) = data_file(root)? {
        return Ok(vec![file]);
    }
    let _lock = journal::lock_for_reading(path)?;
    let mut files = Vec::new();
    for name in names_in(path)?.iter().filter(|name| !is_hidden(name)) {
        let entry = root.join(name);
        match data_file(&entry)? {
            Some(file) => files.push(file),
            None if !holds_data(entry.as_path())? => {}
            None if name.as_encoded_bytes().contains(&b'=') => {
                return Err(Error::NotImplemented(format!("partition discovery (found {entry})")));
            }
            None => return Err(Error::NestedData(entry)),
        }
    }
    Ok(files)
}

/// `None` for a directory.
fn data_file(location: &Location) -> Result<Option<DataFile>> {
    let path = location.as_path();
    let found = path.metadata().doing("look at", path)?;
    if !found.is_dir() && !found.is_file() {
        return Err(io::Error::other("it is a pipe or a device, not a regular file")).doing("read", path);
    }
    Ok(found.is_file().then(|| DataFile { location: location.clone(), size: found.len() }))
}

fn holds_data(directory: &Path) -> Result<bool> {
    for name in names_in(directory)?.iter().filter(|name| !is_hidden(name)) {
        let entry = directory.join(name);
        if !entry.is_dir() || holds_data(&entry)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a name is for bookkeeping, like `_SUCCESS`. A partition such as `_day=1` is not.
pub(crate) fn is_hidden(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".") || (name.starts_with(b"_") && !name.contains(&b'='))
}

/// The sorted names of everything in a directory.
pub(crate) fn names_in(directory: &Path) -> Result<Vec<OsString>> {
    let names = fs::read_dir(directory).and_then(|all| all.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = names.doing("list", directory)?;
    names.sort();
    Ok(names)
}
