//! Changes the catalog, together with the files that it describes: all of both or, if anything fails, none.
//!
//! An [`Edit`] holds the warehouse's one lock, so what a command reads from the catalog after starting one stays true,
//! whatever other processes do. A command therefore runs its query first, and reads its table again afterwards.

use catalyst_catalog::{Catalog, Draft, Warehouse};
use catalyst_logical::{CatalogTable, Database, TableName};
use catalyst_storage::{Location, Staging, Transaction};
use catalyst_types::Result;

use super::CommandContext;
use super::entry_files::{database_file, encode, table_file};

/// Some changes that wait to be committed.
pub(super) struct Edit<'a> {
    cx: &'a CommandContext<'a>,
    store: Store<'a>,
    /// Whether there is anything to commit besides files that are published.
    has_changes: bool,
}

enum Store<'a> {
    Files {
        directory: Location,
        transaction: Box<Transaction>,
    },
    /// A draft takes each change at once, and touches no file.
    Draft(&'a Draft),
}

impl CommandContext<'_> {
    /// Waits for the lock.
    pub(super) fn edit(&self) -> Result<Edit<'_>> {
        let store = match self.warehouse().as_draft() {
            Some(draft) => Store::Draft(draft),
            None => {
                let directory = self.stored(self.warehouse().root())?.join(Warehouse::CATALOG_DIRECTORY);
                Store::Files {
                    transaction: Transaction::begin(&directory, &self.file_systems())?.into(),
                    directory,
                }
            }
        };
        Ok(Edit { cx: self, store, has_changes: false })
    }

    /// Waits for the lock, and gives a table as it is then.
    pub(super) fn edit_table(&self, name: &TableName) -> Result<(Edit<'_>, CatalogTable)> {
        let edit = self.edit()?;
        Ok((edit, self.warehouse().table(name)?.ok_or_else(|| Catalog::not_found(&name.parts()))?))
    }

    /// Changes the entry of one table, and none of its files.
    pub(super) fn update_table(
        &self,
        name: &TableName,
        change: impl FnOnce(&mut CatalogTable) -> Result<()>,
    ) -> Result<()> {
        let (mut edit, mut table) = self.edit_table(name)?;
        change(&mut table)?;
        edit.put_table(table)?;
        edit.commit()
    }
}

impl Edit<'_> {
    /// Adds or replaces a database, or with `None` forgets it.
    pub fn set_database(&mut self, name: &str, database: Option<Database>) {
        self.has_changes = true;
        match (&mut self.store, database) {
            (Store::Draft(draft), database) => draft.set_database(name, database),
            (Store::Files { directory, transaction }, Some(database)) => {
                transaction.write(&database_file(directory, name), encode(&database))
            }
            (Store::Files { directory, transaction }, None) => {
                transaction.delete(&database_file(directory, name));
                transaction.delete(&directory.join(name));
            }
        }
    }

    /// Adds or replaces a table or a view.
    pub fn put_table(&mut self, mut table: CatalogTable) -> Result<()> {
        self.has_changes = true;
        let usual = self.cx.warehouse().usual_location(&table.name);
        let is_managed = table.is_managed();
        table.storage.location.take_if(|location| is_managed && *location == usual);
        match &mut self.store {
            Store::Draft(draft) => draft.set_table(&table.name.clone(), Some(table)),
            Store::Files { directory, transaction } => {
                let text = encode(&table);
                // Each level of a type takes up to three of JSON, of which a reader takes only so many.
                if serde_json::from_str::<serde_json::Value>(&text).is_err() {
                    let message =
                        format!("The types of {} are nested too deeply for the catalog.", table.name);
                    return Err(catalyst_types::Error::new("TYPE_TOO_COMPLEX", message));
                }
                transaction.write(&table_file(directory, &table.name), text)
            }
        }
        Ok(())
    }

    /// Forgets a table or a view, and keeps its files.
    pub fn remove_table(&mut self, name: &TableName) {
        self.has_changes = true;
        match &mut self.store {
            Store::Draft(draft) => draft.set_table(name, None),
            Store::Files { directory, transaction } => transaction.delete(&table_file(directory, name)),
        }
    }

    /// Deletes a directory of data, unless it holds what no overwrite may delete either.
    pub fn delete_directory(&mut self, directory: &Location) -> Result<()> {
        if matches!(self.store, Store::Files { .. }) {
            self.cx.check_deletable(directory, &[])?;
            self.delete(directory);
        }
        Ok(())
    }

    /// Deletes a directory if the other changes leave it empty, and an overwrite could.
    pub fn delete_if_empty(&mut self, directory: &Location) {
        if let Store::Files { transaction, .. } = &mut self.store
            && self.cx.check_deletable(directory, &[]).is_ok()
        {
            transaction.delete_if_empty(directory);
        }
    }

    /// Deletes a file, or a directory that is known to be safe to delete.
    pub fn delete(&mut self, location: &Location) {
        if let Store::Files { transaction, .. } = &mut self.store {
            self.has_changes = true;
            transaction.delete(location);
        }
    }

    pub fn commit(self) -> Result<()> {
        self.commit_with(Vec::new())
    }

    /// Also publishes some files.
    pub fn commit_with(self, mut stagings: Vec<Staging>) -> Result<()> {
        let Store::Files { transaction, .. } = self.store else { return Ok(()) };
        if stagings.len() == 1 && !self.has_changes {
            return Ok(stagings.remove(0).publish()?);
        }
        Ok(transaction.commit_with_all(stagings)?)
    }

    /// Also moves a directory.
    pub fn commit_moving(self, from: &Location, to: &Location) -> Result<()> {
        let Store::Files { transaction, .. } = self.store else { return Ok(()) };
        self.cx.check_deletable(from, &[])?;
        self.cx.require_vacant(to)?;
        Ok(transaction.commit_moving(from, to)?)
    }
}
