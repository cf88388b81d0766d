//! Changes to a catalog that stay in memory, so that planning can declare tables and write nothing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use catalyst_logical::{CatalogTable, TableName};
use catalyst_types::Result;

use crate::Warehouse;
use crate::entries::Entries;

/// Shows what is `below`, except where it has been changed here.
pub(crate) struct Draft {
    below: Arc<dyn Entries>,
    changes: Mutex<Changes>,
}

#[derive(Default)]
struct Changes {
    /// Whether each database now exists.
    databases: HashMap<String, bool>,
    /// By database and name. A table that was dropped is `None`.
    tables: HashMap<(String, String), Option<CatalogTable>>,
}

impl Draft {
    pub fn over(below: Arc<dyn Entries>) -> Draft {
        Draft { below, changes: Mutex::default() }
    }

    fn changes(&self) -> MutexGuard<'_, Changes> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn key(name: &TableName) -> (String, String) {
    (name.database.clone(), name.table.clone())
}

/// `names`, after each change has added a name or taken one away.
fn changed<'a>(mut names: Vec<String>, changes: impl Iterator<Item = (&'a String, bool)>) -> Vec<String> {
    for (name, exists) in changes {
        names.retain(|other| other != name);
        names.extend(exists.then(|| name.clone()));
    }
    names
}

impl Entries for Draft {
    fn has_database(&self, database: &str) -> bool {
        self.changes().databases.get(database).copied().unwrap_or_else(|| self.below.has_database(database))
    }

    fn databases(&self) -> Result<Vec<String>> {
        Ok(changed(
            self.below.databases()?,
            self.changes().databases.iter().map(|(name, exists)| (name, *exists)),
        ))
    }

    fn add_database(&self, database: &str) -> Result<()> {
        self.changes().databases.insert(database.into(), true);
        Ok(())
    }

    fn remove_database(&self, database: &str) -> Result<()> {
        self.changes().databases.insert(database.into(), false);
        Ok(())
    }

    fn table_names(&self, database: &str) -> Result<Vec<String>> {
        let changes = self.changes();
        let own = changes.tables.iter().filter(|((owner, _), _)| owner == database);
        Ok(changed(self.below.table_names(database)?, own.map(|((_, name), table)| (name, table.is_some()))))
    }

    fn table(&self, name: &TableName) -> Result<Option<CatalogTable>> {
        let changed = self.changes().tables.get(&key(name)).cloned();
        changed.map_or_else(|| self.below.table(name), Ok)
    }

    fn put_table(&self, table: &CatalogTable, replace: bool) -> Result<()> {
        if !replace && self.table(&table.name)?.is_some() {
            return Err(Warehouse::already_exists(&table.name));
        }
        self.changes().tables.insert(key(&table.name), Some(table.clone()));
        Ok(())
    }

    fn remove_table(&self, name: &TableName) -> Result<()> {
        self.changes().tables.insert(key(name), None);
        Ok(())
    }
}
