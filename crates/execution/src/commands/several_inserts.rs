//! `FROM t INSERT ... INSERT ...` runs its inserts in turn, so none may change what a later one reads.

use std::path::PathBuf;

use catalyst_logical::{Command, Plan};
use catalyst_storage::Location;
use catalyst_types::{Error, Result};

use super::Workspace;
use super::publish::require_location;

impl Workspace {
    /// Fails if one of `inserts` writes at, above or inside an input of a later one.
    pub fn check_independent(&self, inserts: &[Plan]) -> Result<()> {
        let mut written: Vec<PathBuf> = Vec::new();
        for insert in inserts {
            for input in self.inputs_of(insert)?.iter().map(real_path) {
                if written.iter().any(|target| input.starts_with(target) || target.starts_with(&input)) {
                    let feature =
                        format!("an insert that reads {} after another has written it", input.display());
                    return Err(Error::not_implemented(feature));
                }
            }
            let storage = match insert.as_command() {
                Some(Command::InsertIntoTable(insert)) => &insert.table.storage,
                Some(Command::InsertIntoHiveDir(insert)) => &insert.storage,
                Some(Command::InsertIntoDataSourceDir(insert)) => &insert.storage,
                _ => continue,
            };
            written.push(real_path(&self.locate(require_location(storage)?)?));
        }
        Ok(())
    }
}

/// A path that does not exist yet has no links to follow.
fn real_path(location: &Location) -> PathBuf {
    location.as_path().canonicalize().unwrap_or_else(|_| location.as_path().into())
}
