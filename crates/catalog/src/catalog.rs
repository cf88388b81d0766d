//! What names mean in one session.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use catalyst_logical::{FileSource, Plan, TableName, ViewDefinition};
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Result, Schema, bail};

use crate::{Functions, Warehouse};

/// A name that lasts as long as the session.
#[derive(Clone)]
pub enum TempView {
    /// `CREATE TEMP VIEW ... AS query`.
    Query(Schema, ViewDefinition),
    /// `CREATE TEMP VIEW ... USING format`.
    Files(FileSource),
    /// The analyzed plan of a `DataFrame`.
    Plan(Plan),
}

/// A warehouse, a current database and some temporary views. Names are matched in any letter case.
pub struct Catalog {
    warehouse: Warehouse,
    functions: Functions,
    session: Mutex<SessionNames>,
}

#[derive(Clone)]
struct SessionNames {
    current_database: String,
    /// By name in lower case, with the name as it was declared.
    temp_views: BTreeMap<String, (String, TempView)>,
}

impl Catalog {
    /// Starts in the default database, with no temporary views.
    pub fn new(warehouse: Warehouse) -> Catalog {
        let session = SessionNames {
            current_database: Warehouse::DEFAULT_DATABASE.into(),
            temp_views: BTreeMap::new(),
        };
        Catalog { warehouse, functions: Functions::default(), session: Mutex::new(session) }
    }

    /// A catalog that starts with this one's names, over a [draft](Warehouse::draft) of its warehouse.
    pub fn draft(&self) -> Catalog {
        Catalog {
            warehouse: self.warehouse.draft(),
            functions: self.functions.copy(),
            session: Mutex::new(self.session().clone()),
        }
    }

    fn session(&self) -> MutexGuard<'_, SessionNames> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the databases and tables that outlive the session are.
    pub fn warehouse(&self) -> &Warehouse {
        &self.warehouse
    }

    /// The functions that this session's SQL can call.
    pub fn functions(&self) -> &Functions {
        &self.functions
    }

    /// The database of unqualified names, which `USE` changes.
    pub fn current_database(&self) -> String {
        self.session().current_database.clone()
    }

    /// `USE database`.
    pub fn set_current_database(&self, database: String) -> Result<()> {
        self.warehouse.require_database(&database)?;
        self.session().current_database = database;
        Ok(())
    }

    /// Reads `database` or `spark_catalog.database`. A bare `spark_catalog` means the default database.
    pub fn database_name(parts: &[Arc<str>]) -> Result<String> {
        match without_catalog(parts) {
            [] => Ok(Warehouse::DEFAULT_DATABASE.into()),
            [database] => Ok(database.to_lowercase()),
            _ => Err(too_many_parts(parts)),
        }
    }

    /// Reads `table`, `database.table` or `spark_catalog.database.table`.
    pub fn table_name(parts: &[Arc<str>], current_database: &str) -> Result<TableName> {
        let (database, table) = match if parts.len() > 2 { without_catalog(parts) } else { parts } {
            [table] => (current_database, table),
            [database, table] => (&**database, table),
            _ => return Err(too_many_parts(parts)),
        };
        Ok(TableName { database: database.to_lowercase(), table: table.to_lowercase() })
    }

    /// The temporary view with this name, and the name as it was declared. Only a name of one part can be one, and
    /// it hides any table.
    pub fn temp_view(&self, parts: &[Arc<str>]) -> Option<(String, TempView)> {
        let [name] = parts else { return None };
        self.session().temp_views.get(&name.to_lowercase()).cloned()
    }

    /// The session's temporary views, in lower case.
    pub fn temp_view_names(&self) -> Vec<String> {
        self.session().temp_views.keys().cloned().collect()
    }

    /// Names a view for this session. A name that is taken, in any case, is an error unless `replace` is set.
    pub fn create_temp_view(&self, name: &str, view: TempView, replace: bool) -> Result<()> {
        let temp_views = &mut self.session().temp_views;
        if !replace && temp_views.contains_key(&name.to_lowercase()) {
            bail!(
                "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
                "The temporary view `{name}` already exists. Use CREATE OR REPLACE to replace it."
            );
        }
        temp_views.insert(name.to_lowercase(), (name.into(), view));
        Ok(())
    }

    /// Drops the temporary view with this name, and says whether there was one.
    pub fn drop_temp_view(&self, parts: &[Arc<str>]) -> bool {
        matches!(parts, [name] if self.session().temp_views.remove(&name.to_lowercase()).is_some())
    }

    /// The error for a name that is neither a table nor a view.
    pub fn not_found(parts: &[Arc<str>]) -> Error {
        Error::new("TABLE_OR_VIEW_NOT_FOUND", format!("There is no table or view {}.", quote_parts(parts)))
    }
}

fn without_catalog(parts: &[Arc<str>]) -> &[Arc<str>] {
    match parts {
        [catalog, rest @ ..] if catalog.eq_ignore_ascii_case(TableName::CATALOG) => rest,
        _ => parts,
    }
}

fn too_many_parts(parts: &[Arc<str>]) -> Error {
    Error::new(
        "REQUIRES_SINGLE_PART_NAMESPACE",
        format!("{} has too many parts: databases do not nest.", quote_parts(parts)),
    )
}
