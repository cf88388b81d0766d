//! Lends the analyzer the parser and the file system, on which it does not stand.

use catalyst_analyzer::Environment;
use catalyst_execution::Workspace;
use catalyst_logical::{CatalogTable, FileSource, PartitionedBy, Plan, Properties};
use catalyst_types::{DataType, Result, Schema, SqlConf};

use crate::Session;

impl Environment for Session {
    fn parse_view(&self, text: &str, conf: &SqlConf) -> Result<Plan> {
        catalyst_parser::parse_view(text, conf, Some(&|sql| self.constant(sql)))
    }

    fn parse_schema(&self, text: &str, conf: &SqlConf) -> Result<DataType> {
        catalyst_parser::parse_schema(text, conf)
    }

    fn check_provider(&self, provider: &str) -> Result<()> {
        Workspace::check_provider(provider)
    }

    fn open_files(
        &self,
        provider: &str,
        path: &str,
        options: &Properties,
        schema: Option<Schema>,
        conf: &SqlConf,
    ) -> Result<FileSource> {
        self.workspace.open_files(provider, path, options, schema, conf)
    }

    fn survey(&self, location: &str, schema: &Schema) -> Result<(u64, Option<PartitionedBy>)> {
        self.workspace.survey(location, schema, &self.conf())
    }

    fn partitions_of(&self, table: &CatalogTable) -> PartitionedBy {
        self.workspace.partitions_of(table, &self.conf())
    }
}
