//! The lasting catalog, kept as one file for each table.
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

use catalyst_logical::{CatalogTable, TableName};
use catalyst_types::{Error, Result};

use crate::entries::Entries;
use crate::{Warehouse, table_file};

pub(crate) struct EntryFiles {
    directory: PathBuf,
    /// The tables that were read last, with their files' text. Another process may change a file at any time, so
    /// it is still read for each use, and only decoding it is saved.
    decoded: Mutex<HashMap<PathBuf, (String, CatalogTable)>>,
}

impl EntryFiles {
    pub fn at(directory: PathBuf) -> EntryFiles {
        EntryFiles { directory, decoded: Mutex::default() }
    }

    fn file_of(&self, name: &TableName) -> PathBuf {
        self.directory.join(&name.database).join(format!("{}.json", name.table))
    }
}

impl Entries for EntryFiles {
    fn has_database(&self, database: &str) -> bool {
        self.directory.join(database).is_dir()
    }

    fn databases(&self) -> Result<Vec<String>> {
        names_in(&self.directory, "")
    }

    fn add_database(&self, database: &str) -> Result<()> {
        let entries = self.directory.join(database);
        fs::create_dir_all(&entries).map_err(failed("create", &entries))
    }

    fn remove_database(&self, database: &str) -> Result<()> {
        remove_tree(&self.directory.join(database))
    }

    fn table_names(&self, database: &str) -> Result<Vec<String>> {
        names_in(&self.directory.join(database), ".json")
    }

    fn table(&self, name: &TableName) -> Result<Option<CatalogTable>> {
        let path = self.file_of(name);
        let Some(text) = unless_missing(fs::read_to_string(&path)).map_err(failed("read", &path))? else {
            return Ok(None);
        };
        let mut decoded = self.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, table)) = decoded.get(&path).filter(|(known, _)| *known == text) {
            return Ok(Some(table.clone()));
        }
        let table = table_file::decode(name, &text)
            .map_err(|error| error.context(format!("Cannot read {}", path.display())))?;
        decoded.insert(path, (text, table.clone()));
        Ok(Some(table))
    }

    fn put_table(&self, table: &CatalogTable, replace: bool) -> Result<()> {
        let (entries, path) = (self.directory.join(&table.name.database), self.file_of(&table.name));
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

    fn remove_table(&self, name: &TableName) -> Result<()> {
        let path = self.file_of(name);
        fs::remove_file(&path).map_err(failed("delete", &path))
    }
}

/// The names in a directory that end with `suffix`, without it.
pub(crate) fn names_in(directory: &Path, suffix: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in
        unless_missing(fs::read_dir(directory)).map_err(failed("list", directory))?.into_iter().flatten()
    {
        let file_name = entry.map_err(failed("list", directory))?.file_name();
        names.extend(file_name.to_str().and_then(|name| name.strip_suffix(suffix)).map(String::from));
    }
    Ok(names)
}

pub(crate) fn remove_tree(path: &Path) -> Result<()> {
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
