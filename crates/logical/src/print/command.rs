//! Commands as `EXPLAIN` shows them.

use catalyst_tree::join;
use catalyst_types::SqlConf;
use catalyst_types::settings::shown_value;
use catalyst_types::text::quote_parts;

use super::{bracketed, shown_location};
use crate::Command::{self, *};
use crate::Storage;
use crate::command::{self, DataWritingCommand, SaveMode, TableChange};

impl Command {
    /// The name of Spark's class for this command.
    pub fn name(&self) -> &'static str {
        match self {
            InsertIntoDir(_) => "InsertIntoDir",
            InsertIntoStatement(_) => "InsertIntoStatement",
            InsertIntoHiveDir(_) => "InsertIntoHiveDirCommand",
            InsertIntoDataSourceDir(_) => "InsertIntoDataSourceDirCommand",
            InsertIntoTable(insert) if insert.table.data_source().is_none() => "InsertIntoHiveTable",
            InsertIntoTable(_) => "InsertIntoHadoopFsRelationCommand",
            CreateTable(create) if create.like.is_some() => "CreateTableLikeCommand",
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
            LoadData(_) => "LoadDataCommand",
            AlterDatabase { change: command::DatabaseChange::Location(_), .. } => {
                "AlterDatabaseSetLocationCommand"
            }
            AlterDatabase { .. } => "AlterDatabasePropertiesCommand",
            AlterTable { change, .. } => name_of_change(change),
            AlterViewAs { .. } => "AlterViewAsCommand",
            AnalyzeTable { .. } => "AnalyzeTableCommand",
            AnalyzeTables { .. } => "AnalyzeTablesCommand",
            Show(show) => shown(show).0,
            Describe(describe) => described(describe).0,
            CacheTable { .. } => "CacheTable",
            Uncache { .. } => "UncacheTable",
            Variables(command::VariableCommand::Declare { .. }) => "CreateVariable",
            Variables(command::VariableCommand::Drop { .. }) => "DropVariable",
            Variables(_) => "SetVariable",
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
                let plain = format!("{}, {}, ", insert.storage, insert.provider);
                match (insert.mode, &insert.partition_columns[..]) {
                    (SaveMode::Overwrite, []) => plain + "true",
                    (mode, columns) => format!("{plain}{mode:?}, {}", bracketed(columns, conf)),
                }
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
                let name = insert.table.name.quoted();
                let location = shown_location(insert.table.location());
                format!("{name}, {location}, {mode}, {}", bracketed(insert.output_column_names(), conf))
            }
            CreateTable(create) => format!("{}, {}", quote_parts(&create.name), create.if_not_exists),
            CreateView(create) => {
                let (name, kind) = (quote_parts(&create.name), create.view_type);
                format!("{name}, {}, {}, {kind:?}", create.if_not_exists, create.replace)
            }
            CreateTempViewUsing(create) => {
                format!("`{}`, {}, {}", create.name, create.replace, create.provider)
            }
            DropTable { name, if_exists, is_view } => {
                format!("{}, {if_exists}, {is_view}", quote_parts(name))
            }
            CreateDatabase { name, if_not_exists, .. } => format!("{}, {if_not_exists}", quote_parts(name)),
            DropDatabase { name, if_exists, cascade } => {
                format!("{}, {if_exists}, {cascade}", quote_parts(name))
            }
            LoadData(command::LoadData { table: name, .. })
            | TruncateTable { name, .. }
            | AlterDatabase { name, .. }
            | AlterTable { name, .. }
            | AlterViewAs { name, .. }
            | AnalyzeTable { name, .. }
            | CacheTable { name, .. }
            | Use { database: name } => quote_parts(name),
            AnalyzeTables { database: name, .. } | Uncache { name, .. } => {
                join(name.as_deref().map(quote_parts), "")
            }
            Variables(_) => String::new(),
            Show(show) => shown(show).1,
            Describe(describe) => described(describe).1,
            Set { key: Some(key), value: Some(value) } => {
                format!("({key},Some({}))", shown_value(key, value))
            }
            Set { key, .. } => join(key.iter().map(|key| format!("({key},None)")), ""),
            Reset { key } => join(key, ""),
            Explain { mode, .. } => format!("{mode:?}Mode"),
        }
    }
}

fn name_of_change(change: &TableChange) -> &'static str {
    match change {
        TableChange::Rename(_) => "AlterTableRenameCommand",
        TableChange::Properties(command::PropertyChange::Unset(_)) => "AlterTableUnsetPropertiesCommand",
        TableChange::Properties(_) => "AlterTableSetPropertiesCommand",
        TableChange::SchemaMode(_) => "AlterViewSchemaBindingCommand",
        TableChange::AddColumns(_) => "AlterTableAddColumnsCommand",
        TableChange::AlterColumn(..) => "AlterTableChangeColumnCommand",
        TableChange::Serde { .. } => "AlterTableSerDePropertiesCommand",
        TableChange::Location { .. } => "AlterTableSetLocationCommand",
        TableChange::AddPartitions { .. } => "AlterTableAddPartitionCommand",
        TableChange::DropPartitions { .. } => "AlterTableDropPartitionCommand",
        TableChange::RenamePartition { .. } => "AlterTableRenamePartitionCommand",
        TableChange::Repair { .. } => "RepairTableCommand",
        TableChange::ClusterBy(_) | TableChange::Unsupported { .. } => "AlterTable",
    }
}

/// The name and the arguments.
fn shown(show: &command::Show) -> (&'static str, String) {
    use command::Show::*;
    let within = |database: &Option<Vec<_>>, pattern: Option<&String>| {
        join(database.as_deref().map(quote_parts).iter().chain(pattern), ", ")
    };
    match show {
        Catalogs { pattern } => ("ShowCatalogsCommand", join(pattern, "")),
        CurrentDatabase => ("ShowCurrentNamespaceCommand", String::new()),
        Databases { pattern, .. } => ("ShowNamespacesCommand", join(pattern, "")),
        Tables { database, pattern, .. } => ("ShowTablesCommand", within(database, pattern.as_ref())),
        TablesExtended { database, pattern, .. } => ("ShowTablesCommand", within(database, Some(pattern))),
        Views { database, pattern } => ("ShowViewsCommand", within(database, pattern.as_ref())),
        Columns { table, .. } => ("ShowColumnsCommand", quote_parts(table)),
        Properties { table, .. } => ("ShowTablePropertiesCommand", quote_parts(table)),
        Partitions { table, .. } => ("ShowPartitionsCommand", quote_parts(table)),
        CreateTable { table, .. } => ("ShowCreateTableCommand", quote_parts(table)),
        Functions(show) => ("ShowFunctionsCommand", join(&show.pattern, "")),
    }
}

/// The name and the arguments.
fn described(describe: &command::Describe) -> (&'static str, String) {
    use command::Describe::*;
    match describe {
        Database { name, .. } => ("DescribeNamespace", quote_parts(name)),
        Table { name, .. } => ("DescribeTableCommand", quote_parts(name)),
        Json { name, .. } => ("DescribeRelationJsonCommand", quote_parts(name)),
        Column { table, column, .. } => {
            ("DescribeColumnCommand", format!("{}, {}", quote_parts(table), quote_parts(column)))
        }
        Query(_) => ("DescribeQueryCommand", String::new()),
        Function { name, extended } => {
            ("DescribeFunctionCommand", format!("{}, {extended}", quote_parts(name)))
        }
    }
}
