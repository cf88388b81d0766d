//! Changes to a catalog that stay in memory, so that planning can declare tables and write nothing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use catalyst_logical::{CatalogTable, Database, TableName};
use catalyst_types::Result;

use crate::Metastore;

/// Shows what is below it, except where it has been changed here.
#[derive(Default)]
pub struct Draft {
    below: Option<Arc<dyn Metastore>>,
    changes: Mutex<Changes>,
}

/// What was dropped is `None`.
#[derive(Default)]
struct Changes {
    databases: HashMap<String, Option<Database>>,
    tables: HashMap<TableName, Option<CatalogTable>>,
}

impl Draft {
    pub(crate) fn over(below: Arc<dyn Metastore>) -> Draft {
        Draft { below: Some(below), ..Draft::default() }
    }

    /// Adds or replaces a database, or with `None` drops it.
    pub fn set_database(&self, name: &str, database: Option<Database>) {
        self.changes().databases.insert(name.into(), database);
    }

    /// Adds or replaces a table, or with `None` drops it.
    pub fn set_table(&self, name: &TableName, table: Option<CatalogTable>) {
        self.changes().tables.insert(name.clone(), table);
    }

    fn changes(&self) -> MutexGuard<'_, Changes> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask_below<T: Default>(&self, ask: impl FnOnce(&dyn Metastore) -> Result<T>) -> Result<T> {
        self.below.as_deref().map_or_else(|| Ok(T::default()), ask)
    }
}

/// `names`, after each change has added a name or taken one away.
fn changed<'a>(mut names: Vec<String>, changes: impl Iterator<Item = (&'a String, bool)>) -> Vec<String> {
    for (name, exists) in changes {
        names.retain(|other| other != name);
        names.extend(exists.then(|| name.clone()));
    }
    names
}

impl Metastore for Draft {
    fn database_names(&self) -> Result<Vec<String>> {
        let below = self.ask_below(|below| below.database_names())?;
        Ok(changed(below, self.changes().databases.iter().map(|(name, entry)| (name, entry.is_some()))))
    }

    fn database(&self, name: &str) -> Result<Option<Database>> {
        let changed = self.changes().databases.get(name).cloned();
        changed.map_or_else(|| self.ask_below(|below| below.database(name)), Ok)
    }

    fn table_names(&self, database: &str) -> Result<Vec<String>> {
        let below = self.ask_below(|below| below.table_names(database))?;
        let changes = self.changes();
        let own = changes.tables.iter().filter(|(name, _)| name.database == database);
        Ok(changed(below, own.map(|(name, entry)| (&name.table, entry.is_some()))))
    }

    fn table(&self, name: &TableName) -> Result<Option<CatalogTable>> {
        let changed = self.changes().tables.get(name).cloned();
        changed.map_or_else(|| self.ask_below(|below| below.table(name)), Ok)
    }
}
