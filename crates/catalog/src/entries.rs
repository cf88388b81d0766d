//! Where a warehouse keeps the descriptions of its databases and tables.

use catalyst_logical::{CatalogTable, TableName};
use catalyst_types::Result;

/// A store of descriptions. It is given only valid names, and knows nothing of the tables' data.
pub(crate) trait Entries: Send + Sync {
    fn has_database(&self, database: &str) -> bool;
    /// In any order.
    fn databases(&self) -> Result<Vec<String>>;
    fn add_database(&self, database: &str) -> Result<()>;
    /// Its tables have been removed already.
    fn remove_database(&self, database: &str) -> Result<()>;

    /// In any order.
    fn table_names(&self, database: &str) -> Result<Vec<String>>;
    fn table(&self, name: &TableName) -> Result<Option<CatalogTable>>;
    /// Fails if the name is taken, unless `replace` is set.
    fn put_table(&self, table: &CatalogTable, replace: bool) -> Result<()>;
    fn remove_table(&self, name: &TableName) -> Result<()>;
}
