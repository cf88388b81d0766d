//! Databases and tables: which names are valid, where their data goes, and what dropping them deletes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use catalyst_logical::{CatalogTable, TableName, TableType};
use catalyst_types::{Error, Result, bail};

use crate::draft::Draft;
use crate::entries::Entries;
use crate::entry_files::{EntryFiles, remove_tree};

const CATALOG_DIRECTORY: &str = "_catalog";

/// A directory of databases and tables. Nothing is created in it until something is stored.
pub struct Warehouse {
    root: PathBuf,
    entries: Arc<dyn Entries>,
    is_draft: bool,
}

impl Warehouse {
    /// The database that always exists.
    pub const DEFAULT_DATABASE: &str = "default";

    /// The warehouse at `root`, which must be an absolute path.
    pub fn at(root: PathBuf) -> Warehouse {
        Warehouse { entries: Arc::new(EntryFiles::at(root.join(CATALOG_DIRECTORY))), root, is_draft: false }
    }

    /// A warehouse that shows what this one holds, keeps its own changes in memory, and deletes no data.
    pub fn draft(&self) -> Warehouse {
        Warehouse {
            root: self.root.clone(),
            entries: Arc::new(Draft::over(self.entries.clone())),
            is_draft: true,
        }
    }

    /// Whether it is a [`draft`](Self::draft).
    pub fn is_draft(&self) -> bool {
        self.is_draft
    }

    /// The directory that managed tables are stored under.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a managed table's files go.
    pub fn managed_location(&self, name: &TableName) -> String {
        self.database_directory(&name.database).join(&name.table).to_string_lossy().into_owned()
    }

    fn database_directory(&self, database: &str) -> PathBuf {
        if database == Warehouse::DEFAULT_DATABASE {
            self.root.clone()
        } else {
            self.root.join(format!("{database}.db"))
        }
    }

    /// Whether it exists. The default database always does.
    pub fn has_database(&self, database: &str) -> bool {
        database == Warehouse::DEFAULT_DATABASE || (is_valid(database) && self.entries.has_database(database))
    }

    /// Fails with `SCHEMA_NOT_FOUND` unless it exists.
    pub fn require_database(&self, database: &str) -> Result<()> {
        if !self.has_database(database) {
            bail!("SCHEMA_NOT_FOUND", "There is no database `{database}`.");
        }
        Ok(())
    }

    /// The databases, in order of name.
    pub fn databases(&self) -> Result<Vec<String>> {
        Ok(listed([self.entries.databases()?, vec![Warehouse::DEFAULT_DATABASE.into()]].concat()))
    }

    /// Adds an empty database. A name that is taken or invalid is an error.
    pub fn create_database(&self, database: &str) -> Result<()> {
        require_valid(database)?;
        if self.has_database(database) {
            bail!("SCHEMA_ALREADY_EXISTS", "The database `{database}` already exists.");
        }
        self.entries.add_database(database)
    }

    /// Drops a database. Its tables are dropped too if `cascade` is set, and are an error if not.
    pub fn drop_database(&self, database: &str, cascade: bool) -> Result<()> {
        if database == Warehouse::DEFAULT_DATABASE {
            bail!("UNSUPPORTED_FEATURE.DROP_DATABASE", "The default database cannot be dropped.");
        }
        for table in self.table_names(database)? {
            if !cascade {
                bail!(
                    "SCHEMA_NOT_EMPTY",
                    "The database `{database}` still has tables. Use CASCADE to drop them too."
                );
            }
            if let Some(table) = self.table(&TableName { database: database.into(), table })? {
                self.drop_table(&table)?;
            }
        }
        if !self.is_draft {
            // Anything still in its directory belongs to no managed table, and so stays.
            let _ = fs::remove_dir(self.database_directory(database));
        }
        self.entries.remove_database(database)
    }

    /// The tables and views of a database, in order of name.
    pub fn table_names(&self, database: &str) -> Result<Vec<String>> {
        self.require_database(database)?;
        self.entries.table_names(database).map(listed)
    }

    /// The table or view with this name, if there is one.
    pub fn table(&self, name: &TableName) -> Result<Option<CatalogTable>> {
        if !is_valid(&name.database) || !is_valid(&name.table) {
            return Ok(None);
        }
        let Some(mut table) = self.entries.table(name)? else { return Ok(None) };
        if table.table_type == TableType::Managed {
            table.storage.location = Some(self.managed_location(name));
        }

        Ok(Some(table))
    }

    /// Fails unless a table could be given this name, whether or not one has it now.
    pub fn check_name(&self, name: &TableName) -> Result<()> {
        self.require_database(&name.database)?;
        require_valid(&name.table)
    }

    /// Records a table or a view. Its data is the caller's business.
    pub fn create_table(&self, table: &CatalogTable, replace: bool) -> Result<()> {
        self.check_name(&table.name)?;

        self.entries.put_table(table, replace)
    }

    /// The error for a name that is taken.
    pub fn already_exists(name: &TableName) -> Error {
        Error::new("TABLE_OR_VIEW_ALREADY_EXISTS", format!("{} already exists.", name.quoted()))
    }

    /// Forgets a table or a view, and then deletes its files if it is managed.
    pub fn drop_table(&self, table: &CatalogTable) -> Result<()> {
        self.check_name(&table.name)?;
        self.entries.remove_table(&table.name)?;
        if table.table_type == TableType::Managed && !self.is_draft {
            remove_tree(self.managed_location(&table.name).as_ref())
        } else {
            Ok(())
        }
    }
}

/// Names become paths, so they are kept to characters that mean nothing in one.
fn is_valid(name: &str) -> bool {
    (1..=128).contains(&name.len())
        && name != CATALOG_DIRECTORY
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The valid ones of `names`, in order.
fn listed(mut names: Vec<String>) -> Vec<String> {
    names.retain(|name| is_valid(name));
    names.sort();
    names.dedup();
    names
}

fn require_valid(name: &str) -> Result<()> {
    if !is_valid(name) {
        bail!(
            "INVALID_SCHEMA_OR_RELATION_NAME",
            "`{name}` cannot name a table or a database. Use up to 128 letters, digits and underscores, other than `{CATALOG_DIRECTORY}`."
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use catalyst_logical::Storage;
    use catalyst_types::{DataType, Field};

    use super::*;
    use crate::entry_files::names_in;

    fn table(database: &str, table: &str, table_type: TableType) -> CatalogTable {
        let name = TableName { database: database.into(), table: table.into() };
        CatalogTable::new(
            name,
            table_type,
            Storage::default(),
            [Field::new("id", DataType::Long, true)].into(),
        )
    }

    #[test]
    fn a_moved_warehouse_keeps_its_tables() {
        let scratch = tempfile::tempdir().unwrap();
        let orders = table("default", "orders", TableType::Managed);
        Warehouse::at(scratch.path().join("old")).create_table(&orders, false).unwrap();
        fs::rename(scratch.path().join("old"), scratch.path().join("new")).unwrap();

        let warehouse = Warehouse::at(scratch.path().join("new"));
        let found = warehouse.table(&orders.name).unwrap().unwrap();
        assert_eq!(
            (found.schema, found.storage.location),
            (orders.schema.clone(), scratch.path().join("new/orders").to_str().map(String::from))
        );
        assert_eq!(
            warehouse.create_table(&orders, false).unwrap_err().condition(),
            "TABLE_OR_VIEW_ALREADY_EXISTS"
        );
    }

    #[test]
    fn dropping_deletes_only_managed_files() {
        let scratch = tempfile::tempdir().unwrap();
        let warehouse = Warehouse::at(scratch.path().into());
        warehouse.create_database("sales").unwrap();
        for (name, table_type) in [("ours", TableType::Managed), ("theirs", TableType::External)] {
            fs::create_dir_all(scratch.path().join("sales.db").join(name)).unwrap();
            warehouse.create_table(&table("sales", name, table_type), false).unwrap();
        }
        assert_eq!(warehouse.drop_database("sales", false).unwrap_err().condition(), "SCHEMA_NOT_EMPTY");
        warehouse.drop_database("sales", true).unwrap();
        assert_eq!(warehouse.databases().unwrap(), ["default"]);
        assert_eq!(names_in(&scratch.path().join("sales.db"), "").unwrap(), ["theirs"]);
    }

    #[test]
    fn a_name_cannot_leave_the_warehouse_or_reach_its_catalog() {
        let scratch = tempfile::tempdir().unwrap();
        let warehouse = Warehouse::at(scratch.path().join("warehouse"));
        for name in ["..", "../x", "a/b", "", "_catalog"] {
            let refusal =
                warehouse.create_table(&table("default", name, TableType::Managed), false).unwrap_err();
            assert_eq!(refusal.condition(), "INVALID_SCHEMA_OR_RELATION_NAME");
        }
    }
}
