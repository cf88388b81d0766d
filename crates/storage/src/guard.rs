//! Refuses overwrites that can only be mistakes.
//!
//! Overwriting deletes everything below the target, so one wrong path would destroy unrelated work:
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'lake' SELECT * FROM parquet.`lake/orders`  -- and lake/customers is gone
//! ```

use std::os::unix::fs::MetadataExt;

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
    if target.status()?.is_some_and(|status| !status.is_directory()) {
        return refuse("it is a file, not a directory".into());
    }
    let catalog = protected.warehouse.join("_catalog");
    let remote_home = target.system().home().map(|home| target.moved_to(&home));
    let directories = [
        ("working", Some(protected.working)),
        ("home", protected.home),
        ("warehouse", Some(protected.warehouse)),
        ("catalog", Some(&catalog)),
        ("home", remote_home.as_ref()),
    ];
    for (role, directory) in directories {
        match directory {
            Some(directory) if is_same(target, directory) => {
                return refuse(format!("it is the {role} directory"));
            }
            Some(directory) if is_above(target, directory) => {
                return refuse(format!("it contains the {role} directory, {directory}"));
            }
            _ => {}
        }
    }
    if is_above(&catalog, target) {
        return refuse(format!("it is part of the catalog, {catalog}"));
    }
    let links = inputs.iter().filter(|input| input.is_local() && !is_same(target, input)).flat_map(links_in);
    match inputs.iter().cloned().chain(links).find(|input| is_above(target, input)) {
        Some(input) => refuse(format!("it contains {input}, which the query reads")),
        None => Ok(()),
    }
}

/// The symbolic links in a directory, through which it reads files that lie elsewhere.
fn links_in(directory: &Location) -> impl Iterator<Item = Location> {
    directory.entries().into_iter().flatten().filter(|entry| entry.status.is_link).map(|link| link.location)
}

/// Whether `outer` is on the way to `inner`, either as that is spelled or as it really lies.
fn is_above(outer: &Location, inner: &Location) -> bool {
    [inner, &inner.resolved()]
        .iter()
        .any(|inner| inner.ancestors().skip(1).any(|parent| is_same(outer, &parent)))
}

/// Inodes see through bind mounts and file systems that ignore letter case. Paths serve for what has none.
fn is_same(a: &Location, b: &Location) -> bool {
    let inode = |of: &Location| {
        of.is_local().then(|| of.as_path().metadata().ok()).flatten().map(|found| (found.dev(), found.ino()))
    };
    match (inode(a), inode(b)) {
        (None, None) => a.resolved() == b.resolved(),
        (a, b) => a == b,
    }
}
