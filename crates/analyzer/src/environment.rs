//! The parser and the file system, as far as the analyzer needs them. The session lends both.

use catalyst_logical::{CatalogTable, FileSource, PartitionedBy, Plan, Properties};
use catalyst_types::{DataType, Result, Schema, SqlConf};

/// What the analyzer needs from the layers that it does not stand on.
pub trait Environment: Send + Sync {
    /// Parses the stored text of a view.
    fn parse_view(&self, text: &str, conf: &SqlConf) -> Result<Plan>;

    /// Parses a schema that is written as DDL, such as `item STRING, price DOUBLE`.
    fn parse_schema(&self, text: &str, conf: &SqlConf) -> Result<DataType>;

    /// Fails unless `provider` names a file format that is built.
    fn check_provider(&self, provider: &str) -> Result<()>;

    /// Looks at the files at `path`, which must exist, and infers their columns unless `schema` gives them.
    fn open_files(
        &self,
        provider: &str,
        path: &str,
        options: &Properties,
        schema: Option<Schema>,
        conf: &SqlConf,
    ) -> Result<FileSource>;

    /// The size of the data files at `location`, which is zero if nothing is there, and which columns of `schema` are
    /// in the names of its subdirectories.
    fn survey(&self, location: &str, schema: &Schema) -> Result<(u64, Option<PartitionedBy>)>;

    /// What will find the partitions that the catalog has for `table`. It looks at nothing yet.
    fn partitions_of(&self, table: &CatalogTable) -> PartitionedBy;
}
