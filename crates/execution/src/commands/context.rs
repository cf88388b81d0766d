//! What a command can use, and the look-ups that many commands share.

use std::ops::ControlFlow;

use catalyst_catalog::{Catalog, Warehouse};
use catalyst_expressions::Name;
use catalyst_logical::{CatalogTable, Plan, TableName, TableType};
use catalyst_storage::{FileSystems, Location};
use catalyst_types::{Result, Row, SqlConf, TimeZone, bail};

use super::Workspace;
use crate::{PlanQuery, run_query};

/// What a command can use.
pub struct CommandContext<'a> {
    /// The catalog, and the directory that relative paths start from.
    pub workspace: &'a Workspace,
    /// The session's settings.
    pub conf: &'a SqlConf,
    /// The statement before it was optimized, which still names every input that the user did.
    pub analyzed: &'a Plan,
    /// Parses and analyzes a query that a command writes itself.
    pub analyze_query: &'a dyn Fn(&str) -> Result<Plan>,
    /// Optimizes and plans a query that a command holds.
    pub plan_query: PlanQuery<'a>,
}

impl CommandContext<'_> {
    pub(super) fn catalog(&self) -> &Catalog {
        &self.workspace.catalog
    }

    pub(super) fn warehouse(&self) -> &Warehouse {
        self.catalog().warehouse()
    }

    /// Whether it only declares things, and may write no file.
    pub(super) fn is_draft(&self) -> bool {
        self.warehouse().as_draft().is_some()
    }

    pub(super) fn zone(&self) -> TimeZone {
        self.conf.dialect().zone
    }

    pub(super) fn file_systems(&self) -> FileSystems {
        self.workspace.file_systems(self.conf)
    }

    /// Reads a path that the statement gives.
    pub(super) fn locate(&self, path: &str) -> Result<Location> {
        Ok(self.file_systems().locate(path)?)
    }

    /// Reads a location that the catalog or a plan holds.
    pub(super) fn stored(&self, location: &str) -> Result<Location> {
        Ok(self.file_systems().stored(location)?)
    }

    pub(super) fn table_name(&self, parts: &[Name]) -> Result<TableName> {
        Catalog::table_name(parts, &self.catalog().current_database())
    }

    pub(super) fn database_or_current(&self, parts: Option<&[Name]>) -> Result<String> {
        parts.map_or_else(|| Ok(self.catalog().current_database()), Catalog::database_name)
    }

    /// The table with this name, which must be no view.
    pub(super) fn require_table(&self, parts: &[Name]) -> Result<CatalogTable> {
        let found = self.catalog().require(parts)?;
        if found.table_type == TableType::View {
            bail!(
                "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
                "{} is a view, and this is for tables.",
                found.name.quoted()
            );
        }
        Ok(found)
    }

    /// Runs an analyzed query that has few rows.
    pub(super) fn collect(&self, query: &Plan) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        run_query(&(self.plan_query)(query)?, self.conf, self.plan_query, &mut |batch| {
            rows.extend(batch.to_rows());
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(rows)
    }

    pub(super) fn run_sql(&self, query: &str) -> Result<Vec<Row>> {
        self.collect(&(self.analyze_query)(query)?)
    }

    /// Who runs the command.
    pub(super) fn user(&self) -> Result<String> {
        let rows = self.run_sql("SELECT current_user()")?;
        Ok(rows[0][0].as_str().unwrap_or_default().into())
    }
}
