//! The steps that every write shares: check the target, write out of sight, and publish in one step.

use catalyst_formats::{FileFormat, storage_error};
use catalyst_logical::{Plan, PlanKind};
use catalyst_planner::SparkPlan;
use catalyst_storage::{Location, Protected, Staging, check_overwrite, expand};
use catalyst_types::{Error, Result, Schema, bail};

use super::{CommandContext, Workspace};
use crate::write_files;

impl CommandContext<'_> {
    /// The directory that `INSERT OVERWRITE DIRECTORY` names. A `LOCAL` one must be on this machine.
    pub(super) fn resolve_directory(&self, path: &str, is_local: bool) -> Result<Location> {
        match Location::parse_target(path, &self.workspace.working_directory).map_err(storage_error) {
            Err(error) if is_local && error.condition() == "NOT_IMPLEMENTED" => {
                bail!(
                    "LOCAL_MUST_WITH_SCHEMA_FILE",
                    "A LOCAL directory is on this machine, which {path} is not."
                )
            }
            resolved => resolved,
        }
    }

    /// A temporary directory whose files will replace those of `target`, or be added to them. Dropping it
    /// deletes it, so nothing is left behind on any path out of a command.
    pub(super) fn stage(&self, target: &Location, overwrite: bool) -> Result<Staging> {
        if !overwrite {
            return Staging::append(target).map_err(storage_error);
        }
        let working = Location::from(self.workspace.working_directory.clone());
        let warehouse = Location::from(self.catalog().warehouse().root().to_path_buf());
        let home = std::env::home_dir().map(Location::from);
        let protected = Protected { working: &working, home: home.as_ref(), warehouse: &warehouse };
        check_overwrite(target, &protected, &self.workspace.inputs_of(self.analyzed)?)
            .and_then(|()| Staging::replace(target))
            .map_err(storage_error)
    }

    /// Writes the rows of `query` to `target`: all of them or, if anything fails, none.
    pub(super) fn write(
        &self,
        query: &SparkPlan,
        format: &dyn FileFormat,
        schema: &Schema,
        target: &Location,
        overwrite: bool,
    ) -> Result<()> {
        format.check_schema(schema)?;
        let staging = self.stage(target, overwrite)?;
        write_files(query, self.conf, self.plan_query, format, schema, &staging)?;
        staging.publish().map_err(storage_error)
    }
}

impl Workspace {
    /// The files and directories that `statement` reads.
    pub(super) fn inputs_of(&self, statement: &Plan) -> Result<Vec<Location>> {
        let mut inputs = Vec::new();
        for node in statement.nodes_with_subqueries() {
            let path = match node.kind() {
                PlanKind::Relation { source, .. } => Some(&source.location),
                PlanKind::HiveTableRelation { table, .. } => table.storage.location.as_ref(),
                _ => None,
            };
            if let Some(path) = path {
                let location = self.locate(path)?;
                inputs.extend(expand(&location).unwrap_or_else(|_| vec![location]));
            }
        }
        Ok(inputs)
    }
}

/// The path of a directory write, which only a plan built by hand can lack.
pub(super) fn require_location(storage: &catalyst_logical::Storage) -> Result<&str> {
    storage
        .location
        .as_deref()
        .ok_or_else(|| Error::new("INVALID_EMPTY_LOCATION", "A directory write needs a path."))
}

/// Says which directory was being written. The error keeps the condition of its cause.
pub(super) fn failed_inserting(location: &str) -> impl FnOnce(Error) -> Error {
    move |cause| cause.context(format!("Failed inserting overwrite directory {location}"))
}
