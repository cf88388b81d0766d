//! The steps that every write shares: check the target, and write out of sight until all is published at once.

use catalyst_logical::{Plan, PlanKind, Storage};
use catalyst_storage::{FileSystems, Location, Protected, Staging, check_overwrite, expand};
use catalyst_types::{Error, Result, bail};

use super::CommandContext;

impl CommandContext<'_> {
    /// The directory that `INSERT OVERWRITE DIRECTORY` names. A `LOCAL` one must be on this machine.
    pub(super) fn resolve_directory(&self, path: &str, is_local: bool) -> Result<Location> {
        Ok(self.file_systems().locate_target(path, is_local)?)
    }

    /// A temporary directory whose files will replace those of `target`, or be added to them. Dropping it
    /// deletes it, so nothing is left behind on any path out of a command.
    pub(super) fn stage(&self, target: &Location, overwrite: bool) -> Result<Staging> {
        if !overwrite {
            return Ok(Staging::append(target)?);
        }
        self.check_deletable(target, &self.inputs()?)?;
        Ok(Staging::replace(target)?)
    }

    /// The files and directories that the statement reads.
    pub(super) fn inputs(&self) -> Result<Vec<Location>> {
        inputs_of(self.analyzed, &self.file_systems())
    }

    /// Fails if deleting what is in `directory` can only be a mistake, as when it holds one of `inputs`.
    pub(super) fn check_deletable(&self, directory: &Location, inputs: &[Location]) -> Result<()> {
        let working = Location::from(self.workspace.working_directory.clone());
        let warehouse = self.stored(self.warehouse().root())?;
        let home = std::env::home_dir().map(Location::from);
        let protected = Protected { working: &working, home: home.as_ref(), warehouse: &warehouse };
        Ok(check_overwrite(directory, &protected, inputs)?)
    }

    /// Dropping a managed table deletes its directory, so it must not adopt files that were there before.
    pub(super) fn require_vacant(&self, directory: &Location) -> Result<()> {
        if !directory.is_vacant()? {
            bail!(
                "LOCATION_ALREADY_EXISTS",
                "{directory} is needed for a table or a partition, and is not empty."
            );
        }
        Ok(())
    }
}

/// The files and directories that `statement` reads.
pub(super) fn inputs_of(statement: &Plan, file_systems: &FileSystems) -> Result<Vec<Location>> {
    let mut inputs = Vec::new();
    for node in statement.nodes_with_subqueries() {
        let location = file_systems.stored(match node.kind() {
            PlanKind::Relation { source, .. } => &source.location,
            PlanKind::HiveTableRelation { table, .. } => table.location(),
            _ => continue,
        })?;
        inputs.extend(expand(&location).unwrap_or_else(|_| vec![location]));
    }
    Ok(inputs)
}

/// Whether one of the two is the other, or lies inside it, once links are followed.
pub(super) fn overlap(a: &Location, b: &Location) -> bool {
    let (a, b) = (a.resolved(), b.resolved());
    a.below(&b).or(b.below(&a)).is_some()
}

/// The path of a directory write, which only a plan built by hand can lack.
pub(super) fn require_location(storage: &Storage) -> Result<&str> {
    storage
        .location
        .as_deref()
        .ok_or_else(|| Error::new("INVALID_EMPTY_LOCATION", "A directory write needs a path."))
}

/// Says which directory was being written. The error keeps the condition of its cause.
pub(super) fn failed_inserting(location: &str) -> impl FnOnce(Error) -> Error {
    move |cause| cause.context(format!("Failed inserting overwrite directory {location}"))
}
