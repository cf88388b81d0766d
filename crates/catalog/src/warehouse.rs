//! Databases and tables: which names are valid, and where their data goes.

use std::sync::Arc;

use catalyst_logical::{CatalogTable, Database, TableName, TableType};
use catalyst_types::{Error, Result, bail};

use crate::Draft;

/// A store of descriptions. It is asked only about valid names, and lists them in any order.
pub trait Metastore: Send + Sync {
    /// The default database is among them only once it has been altered.
    fn database_names(&self) -> Result<Vec<String>>;
    /// The database with this name, if there is one.
    fn database(&self, name: &str) -> Result<Option<Database>>;
    /// The tables and views of a database.
    fn table_names(&self, database: &str) -> Result<Vec<String>>;
    /// A managed table has no location here if it is at its [usual one](Warehouse::usual_location).
    fn table(&self, name: &TableName) -> Result<Option<CatalogTable>>;
}

/// A directory of databases and tables.
#[derive(Clone)]
pub struct Warehouse {
    root: String,
    metastore: Arc<dyn Metastore>,
    draft: Option<Arc<Draft>>,
}

impl Warehouse {
    /// The database that always exists.
    pub const DEFAULT_DATABASE: &str = "default";
    /// The subdirectory that holds the descriptions.
    pub const CATALOG_DIRECTORY: &str = "_catalog";

    /// The warehouse at `root`, which is an absolute path or a URI.
    pub fn at(root: String, metastore: Arc<dyn Metastore>) -> Warehouse {
        Warehouse { root, metastore, draft: None }
    }

    /// A [draft](Self::draft) that starts with just `tables`.
    pub fn in_memory(tables: impl IntoIterator<Item = CatalogTable>) -> Warehouse {
        let draft = Arc::new(Draft::default());
        tables.into_iter().for_each(|table| draft.set_table(&table.name.clone(), Some(table)));
        Warehouse { root: "/warehouse".into(), metastore: draft.clone(), draft: Some(draft) }
    }

    /// A warehouse that shows what this one holds, and keeps its own changes in memory.
    pub fn draft(&self) -> Warehouse {
        let draft = Arc::new(Draft::over(self.metastore.clone()));
        Warehouse { root: self.root.clone(), metastore: draft.clone(), draft: Some(draft) }
    }

    /// Where its changes go, if it is a [`draft`](Self::draft).
    pub fn as_draft(&self) -> Option<&Draft> {
        self.draft.as_deref()
    }

    /// The directory that managed tables are stored under.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// Where a managed table is unless it or its database was given a location. It follows from the name, so that a
    /// warehouse can be moved whole.
    pub fn usual_location(&self, name: &TableName) -> String {
        inside(&self.usual_directory(&name.database), &name.table)
    }

    fn usual_directory(&self, database: &str) -> String {
        if database == Warehouse::DEFAULT_DATABASE {
            self.root.clone()
        } else {
            inside(&self.root, &format!("{database}.db"))
        }
    }

    /// The directory for the new managed tables of a database, which must exist.
    pub fn directory_of(&self, database: &str) -> Result<String> {
        Ok(self.require_database(database)?.location.unwrap_or_else(|| self.usual_directory(database)))
    }

    /// Where the files of a new managed table go. Fails unless a table could be given this name.
    pub fn managed_location(&self, name: &TableName) -> Result<String> {
        let directory = self.directory_of(&name.database)?;
        Warehouse::require_valid(&name.table).map(|()| inside(&directory, &name.table))
    }

    /// The database with this name, if there is one.
    pub fn database(&self, name: &str) -> Result<Option<Database>> {
        let found = if is_valid(name) { self.metastore.database(name)? } else { None };
        Ok(found.or_else(|| (name == Warehouse::DEFAULT_DATABASE).then(Database::default)))
    }

    /// Fails with `SCHEMA_NOT_FOUND` unless it exists.
    pub fn require_database(&self, name: &str) -> Result<Database> {
        self.database(name)?
            .ok_or_else(|| Error::new("SCHEMA_NOT_FOUND", format!("There is no database `{name}`.")))
    }

    /// The databases, in order of name.
    pub fn database_names(&self) -> Result<Vec<String>> {
        Ok(listed([self.metastore.database_names()?, vec![Warehouse::DEFAULT_DATABASE.into()]].concat()))
    }

    /// The tables and views of a database, in order of name.
    pub fn table_names(&self, database: &str) -> Result<Vec<TableName>> {
        self.require_database(database)?;
        let names = listed(self.metastore.table_names(database)?).into_iter();
        Ok(names.map(|table| TableName { database: database.into(), table }).collect())
    }

    /// The table or view with this name, if there is one.
    pub fn table(&self, name: &TableName) -> Result<Option<CatalogTable>> {
        if !is_valid(&name.database) || !is_valid(&name.table) {
            return Ok(None);
        }
        let Some(mut table) = self.metastore.table(name)? else { return Ok(None) };
        if table.table_type == TableType::Managed {
            table.storage.location.get_or_insert_with(|| self.usual_location(name));
        }
        Ok(Some(table))
    }

    /// The error for a name that is taken.
    pub fn already_exists(name: &TableName) -> Error {
        Error::new("TABLE_OR_VIEW_ALREADY_EXISTS", format!("{} already exists.", name.quoted()))
    }

    /// Fails unless a table or a database can have this name.
    pub fn require_valid(name: &str) -> Result<()> {
        if !is_valid(name) {
            bail!(
                "INVALID_SCHEMA_OR_RELATION_NAME",
                "`{name}` cannot name a table or a database. Use up to 128 letters, digits and underscores, other than `{}`.",
                Warehouse::CATALOG_DIRECTORY
            );
        }
        Ok(())
    }
}

fn inside(directory: &str, name: &str) -> String {
    format!("{}/{name}", directory.trim_end_matches('/'))
}

/// Names become paths, so they are kept to characters that mean nothing in one.
fn is_valid(name: &str) -> bool {
    (1..=128).contains(&name.len())
        && name != Warehouse::CATALOG_DIRECTORY
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The valid ones of `names`, in order.
fn listed(mut names: Vec<String>) -> Vec<String> {
    names.retain(|name| is_valid(name));
    names.sort();
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_the_warehouse_or_reach_its_catalog() {
        let location = |table: &str| {
            let name = TableName { database: "default".into(), table: table.into() };
            Warehouse::in_memory([]).managed_location(&name).map_err(|error| error.condition())
        };
        assert_eq!(location("orders"), Ok("/warehouse/orders".into()));
        for name in ["..", "../x", "a/b", "", "_catalog"] {
            assert_eq!(location(name), Err("INVALID_SCHEMA_OR_RELATION_NAME"));
        }
    }
}
