//! The files of a directory of snapshots.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use catalyst_session::{SNAPSHOT_FORMAT, SNAPSHOT_HEADING};
use walkdir::{DirEntry, WalkDir};

use crate::failure::Failure;

pub struct Directory {
    /// The `schema.sql` at the top.
    pub schema: Option<PathBuf>,
    /// The other `.sql` files, at any depth, in order of name.
    pub queries: Vec<PathBuf>,
    /// The `.plan` files that have no query.
    pub orphans: Vec<PathBuf>,
}

impl Directory {
    /// Hidden files are passed over, and names match in any letter case.
    pub fn read(root: &Path) -> Result<Directory, Failure> {
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let (mut schema, mut queries, mut plans) = (None, Vec::new(), Vec::new());
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|error| Failure(error.to_string()))?;
            let has = |wanted| {
                entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
            };
            match entry.depth() {
                0 if !entry.path().is_dir() => {
                    return Err(Failure(format!("{} is not a directory.", root.display())));
                }
                _ if entry.path().is_dir() => {}
                1 if entry.file_name().eq_ignore_ascii_case("schema.sql") => schema = Some(entry.into_path()),
                _ if has("sql") => queries.push(entry.into_path()),
                _ if has("plan") => plans.push(entry.into_path()),
                _ => {}
            }
        }
        if queries.is_empty() && plans.is_empty() {
            return Err(Failure(format!("{} has no query. Put each in a NAME.sql.", root.display())));
        }
        let wanted: HashSet<_> = queries.iter().map(|query| plan_file(query)).collect();
        plans.retain(|plan| !wanted.contains(plan));
        Ok(Directory { schema, queries, orphans: plans })
    }
}

pub fn plan_file(query: &Path) -> PathBuf {
    query.with_extension("plan")
}

/// The snapshot at `path`, if there is one. Any other file is refused, so it is never overwritten or deleted.
pub fn read_plan(path: &Path) -> Result<Option<String>, Failure> {
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(Failure::reading(path.display()))?.trim_start_matches('\u{feff}').to_string(),
    };
    // A merge conflict can put its own mark first. An empty file is what a full disk leaves.
    let format =
        text.lines().take(2).find_map(|line| line.strip_prefix(SNAPSHOT_HEADING)?.trim().parse::<u32>().ok());
    let problem = match format {
        Some(SNAPSHOT_FORMAT) => return Ok(Some(text)),
        None if text.is_empty() => return Ok(Some(text)),
        Some(other) => format!("has format {other}, and this release reads format {SNAPSHOT_FORMAT}"),
        None => "is not a plan snapshot. Move it away".into(),
    };
    Err(Failure(format!("{} {problem}.", path.display())))
}
