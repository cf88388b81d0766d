//! Commands as `EXPLAIN` shows them.

use catalyst_tree::join;
use catalyst_types::SqlConf;
use catalyst_types::text::quote_parts;

use super::bracketed;
use crate::Command::{self, *};
use crate::Storage;
use crate::command::DataWritingCommand;

impl Command {
    /// The name of Spark's class for this command.
    pub fn name(&self) -> &'static str {
        match self {
            InsertIntoDir(_) => "InsertIntoDir",
            InsertIntoStatement(_) => "InsertIntoStatement",
            InsertIntoHiveDir(_) => "InsertIntoHiveDirCommand",
            InsertIntoDataSourceDir(_) => "InsertIntoDataSourceDirCommand",
            InsertIntoTable(insert) if insert.table.is_hive() && !insert.table.storage.is_parquet() => {
                "InsertIntoHiveTable"
            }
            InsertIntoTable(_) => "InsertIntoHadoopFsRelationCommand",
            CreateTable(create) => {
                match (create.provider.as_deref().is_some_and(Storage::is_hive_provider), &create.query) {
                    (true, None) => "CreateTableCommand",
                    (true, Some(_)) => "CreateHiveTableAsSelectCommand",
                    (false, None) => "CreateDataSourceTableCommand",
                    (false, Some(_)) => "CreateDataSourceTableAsSelectCommand",
                }
            }
            CreateView(_) => "CreateViewCommand",
            CreateTempViewUsing(_) => "CreateTempViewUsing",
            DropTable { .. } => "DropTableCommand",
            CreateDatabase { .. } => "CreateDatabaseCommand",
            DropDatabase { .. } => "DropDatabaseCommand",
            TruncateTable { .. } => "TruncateTableCommand",
            ShowDatabases { .. } => "ShowNamespacesCommand",
            ShowTables { .. } => "ShowTablesCommand",
            DescribeTable { .. } => "DescribeTableCommand",
            ShowFunctions(_) => "ShowFunctionsCommand",
            DescribeFunction { .. } => "DescribeFunctionCommand",
            Use { .. } => "SetNamespaceCommand",
            Set { .. } => "SetCommand",
            Reset { .. } => "ResetCommand",
            Explain { .. } => "ExplainCommand",
        }
    }

    /// What follows the name.
    pub fn arguments(&self, conf: &SqlConf) -> String {
        match self {
            InsertIntoDir(insert) => {
                format!("{}, {}, {}, {}", insert.is_local, insert.storage, insert.provider, insert.overwrite)
            }
            InsertIntoHiveDir(insert) => {
                format!(
                    "{}, {}, {}, {}",
                    insert.is_local,
                    insert.storage,
                    insert.overwrite,
                    bracketed(&insert.output_column_names, conf)
                )
            }
            InsertIntoDataSourceDir(insert) => {
                format!("{}, {}, {}", insert.storage, insert.provider, insert.overwrite)
            }
            InsertIntoStatement(insert) => {
                format!(
                    "{}, {}, {}",
                    bracketed(&insert.table, conf),
                    bracketed(&insert.columns, conf),
                    insert.overwrite
                )
            }
            InsertIntoTable(insert) => {
                let mode = if insert.overwrite { "Overwrite" } else { "Append" };
                format!(
                    "{}, {mode}, {}",
                    insert.table.name.quoted(),
                    bracketed(insert.output_column_names(), conf)
                )
            }
            CreateTable(create) => format!("{}, {}", quote_parts(&create.name), create.if_not_exists),
            CreateView(create) => {
                let kind = if create.temporary { "LocalTempView" } else { "PersistedView" };
                format!("{}, {}, {}, {kind}", quote_parts(&create.name), create.if_not_exists, create.replace)
            }
            CreateTempViewUsing(create) => {
                format!("`{}`, {}, {}", create.name, create.replace, create.provider)
            }
            DropTable { name, if_exists, is_view } => {
                format!("{}, {if_exists}, {is_view}", quote_parts(name))
            }
            CreateDatabase { name, if_not_exists } => format!("{}, {if_not_exists}", quote_parts(name)),
            TruncateTable { name } => quote_parts(name),
            DropDatabase { name, if_exists, cascade } => {
                format!("{}, {if_exists}, {cascade}", quote_parts(name))
            }
            ShowDatabases { pattern } => join(pattern, ""),
            ShowTables { database, pattern } => {
                join(database.as_deref().map(quote_parts).iter().chain(pattern), ", ")
            }
            ShowFunctions(show) => join(&show.pattern, ""),
            DescribeFunction { name, extended } => format!("{}, {extended}", quote_parts(name)),
            DescribeTable { name } | Use { database: name } => quote_parts(name),
            Set { key: Some(key), value: Some(value) } => format!("({key},Some({value}))"),
            Set { key, .. } => join(key.iter().map(|key| format!("({key},None)")), ""),
            Reset { key } => join(key, ""),
            Explain { mode, .. } => format!("{mode:?}Mode"),
        }
    }
}
