//! What an `INSERT` writes to, and which of its columns the statement fills.

use catalyst_catalog::{Catalog, TempView};
use catalyst_expressions::Name;
use catalyst_logical::command::InsertIntoStatement;
use catalyst_logical::{CatalogTable, FileSource};
use catalyst_types::text::quote_parts;
use catalyst_types::{Field, Result, bail};

use crate::Analyzer;
use crate::references::same_name;

pub(super) enum Target {
    Table(Box<CatalogTable>),
    /// A temporary view over files.
    Files(Box<FileSource>),
}

impl Target {
    pub fn of(insert: &InsertIntoStatement, analyzer: &Analyzer) -> Result<Target> {
        match analyzer.catalog.temp_view(&insert.table) {
            Some((_, TempView::Files(source, _))) => return Ok(Target::Files(source)),
            Some(_) => {}
            None => {
                let table =
                    analyzer.find_table(&insert.table)?.ok_or_else(|| Catalog::not_found(&insert.table))?;
                if table.view.is_none() {
                    return Ok(Target::Table(table.into()));
                }
            }
        }
        bail!(
            "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
            "{} is a view, and only a table can be inserted into.",
            quote_parts(&insert.table)
        )
    }

    pub fn schema(&self) -> &[Field] {
        match self {
            Target::Table(table) => &table.schema,
            Target::Files(source) => &source.schema,
        }
    }

    /// The SQL of a column's default.
    pub fn default_of(&self, field: &Field) -> Option<&String> {
        if let Target::Table(table) = self { table.column_defaults.get(&*field.name) } else { None }
    }

    /// The names that a query's columns go to by position: those listed, or else all that are given no static value.
    pub fn filled_in_order(&self, insert: &InsertIntoStatement) -> Vec<Name> {
        if !insert.columns.is_empty() {
            return insert.columns.clone();
        }
        let is_static = |name: &Name| insert.partition.values.iter().any(|(given, _)| same_name(given, name));
        self.schema().iter().map(|field| field.name.clone()).filter(|name| !is_static(name)).collect()
    }
}
