//! Tells the user what a lenient reader has let pass.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use catalyst_formats::FileFormat;
use catalyst_logical::CatalogTable;

use crate::job::with_current;

/// How many of the fields that were read from a Hive text table became NULL, because they were missing or did not fit
/// their columns. Empty fields and NULL markers do not count, nor do the columns that no query asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct NulledFields {
    /// Its name, after its database's.
    pub table: String,
    /// At least one.
    pub count: u64,
}

impl fmt::Display for NulledFields {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let NulledFields { table, count } = self;
        let fields = if *count == 1 { "field" } else { "fields" };
        write!(f, "{count} {fields} of {table} read as NULL, being missing or not of the declared type.")
    }
}

/// The readers of Hive tables that a job has used, each with the name of its table. They keep the counts.
#[derive(Default)]
pub(crate) struct Readers(Mutex<Vec<(String, Arc<dyn FileFormat>)>>);

/// Lets this thread's job report on what `format` goes on to read from `table`.
pub(crate) fn watch(table: &CatalogTable, format: &Arc<dyn FileFormat>) {
    let name = format!("{}.{}", table.name.database, table.name.table);
    with_current(|job| {
        job.readers.0.lock().unwrap_or_else(PoisonError::into_inner).push((name, format.clone()))
    });
}

impl Readers {
    pub fn nulled_fields(&self) -> Vec<NulledFields> {
        let mut counts = BTreeMap::new();
        for (table, format) in self.0.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            *counts.entry(table.clone()).or_insert(0) += format.nulled_fields();
        }
        counts
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(table, count)| NulledFields { table, count })
            .collect()
    }
}
