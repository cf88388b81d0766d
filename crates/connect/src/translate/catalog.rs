//! The calls of `spark.catalog` that SQL has a command for.

use catalyst_session::DataFrame;
use catalyst_session::expressions::lit;
use catalyst_session::logical::command::{Columns, CreateTable, Measure, Show, TableChange};
use catalyst_session::logical::{Command, Database, PartitionSpec, Storage, TableName};
use catalyst_session::types::{Result, bail};

use super::Translator;
use super::sources::options_and_path;
use crate::data_types::{fields, from_proto};
use crate::proto;
use crate::proto::catalog::CatType;

impl Translator<'_> {
    pub(super) fn run(&self, command: Command) -> Result<DataFrame> {
        self.session.data_frame(command.into())
    }

    pub(super) fn catalog_call(&self, call: &CatType) -> Result<DataFrame> {
        let (catalog, partition) = (self.session.catalog(), PartitionSpec::default());
        let uncache = |name| Command::Uncache { name, if_exists: false };
        self.run(match call {
            CatType::SetCurrentDatabase(to) => Command::Use { database: self.name(&to.db_name)? },
            CatType::SetCurrentCatalog(to) if to.catalog_name == TableName::CATALOG => {
                return self.cell("value", lit(true));
            }
            CatType::SetCurrentCatalog(to) => {
                bail!("CATALOG_NOT_FOUND", "There is no catalog `{}`.", to.catalog_name)
            }
            CatType::CreateDatabase(new) => {
                let database = Database {
                    properties: new.properties.clone().into_iter().collect(),
                    ..Database::default()
                };
                Command::CreateDatabase {
                    name: self.name(&new.db_name)?,
                    database,
                    if_not_exists: new.if_not_exists,
                }
            }
            CatType::DropDatabase(old) => Command::DropDatabase {
                name: self.name(&old.db_name)?,
                if_exists: old.if_exists,
                cascade: old.cascade,
            },
            CatType::CreateTable(new) => return self.create_table(new),
            CatType::DropTable(old) => Command::DropTable {
                name: self.name(&old.table_name)?,
                if_exists: old.if_exists,
                is_view: false,
            },
            CatType::DropView(old) => Command::DropTable {
                name: self.name(&old.view_name)?,
                if_exists: old.if_exists,
                is_view: true,
            },
            CatType::DropTempView(old) => {
                return self.cell("value", lit(catalog.drop_temp_view(&[old.view_name.as_str().into()])));
            }
            CatType::DropGlobalTempView(old) => {
                return self.cell(
                    "value",
                    lit(catalog
                        .drop_temp_view(&[TableName::GLOBAL_TEMP.into(), old.view_name.as_str().into()])),
                );
            }
            CatType::TruncateTable(of) => {
                Command::TruncateTable { name: self.name(&of.table_name)?, partition }
            }
            CatType::AnalyzeTable(of) => {
                let measure = if of.no_scan { Measure::Size } else { Measure::Rows };
                Command::AnalyzeTable { name: self.name(&of.table_name)?, partition, measure }
            }
            CatType::RecoverPartitions(of) => {
                let change = TableChange::Repair { add: true, drop: false };
                Command::AlterTable { name: self.name(&of.table_name)?, is_view: false, change }
            }
            CatType::CacheTable(of) => {
                Command::CacheTable { name: self.name(&of.table_name)?, is_lazy: true, query: None }
            }
            CatType::UncacheTable(of) => uncache(Some(self.name(&of.table_name)?)),
            CatType::RefreshTable(of) => uncache(Some(self.name(&of.table_name)?)),
            CatType::RefreshByPath(_) => uncache(None),
            CatType::ClearCache(_) => {
                self.kept.unpersist_all();
                uncache(None)
            }
            CatType::ListPartitions(of) => {
                Command::Show(Show::Partitions { table: self.name(&of.table_name)?, partition })
            }
            CatType::GetTableProperties(of) => {
                Command::Show(Show::Properties { table: self.name(&of.table_name)?, key: None })
            }
            CatType::GetCreateTableString(of) => {
                Command::Show(Show::CreateTable { table: self.name(&of.table_name)?, as_serde: of.as_serde })
            }
            question => return self.listing(question),
        })
    }

    fn create_table(&self, new: &proto::CreateTable) -> Result<DataFrame> {
        let name = self.name(&new.table_name)?;
        let (properties, path) = options_and_path(&new.options);
        let schema =
            new.schema.as_ref().map(|schema| fields(from_proto(schema)?)).transpose()?.unwrap_or_default();
        let command = Command::CreateTable(CreateTable {
            name: name.clone(),
            columns: Columns { schema, ..Columns::default() },
            provider: new.source.clone(),
            storage: Storage { location: new.path.clone().or(path), properties, ..Storage::default() },
            comment: new.description.clone(),
            ..CreateTable::default()
        });
        self.kept.once(self.plan_id, &new.table_name, || self.run(command).map(drop))?;
        self.table(name)
    }
}
