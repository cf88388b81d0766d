//! `df.write`, to tables.

use catalyst_catalog::Catalog;
use catalyst_expressions::Name;
use catalyst_logical::command::{CreateTable, InsertIntoStatement, SaveMode, TableChange};
use catalyst_logical::{CatalogTable, Command, TableType};
use catalyst_types::{Error, Result, ambient, bail};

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
        let if_not_exists = mode == SaveMode::Ignore;
        let create =
            CreateTable { name: name.parts(), query: Some(self.rows()), if_not_exists, ..definition };
        match (catalog.warehouse().table(&name)?, mode) {
            (Some(old), SaveMode::Append | SaveMode::Overwrite) if old.table_type == TableType::View => {
                bail!(
                    "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
                    "{name} is a view, so rows cannot be saved in it."
                )
            }
            (Some(old), SaveMode::Append) if has_layout(&old, &create) => {
                self.insert_into(create.name, false, true)
            }
            (Some(_), SaveMode::Append) => {
                bail!(
                    "TABLE_LAYOUT_MISMATCH",
                    "{name} has another format, location, partition columns or buckets than those given."
                )
            }
            (Some(old), SaveMode::Overwrite) => self.replace_table(&old, create),
            _ => self.run(Command::CreateTable(create)),
        }
    }

    /// The old table is dropped only once the new rows are stored, so they can be read from it, and a failure loses nothing.
    fn replace_table(&self, old: &CatalogTable, create: CreateTable) -> Result<()> {
        if create.storage.location.is_some() {
            let is_same = has_layout(old, &create)
                && old.partition_columns.is_empty()
                && create.partition_columns.is_empty();
            let columns = |fields: &[_]| catalyst_types::DataType::Struct(fields.into());
            if !is_same || !columns(&old.schema).same_type(&columns(&self.schema())) {
                return Err(Error::not_implemented(
                    "overwriting a table at a given path, with partitions or another definition",
                ));
            }
            return self.insert_into(create.name, true, true);
        }
        let (name, mut stand_in) = (create.name.clone(), old.name.clone());
        stand_in.table = format!("{:.100}_new_{:x}", stand_in.table, ambient::fresh_seed());
        self.run(Command::CreateTable(CreateTable { name: stand_in.parts(), ..create }))?;
        let swap = || {
            self.run(Command::DropTable { name: name.clone(), if_exists: true, is_view: false })?;
            self.run(Command::AlterTable {
                name: stand_in.parts(),
                is_view: false,
                change: TableChange::Rename(name),
            })
        };
        // Under a job of its own, so that cancelling cannot stop it halfway.
        crate::Job::default()
            .run(swap)
            .map_err(|error| error.context(format!("The new rows are left in {stand_in}")))
    }

    fn run(&self, command: Command) -> Result<()> {
        self.derive(command).map(drop)
    }
}

/// Whether all that `given` says about how rows are stored is true of `table`.
fn has_layout(table: &CatalogTable, given: &CreateTable) -> bool {
    let same = |a: &str, b: &str| a.eq_ignore_ascii_case(b);
    given.provider.as_deref().is_none_or(|given| {
        table.provider.iter().map(|own| &**own).chain(table.data_source()).any(|own| same(own, given))
    }) && given
        .storage
        .location
        .as_deref()
        .is_none_or(|given| std::path::Path::new(table.location()).ends_with(given))
        && (given.partition_columns.is_empty()
            || same(&given.partition_columns.join(","), &table.partition_columns.join(",")))
        && (given.buckets.is_none() || given.buckets == table.buckets)
}
