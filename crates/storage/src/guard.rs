//! Refuses overwrites that can only be mistakes.
//!
//! Overwriting deletes everything below the target, so one wrong path would destroy unrelated work:
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'lake' SELECT * FROM parquet.`lake/orders`  -- and lake/customers is gone
//! ```

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::location::resolve;
use crate::{Error, Location, Result};

/// The directories that no overwrite may delete.
#[derive(Clone, Copy, Debug)]
pub struct Protected<'a> {
    /// The directory that relative paths start from.
    pub working: &'a Location,
    /// The user's home directory, if it is known.
    pub home: Option<&'a Location>,
    /// Its `_catalog` subdirectory is protected too, with all that it holds.
    pub warehouse: &'a Location,
}

/// Checks that `target` may be replaced by the result of a query that reads the files or directories
/// `inputs`. A query may read the very directory that it replaces.
pub fn check_overwrite(target: &Location, protected: &Protected, inputs: &[Location]) -> Result<()> {
    let refuse = |cause: String| Err(Error::Refused { target: target.to_string(), cause });
    let path = target.as_path();
    if path.exists() && !path.is_dir() {
        return refuse("it is a file, not a directory".into());
    }
    let catalog = protected.warehouse.join("_catalog");
    let directories = [
        ("working", Some(protected.working)),
        ("home", protected.home),
        ("warehouse", Some(protected.warehouse)),
        ("catalog", Some(&catalog)),
    ];
    for (role, directory) in directories {
        match directory.map(Location::as_path) {
            Some(directory) if is_same(path, directory) => {
                return refuse(format!("it is the {role} directory"));
            }
            Some(directory) if is_above(path, directory) => {
                return refuse(format!("it contains the {role} directory, {}", directory.display()));
            }
            _ => {}
        }
    }
    if is_above(catalog.as_path(), path) {
        return refuse(format!("it is part of the catalog, {catalog}"));
    }
    let links = inputs.iter().filter(|input| !is_same(path, input.as_path())).flat_map(links_in);
    match inputs.iter().cloned().chain(links).find(|input| is_above(path, input.as_path())) {
        Some(input) => refuse(format!("it contains {input}, which the query reads")),
        None => Ok(()),
    }
}

/// The symbolic links in a directory, through which it reads files that lie elsewhere.
fn links_in(directory: &Location) -> impl Iterator<Item = Location> {
    let entries = directory.as_path().read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()))
        .map(|link| link.path().into())
}

/// Whether `outer` is on the way to `inner`, either as that is spelled or as it really lies.
fn is_above(outer: &Path, inner: &Path) -> bool {
    [inner, &resolve(inner)]
        .iter()
        .any(|inner| inner.ancestors().skip(1).any(|parent| is_same(outer, parent)))
}

/// Inodes see through bind mounts and file systems that ignore letter case. Paths serve for what does not
/// exist.
fn is_same(a: &Path, b: &Path) -> bool {
    match (a.metadata(), b.metadata()) {
        (Ok(a), Ok(b)) => (a.dev(), a.ino()) == (b.dev(), b.ino()),
        (Err(_), Err(_)) => resolve(a) == resolve(b),
        _ => false,
    }
}
