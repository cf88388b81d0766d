//! The lasting catalog, kept as files.
//!
//! ```text
//! spark-warehouse/
//!   _catalog/default/orders.json     what the table is
//!   _catalog/sales/returns.json
//!   orders/                          its data
//!   sales.db/returns/
//! ```

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use catalyst_logical::{CatalogTable, TableName, TableType};
use catalyst_types::{Error, Result, bail};

use crate::table_file;

const CATALOG_DIRECTORY: &str = "_catalog";

/// A directory of databases and tables. Nothing is created in it until something is stored.
pub struct Warehouse {
    root: PathBuf,
    /// The tables that were read last, with their files' text. Another process may change a file at any time, so
    /// it is still read for each use, and only decoding it is saved.
    decoded: Mutex<HashMap<PathBuf, (String, CatalogTable)>>,
}

impl Warehouse {
    /// The database that always exists.
    pub const DEFAULT_DATABASE: &str = "default";

    /// The warehouse at `root`, which must be an absolute path.
    pub fn at(root: PathBuf) -> Warehouse {
        Warehouse { root, decoded: Mutex::default() }
    }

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

    fn entries_of(&self, database: &str) -> PathBuf {
        self.root.join(CATALOG_DIRECTORY).join(database)
    }

    fn entry_of(&self, name: &TableName) -> PathBuf {
        self.entries_of(&name.database).join(format!("{}.json", name.table))
    }

    pub fn has_database(&self, database: &str) -> bool {
        database == Warehouse::DEFAULT_DATABASE || (is_valid(database) && self.entries_of(database).is_dir())
    }

    pub fn require_database(&self, database: &str) -> Result<()> {
        if !self.has_database(database) {
            bail!("SCHEMA_NOT_FOUND", "There is no database `{database}`.");
        }
        Ok(())
    }

    /// The databases, in order of name.
    pub fn databases(&self) -> Result<Vec<String>> {
        let mut names = names_in(&self.root.join(CATALOG_DIRECTORY), "")?;
        if let Err(position) = names.binary_search(&Warehouse::DEFAULT_DATABASE.into()) {
            names.insert(position, Warehouse::DEFAULT_DATABASE.into());
        }
        Ok(names)
    }

    pub fn create_database(&self, database: &str) -> Result<()> {
        require_valid(database)?;
        if self.has_database(database) {
            bail!("SCHEMA_ALREADY_EXISTS", "The database `{database}` already exists.");
        }
        let entries = self.entries_of(database);
        fs::create_dir_all(&entries).map_err(failed("create", &entries))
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
        // Anything still in its directory belongs to no managed table, and so stays.
        let _ = fs::remove_dir(self.database_directory(database));
        remove_tree(&self.entries_of(database))
    }

    /// The tables and views of a database, in order of name.
    pub fn table_names(&self, database: &str) -> Result<Vec<String>> {
        self.require_database(database)?;
        names_in(&self.entries_of(database), ".json")
    }

    /// The table or view with this name, if there is one.
    pub fn table(&self, name: &TableName) -> Result<Option<CatalogTable>> {
        if !is_valid(&name.database) || !is_valid(&name.table) {
            return Ok(None);
        }
        let path = self.entry_of(name);
        let Some(text) = unless_missing(fs::read_to_string(&path)).map_err(failed("read", &path))? else {
            return Ok(None);
        };
        let mut decoded = self.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, table)) = decoded.get(&path).filter(|(known, _)| *known == text) {
            return Ok(Some(table.clone()));
        }
        let mut table = table_file::decode(name, &text)
            .map_err(|error| error.context(format!("Cannot read {}", path.display())))?;
        if table.table_type == TableType::Managed {
            table.storage.location = Some(self.managed_location(name));
        }
        decoded.insert(path, (text, table.clone()));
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
        let (entries, path) = (self.entries_of(&table.name.database), self.entry_of(&table.name));
        let store = || {
            fs::create_dir_all(&entries)?;
            let mut draft = tempfile::Builder::new().make_in(&entries, |path| fs::File::create_new(path))?;
            draft.write_all(table_file::encode(table).as_bytes())?;
            draft.as_file().sync_all()?;
            if replace { draft.persist(&path) } else { draft.persist_noclobber(&path) }?;
            fs::File::open(&entries)?.sync_all()
        };
        store().map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Warehouse::already_exists(&table.name),
            _ => failed("write", &path)(error),
        })
    }

    /// The error for a name that is taken.
    pub fn already_exists(name: &TableName) -> Error {
        Error::new("TABLE_OR_VIEW_ALREADY_EXISTS", format!("{} already exists.", name.quoted()))
    }

    /// Forgets a table or a view, and then deletes its files if it is managed.
    pub fn drop_table(&self, table: &CatalogTable) -> Result<()> {
        self.check_name(&table.name)?;
        let path = self.entry_of(&table.name);
        fs::remove_file(&path).map_err(failed("delete", &path))?;
        if table.table_type == TableType::Managed {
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

fn require_valid(name: &str) -> Result<()> {
    if !is_valid(name) {
        bail!(
            "INVALID_SCHEMA_OR_RELATION_NAME",
            "`{name}` cannot name a table or a database. Use up to 128 letters, digits and underscores, other than `{CATALOG_DIRECTORY}`."
        );
    }
    Ok(())
}

/// The sorted names in a directory that end with `suffix`, without it.
fn names_in(directory: &Path, suffix: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in
        unless_missing(fs::read_dir(directory)).map_err(failed("list", directory))?.into_iter().flatten()
    {
        let file_name = entry.map_err(failed("list", directory))?.file_name();
        names.extend(
            file_name
                .to_str()
                .and_then(|name| name.strip_suffix(suffix))
                .filter(|name| is_valid(name))
                .map(String::from),
        );
    }
    names.sort();
    Ok(names)
}

fn remove_tree(path: &Path) -> Result<()> {
    unless_missing(fs::remove_dir_all(path)).map(drop).map_err(failed("delete", path))
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn failed(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::new("CATALOG_IO_ERROR", format!("Cannot {verb} {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use catalyst_logical::Storage;
    use catalyst_types::{DataType, Field};

    use super::*;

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
