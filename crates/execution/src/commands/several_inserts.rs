//! `FROM t INSERT ... INSERT ...` runs its inserts in turn, so none may change what a later one reads.

use catalyst_logical::{Command, Plan};
use catalyst_storage::Location;
use catalyst_types::{Error, Result, SqlConf};

use super::Workspace;
use super::publish::{inputs_of, overlap, require_location};

impl Workspace {
    /// Fails if one of `inserts` writes at, above or inside an input of a later one.
    pub fn check_independent(&self, inserts: &[Plan], conf: &SqlConf) -> Result<()> {
        let file_systems = self.file_systems(conf);
        let mut written = Vec::<Location>::new();
        for insert in inserts {
            for input in inputs_of(insert, &file_systems)? {
                if written.iter().any(|target| overlap(target, &input)) {
                    return Err(Error::not_implemented(format!(
                        "an insert that reads {input} after another has written it"
                    )));
                }
            }
            let target = match insert.as_command() {
                Some(Command::InsertIntoTable(insert)) => file_systems.stored(insert.table.location()),
                Some(Command::InsertIntoHiveDir(insert)) => {
                    file_systems.locate_target(require_location(&insert.storage)?, insert.is_local)
                }
                Some(Command::InsertIntoDataSourceDir(insert)) => {
                    file_systems.locate(require_location(&insert.storage)?)
                }
                _ => continue,
            };
            written.push(target?);
        }
        Ok(())
    }
}
