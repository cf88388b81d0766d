//! What a client asks to have done at once: SQL statements, writes, views and checkpoints.

use std::ops::ControlFlow;

use catalyst_catalog::TempView;
use catalyst_session::expressions::{ExprKind, Name};
use catalyst_session::logical::command::{CreateTable, InsertIntoDataSourceDirCommand, SaveMode};
use catalyst_session::logical::{Buckets, Command, Storage, TableName};
use catalyst_session::types::settings::DEFAULT_DATA_SOURCE;
use catalyst_session::types::{DataType, Error, Result, bail};

use super::sources::options_and_path;
use super::{Translator, names};
use crate::arrow;
use crate::proto::command::CommandType;
use crate::proto::execute_plan_response::{ResponseType, SqlCommandResult};
use crate::proto::relation::RelType;
use crate::proto::write_operation::save_table::TableSaveMethod;
use crate::proto::write_operation::{self, SaveType};
use crate::proto::write_operation_v2::Mode;
use crate::proto::{self, CachedRemoteRelation, CheckpointCommandResult, LocalRelation, Relation, required};

impl Translator<'_> {
    /// Runs a command, and gives its answer if it has one.
    pub fn command(&self, command: &CommandType) -> Result<Option<ResponseType>> {
        let unbuilt = match command {
            CommandType::SqlCommand(sql) => {
                let relation = Some(self.statement(required(&sql.input)?)?);
                return Ok(Some(ResponseType::SqlCommandResult(SqlCommandResult { relation })));
            }
            CommandType::WriteOperation(write) => return self.write(write).map(|()| None),
            CommandType::WriteOperationV2(write) => return self.write_to(write).map(|()| None),
            CommandType::CreateDataframeView(view) => return self.create_view(view).map(|()| None),
            CommandType::CheckpointCommand(checkpoint) => {
                let relation_id =
                    self.kept.add_checkpoint(&self.data_frame(required(&checkpoint.relation)?)?)?;
                let relation = Some(CachedRemoteRelation { relation_id });
                return Ok(Some(ResponseType::CheckpointCommandResult(CheckpointCommandResult { relation })));
            }
            CommandType::RemoveCachedRemoteRelationCommand(remove) => {
                self.kept.remove_checkpoint(&required(&remove.relation)?.relation_id);
                return Ok(None);
            }
            CommandType::RegisterFunction(_)
            | CommandType::RegisterTableFunction(_)
            | CommandType::RegisterDataSource(_) => "user-defined functions",
            CommandType::WriteStreamOperationStart(_)
            | CommandType::StreamingQueryCommand(_)
            | CommandType::StreamingQueryManagerCommand(_)
            | CommandType::StreamingQueryListenerBusCommand(_)
            | CommandType::PipelineCommand(_) => "streaming",
            CommandType::MlCommand(_) => "machine learning",
            CommandType::MergeIntoTableCommand(_) => "MERGE",
            _ => "this kind of command",
        };
        Err(Error::not_implemented(unbuilt))
    }

    /// What the client is to send when it wants a statement's rows. A command must not run again, so it is its answer.
    fn statement(&self, statement: &Relation) -> Result<Relation> {
        let rows = self.data_frame(statement)?;
        if rows.query_execution().analyzed().as_command().is_none() {
            return Ok(statement.clone());
        }
        let schema = rows.schema();
        let data = arrow::encode(&arrow::batch_of(&rows.collect()?, &schema), &schema)?;
        let schema = DataType::Struct(schema).to_json().to_string();
        Ok(RelType::LocalRelation(LocalRelation { data: Some(data), schema: Some(schema) }).into())
    }

    fn create_view(&self, view: &proto::CreateDataFrameViewCommand) -> Result<()> {
        let mut name = self.name(&view.name)?;
        if name.len() > 1 {
            bail!(
                "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS",
                "A temporary view is in no database, so {} is no name for one.",
                view.name
            );
        }
        name.splice(..0, view.is_global.then(|| Name::from(TableName::GLOBAL_TEMP)));
        let rows = TempView::Plan(self.data_frame(required(&view.input)?)?.rows(), Default::default());
        self.session.catalog().create_temp_view(name, rows, view.replace)
    }

    fn write(&self, write: &proto::WriteOperation) -> Result<()> {
        let rows = self.data_frame(required(&write.input)?)?;
        let (properties, mut location) = options_and_path(&write.options);
        let mode = match write.mode() {
            write_operation::SaveMode::Append => SaveMode::Append,
            write_operation::SaveMode::Overwrite => SaveMode::Overwrite,
            write_operation::SaveMode::Ignore => SaveMode::Ignore,
            _ => SaveMode::ErrorIfExists,
        };
        if let Some(SaveType::Path(path)) = &write.save_type {
            location = Some(path.clone());
        }
        let storage = Storage { location, properties, ..Storage::default() };
        let has_buckets = write.bucket_by.is_some() || !write.sort_column_names.is_empty();
        match &write.save_type {
            _ if write.with_schema_evolution => Err(Error::not_implemented("schema evolution")),
            Some(SaveType::Table(table)) if table.save_method() == TableSaveMethod::InsertInto => {
                if has_buckets || !write.partitioning_columns.is_empty() || storage != Storage::default() {
                    return Err(Error::not_implemented("insertInto with options, partitionBy or bucketBy"));
                }
                rows.insert_into(self.name(&table.table_name)?, mode == SaveMode::Overwrite, false)
            }
            Some(SaveType::Table(table)) => {
                let buckets = |by: &write_operation::BucketBy| Buckets {
                    count: by.num_buckets.unsigned_abs(),
                    columns: by.bucket_column_names.clone(),
                    sort_columns: write.sort_column_names.clone(),
                };
                let definition = CreateTable {
                    name: self.name(&table.table_name)?,
                    provider: write.source.clone(),
                    storage,
                    partition_columns: write.partitioning_columns.clone(),
                    buckets: has_buckets.then(|| required(&write.bucket_by).map(buckets)).transpose()?,
                    clustering_columns: write.clustering_columns.clone(),
                    ..CreateTable::default()
                };
                rows.save_as_table(definition, mode)
            }
            _ if has_buckets => {
                bail!("UNSUPPORTED_FEATURE.TABLE_OPERATION", "Only a table has buckets. Use saveAsTable.")
            }
            _ if write.source() == "noop" => rows.for_each_batch(|_| Ok(ControlFlow::Continue(()))),
            _ => {
                let provider =
                    write.source.clone().unwrap_or_else(|| self.session.conf().get(&DEFAULT_DATA_SOURCE));
                let partition_columns = names(&write.partitioning_columns);
                let query = rows.rows();
                let command =
                    InsertIntoDataSourceDirCommand { storage, provider, partition_columns, query, mode };
                self.run(Command::InsertIntoDataSourceDir(command)).map(drop)
            }
        }
    }

    /// `df.writeTo(table)`.
    fn write_to(&self, write: &proto::WriteOperationV2) -> Result<()> {
        let rows = self.data_frame(required(&write.input)?)?;
        let name = self.name(&write.table_name)?;
        let mode = match write.mode() {
            _ if write.with_schema_evolution => return Err(Error::not_implemented("schema evolution")),
            Mode::Create => SaveMode::ErrorIfExists,
            Mode::CreateOrReplace => SaveMode::Overwrite,
            Mode::Replace => self.session.catalog().require(&name).map(|_| SaveMode::Overwrite)?,
            Mode::Append => self.session.catalog().require(&name).map(|_| SaveMode::Append)?,
            _ => return Err(Error::not_implemented("overwriting part of a table with writeTo")),
        };
        let column = |key: &catalyst_session::expressions::Expr| match key.kind() {
            ExprKind::UnresolvedAttribute(_) | ExprKind::DataFrameColumn { .. } => Ok(key.column_name()),
            _ => Err(Error::not_implemented("partitioning by a function of a column")),
        };
        let (properties, location) = options_and_path(&write.options);
        let definition = CreateTable {
            name,
            provider: write.provider.clone(),
            storage: Storage { location, properties, ..Storage::default() },
            partition_columns: self
                .expressions(&write.partitioning_columns)?
                .iter()
                .map(column)
                .collect::<Result<_>>()?,
            clustering_columns: write.clustering_columns.clone(),
            properties: write.table_properties.clone().into_iter().collect(),
            ..CreateTable::default()
        };
        rows.save_as_table(definition, mode)
    }
}
