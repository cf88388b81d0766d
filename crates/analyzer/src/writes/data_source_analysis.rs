//! Hands a directory write in a data source's format to [`InsertIntoDataSourceDirCommand`].
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'out' USING csv SELECT 1 AS id
//! ```

use catalyst_logical::command::{InsertIntoDataSourceDirCommand, InsertIntoDir, SaveMode};
use catalyst_logical::{Command, Plan, Storage};
use catalyst_tree::Rule;
use catalyst_types::Result;

use super::directory_write;
use crate::Analyzer;

pub(crate) struct DataSourceAnalysis;

impl Rule<Analyzer> for DataSourceAnalysis {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        let Some(insert) =
            directory_write(plan).filter(|insert| !Storage::is_hive_provider(&insert.provider))
        else {
            return Ok(plan.clone());
        };
        let InsertIntoDir { storage, provider, query, .. } = insert.clone();
        analyzer.environment.check_provider(&provider)?;
        Ok(Command::InsertIntoDataSourceDir(InsertIntoDataSourceDirCommand {
            storage,
            provider,
            partition_columns: Vec::new(),
            query,
            mode: SaveMode::Overwrite,
        })
        .into())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_format_must_exist() {
        let write = |provider| format!("INSERT OVERWRITE DIRECTORY 'out' USING {provider} SELECT 1");
        assert_eq!(
            operators(&write("parquet"))[0],
            "InsertIntoDataSourceDirCommand Storage(Location: out), parquet, true"
        );
        assert_eq!(refusal(&write("parquett")), "DATA_SOURCE_NOT_FOUND");
    }
}
