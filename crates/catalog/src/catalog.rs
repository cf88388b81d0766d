//! What names mean in one session.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use catalyst_expressions::Name;
use catalyst_logical::{CatalogTable, TableName};
use catalyst_types::settings::without_secrets;
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Result, bail};

use crate::{Functions, TempView, Variables, Warehouse};

/// A warehouse, a current database and some temporary views. Names are matched in any letter case.
pub struct Catalog {
    warehouse: Warehouse,
    functions: Functions,
    variables: Variables,
    session: Mutex<SessionNames>,
}

#[derive(Clone)]
struct SessionNames {
    current_database: String,
    /// By [`temp_view_key`], with the name as it was declared.
    temp_views: BTreeMap<TableName, (Vec<Name>, TempView)>,
}

impl Catalog {
    /// Starts in the default database, with no temporary views.
    pub fn new(warehouse: Warehouse) -> Catalog {
        let session = SessionNames {
            current_database: Warehouse::DEFAULT_DATABASE.into(),
            temp_views: BTreeMap::new(),
        };
        Catalog {
            warehouse,
            functions: Functions::default(),
            variables: Variables::default(),
            session: Mutex::new(session),
        }
    }

    /// A catalog that starts with this one's names, over a [draft](Warehouse::draft) of its warehouse.
    pub fn draft(&self) -> Catalog {
        Catalog {
            warehouse: self.warehouse.draft(),
            functions: self.functions.copy(),
            variables: self.variables.copy(),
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

    /// The variables that this session has declared.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// The database of unqualified names, which `USE` changes.
    pub fn current_database(&self) -> String {
        self.session().current_database.clone()
    }

    /// `USE database`.
    pub fn set_current_database(&self, database: String) -> Result<()> {
        if database == TableName::GLOBAL_TEMP {
            bail!(
                "RESERVED_DATABASE_NAME",
                "`{database}` only qualifies the names of global temporary views."
            );
        }
        self.warehouse.require_database(&database)?;
        self.session().current_database = database;
        Ok(())
    }

    /// Reads `database` or `spark_catalog.database`. A bare `spark_catalog` means the default database.
    pub fn database_name(parts: &[Name]) -> Result<String> {
        match without_catalog(parts) {
            [] => Ok(Warehouse::DEFAULT_DATABASE.into()),
            [database] => Ok(database.to_lowercase()),
            _ => Err(too_many_parts(parts)),
        }
    }

    /// Reads `table`, `database.table` or `spark_catalog.database.table`.
    pub fn table_name(parts: &[Name], current_database: &str) -> Result<TableName> {
        let (database, table) = match if parts.len() > 2 { without_catalog(parts) } else { parts } {
            [table] => (current_database, table),
            [database, table] => (&**database, table),
            _ => return Err(too_many_parts(parts)),
        };
        Ok(TableName { database: database.to_lowercase(), table: table.to_lowercase() })
    }

    /// The temporary view with this name, and the name as it was declared. It hides any table.
    pub fn temp_view(&self, parts: &[Name]) -> Option<(Vec<Name>, TempView)> {
        self.session().temp_views.get(&temp_view_key(parts)?).cloned()
    }

    /// The session's temporary views, in order of name, with the global ones first.
    pub fn temp_views(&self) -> Vec<CatalogTable> {
        let mut views: Vec<_> =
            self.session().temp_views.values().map(|(name, view)| view.described(name)).collect();
        views.sort_by_key(|view| view.name.database.is_empty());
        views
    }

    /// Names a view for this session, as `v` or `global_temp.v`. A name that is taken, in any case, is an error unless
    /// `replace` is set.
    pub fn create_temp_view(&self, name: Vec<Name>, view: TempView, replace: bool) -> Result<()> {
        let key = temp_view_key(&name).ok_or_else(|| too_many_parts(&name))?;
        let temp_views = &mut self.session().temp_views;
        if !replace && temp_views.contains_key(&key) {
            bail!(
                "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
                "The temporary view {} already exists. Use CREATE OR REPLACE to replace it.",
                quote_parts(&name)
            );
        }
        temp_views.insert(key, (name, view));
        Ok(())
    }

    /// Drops the temporary view with this name, and says whether there was one.
    pub fn drop_temp_view(&self, parts: &[Name]) -> bool {
        temp_view_key(parts).is_some_and(|key| self.session().temp_views.remove(&key).is_some())
    }

    /// The temporary view, stored view or table with this name.
    pub fn find(&self, parts: &[Name]) -> Result<Option<CatalogTable>> {
        match self.temp_view(parts) {
            Some((name, view)) => Ok(Some(view.described(&name))),
            None => self.warehouse.table(&Catalog::table_name(parts, &self.current_database())?),
        }
    }

    /// Like [`find`](Self::find), where there must be one.
    pub fn require(&self, parts: &[Name]) -> Result<CatalogTable> {
        self.find(parts)?.ok_or_else(|| Catalog::not_found(parts))
    }

    /// The error for a name that is neither a table nor a view.
    pub fn not_found(parts: &[Name]) -> Error {
        let name = without_secrets(&quote_parts(parts));
        Error::new("TABLE_OR_VIEW_NOT_FOUND", format!("There is no table or view {name}."))
    }
}

/// The `x` of `x`, `session.x` or `system.session.x`, in lower case. Those name what belongs to a session.
pub(crate) fn session_name(parts: &[Name]) -> Option<String> {
    let (name, qualifier) = parts.split_last()?;
    ["", "session", "system.session"]
        .contains(&qualifier.join(".").to_lowercase().as_str())
        .then(|| name.to_lowercase())
}

fn temp_view_key(parts: &[Name]) -> Option<TableName> {
    Some(match parts {
        [database, view] if database.eq_ignore_ascii_case(TableName::GLOBAL_TEMP) => {
            TableName { database: TableName::GLOBAL_TEMP.into(), table: view.to_lowercase() }
        }
        _ => TableName { database: String::new(), table: session_name(parts)? },
    })
}

fn without_catalog(parts: &[Name]) -> &[Name] {
    match parts {
        [catalog, rest @ ..] if catalog.eq_ignore_ascii_case(TableName::CATALOG) => rest,
        _ => parts,
    }
}

fn too_many_parts(parts: &[Name]) -> Error {
    Error::new(
        "REQUIRES_SINGLE_PART_NAMESPACE",
        format!("{} has too many parts: databases do not nest.", quote_parts(parts)),
    )
}
