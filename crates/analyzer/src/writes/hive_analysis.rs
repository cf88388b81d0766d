//! Hands a directory write whose provider is Hive to [`InsertIntoHiveDirCommand`].
//!
//! The parser only records what was written. This rule picks the command, and notes the names of the query's
//! columns while they are still as the user spelled them.
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'out' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT 1 AS id
//! ```

use catalyst_logical::command::{InsertIntoDir, InsertIntoHiveDirCommand};
use catalyst_logical::{Command, Plan, Storage};
use catalyst_tree::Rule;
use catalyst_types::Result;

use super::directory_write;
use crate::Analyzer;

pub(crate) struct HiveAnalysis;

impl Rule<Analyzer> for HiveAnalysis {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        let Some(insert) = directory_write(plan).filter(|insert| Storage::is_hive_provider(&insert.provider))
        else {
            return Ok(plan.clone());
        };
        let InsertIntoDir { is_local, storage, query, overwrite, .. } = insert.clone();
        let output_column_names = query.output().iter().map(|column| column.name.clone()).collect();
        Ok(Command::InsertIntoHiveDir(InsertIntoHiveDirCommand {
            is_local,
            storage,
            query,
            overwrite,
            output_column_names,
        })
        .into())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_the_hive_provider_is_taken() {
        let command = |clause| {
            operators(&format!("INSERT OVERWRITE LOCAL DIRECTORY 'out' {clause} SELECT ID, item FROM orders"))
                .remove(0)
        };
        assert_eq!(
            command("USING HIVE"),
            "InsertIntoHiveDirCommand true, Storage(Location: out), true, [ID, item]"
        );
        assert!(command("").starts_with("InsertIntoHiveDirCommand"));
        assert!(command("USING parquet").starts_with("InsertIntoDataSourceDirCommand"));
    }
}
