//! Lets the Parquet or ORC data source write a directory that was asked for in Hive's words. The files are the same.
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'out' STORED AS PARQUET SELECT 1 AS id
//! ```

use catalyst_logical::command::InsertIntoDir;
use catalyst_logical::{Command, Plan, Storage};
use catalyst_tree::Rule;
use catalyst_types::Result;

use super::directory_write;
use crate::Analyzer;

pub(crate) struct RelationConversions;

impl Rule<Analyzer> for RelationConversions {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        let Some(insert) = directory_write(plan) else { return Ok(plan.clone()) };
        let Some(provider) = insert.storage.stand_in() else { return Ok(plan.clone()) };
        let mut storage = Storage { serde: None, ..insert.storage.clone() };
        if provider == "parquet" {
            storage.properties.insert("mergeSchema".into(), "false".into());
        }
        Ok(Command::InsertIntoDir(InsertIntoDir { storage, provider: provider.into(), ..insert.clone() })
            .into())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn parquet_is_converted_and_text_is_not() {
        let command = |format| {
            operators(&format!("INSERT OVERWRITE DIRECTORY 'out' STORED AS {format} SELECT 1")).remove(0)
        };
        assert!(command("PARQUET").starts_with("InsertIntoDataSourceDirCommand"));
        assert!(command("TEXTFILE").starts_with("InsertIntoHiveDirCommand"));
    }
}
