//! The views that last as long as a session.

use std::sync::Arc;

use catalyst_expressions::Name;
use catalyst_logical::{CatalogTable, FileSource, Plan, Properties, Storage, TableName, TableType};

/// What the name of a temporary view stands for.
#[derive(Clone)]
pub enum TempView {
    /// `CREATE TEMP VIEW ... AS query`, described as a stored view would be.
    Query(Arc<CatalogTable>),
    /// `CREATE TEMP VIEW ... USING format`, with the comments on its columns.
    Files(Box<FileSource>, Properties),
    /// An analyzed plan, such as that of a `DataFrame`, with the comments on its columns.
    Plan(Plan, Properties),
}

impl TempView {
    /// The view in the form that `SHOW` and `DESCRIBE` read. `name` is the one that it was declared with.
    pub fn described(&self, name: &[Name]) -> CatalogTable {
        let database = if name.len() == 1 { "" } else { TableName::GLOBAL_TEMP };
        let name = TableName { database: database.into(), table: name[name.len() - 1].to_lowercase() };
        let (schema, column_comments) = match self {
            TempView::Query(view) => return CatalogTable { name, ..CatalogTable::clone(view) },
            TempView::Files(source, comments) => (source.schema.clone(), comments.clone()),
            TempView::Plan(plan, comments) => (plan.declared_schema(), comments.clone()),
        };
        CatalogTable {
            column_comments,
            ..CatalogTable::new(name, TableType::View, Storage::default(), schema)
        }
    }
}
