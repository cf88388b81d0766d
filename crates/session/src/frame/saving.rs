//! `df.write`, to tables.

use catalyst_analyzer::same_name;
use catalyst_catalog::Catalog;
use catalyst_expressions::Name;
use catalyst_logical::command::{CreateTable, InsertIntoStatement, SaveMode};
use catalyst_logical::{CatalogTable, Command, TableType};
use catalyst_types::{Result, bail};

use crate::DataFrame;

impl DataFrame {
    /// Adds these rows to a table, or replaces its own. Columns are matched by position, unless it is `by_name`.
    pub fn insert_into(&self, table: Vec<Name>, overwrite: bool, by_name: bool) -> Result<()> {
        self.run(Command::InsertIntoStatement(InsertIntoStatement {
            table,
            partition: Default::default(),
            if_partition_not_exists: false,
            columns: Vec::new(),
            by_name,
            query: self.rows(),
            overwrite,
        }))
    }

    /// Makes the table that `definition` describes, with these rows. `mode` says what happens if it exists.
    pub fn save_as_table(&self, definition: CreateTable, mode: SaveMode) -> Result<()> {
        let catalog = self.query_execution().session.catalog();
        let name = Catalog::table_name(&definition.name, &catalog.current_database())?;
        let create = CreateTable {
            name: name.parts(),
            query: Some(self.rows()),
            if_not_exists: mode == SaveMode::Ignore,
            replace: mode == SaveMode::Overwrite,
            ..definition
        };
        match (catalog.warehouse().table(&name)?, mode) {
            (Some(old), SaveMode::Append | SaveMode::Overwrite) if old.table_type == TableType::View => {
                bail!(
                    "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
                    "{name} is a view, so rows cannot be saved in it."
                )
            }
            (Some(old), SaveMode::Append) if self.has_layout(&old, &create)? => {
                self.insert_into(create.name, false, true)
            }
            (Some(_), SaveMode::Append) => {
                bail!(
                    "TABLE_LAYOUT_MISMATCH",
                    "{name} has another format, location, partition columns or buckets than those given."
                )
            }
            _ => self.run(Command::CreateTable(create)),
        }
    }

    /// Whether all that `given` says about how rows are stored is true of `table`.
    fn has_layout(&self, table: &CatalogTable, given: &CreateTable) -> Result<bool> {
        let execution = self.query_execution();
        let locate = |path| execution.session.workspace.locate(path, execution.conf());
        let location = given.storage.location.as_deref().map(locate).transpose()?;
        let mut providers = table.provider.as_deref().into_iter().chain(table.data_source());
        let partitioning = given.partition_columns.join(",");
        Ok(given.provider.as_deref().is_none_or(|given| providers.any(|own| same_name(own, given)))
            && location.is_none_or(|location| location == table.location())
            && (partitioning.is_empty() || same_name(&partitioning, &table.partition_columns.join(",")))
            && (given.buckets.is_none() || given.buckets == table.buckets))
    }

    fn run(&self, command: Command) -> Result<()> {
        self.derive(command).map(drop)
    }
}
