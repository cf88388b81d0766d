//! Runs the analyzer on SQL text, for the tests beside each rule.

use std::sync::Arc;

use catalyst_catalog::{Catalog, TempView, Warehouse};
use catalyst_logical::{
    CatalogTable, FileSource, HiveFormat, PartitionedBy, Plan, Properties, SchemaMode, Storage, TableName,
    TableType, ViewDefinition,
};
use catalyst_tree::Trace;
use catalyst_types::{DataType, Error, Field, Result, Schema, SqlConf};

use crate::{Analyzer, Environment};

/// Every path holds Parquet files with the columns of [`orders`].
struct NoFiles;

impl Environment for NoFiles {
    fn parse_view(&self, text: &str, conf: &SqlConf) -> Result<Plan> {
        catalyst_parser::parse_view(text, conf, None)
    }

    fn parse_schema(&self, text: &str, conf: &SqlConf) -> Result<DataType> {
        catalyst_parser::parse_schema(text, conf)
    }

    fn check_provider(&self, provider: &str) -> Result<()> {
        if provider == "parquet" { Ok(()) } else { Err(Error::new("DATA_SOURCE_NOT_FOUND", provider)) }
    }

    fn open_files(
        &self,
        provider: &str,
        path: &str,
        options: &Properties,
        _: Option<Schema>,
        _: &SqlConf,
    ) -> Result<FileSource> {
        let provider = provider.into();
        let location = path.into();
        let options = options.clone();
        Ok(FileSource { provider, location, options, schema: orders(), ..FileSource::default() })
    }

    fn survey(&self, _: &str, _: &Schema) -> Result<(u64, Option<PartitionedBy>)> {
        Ok((0, None))
    }

    fn partitions_of(&self, table: &CatalogTable) -> PartitionedBy {
        unreachable!("{} has no partitions", table.name)
    }
}

fn orders() -> Schema {
    [Field::new("id", DataType::Long, true), Field::new("item", DataType::String, true)].into()
}

/// Analyzes `sql` beside the Hive table `orders(id, item)` and the temporary view `teas`.
fn analyze(sql: &str) -> Result<Plan> {
    analyze_with_views(&[], sql)
}

/// Like [`analyze`], with more temporary views: `v0`, `v1` and so on, whose `queries` give the columns of `orders`.
pub(crate) fn analyze_with_views(queries: &[String], sql: &str) -> Result<Plan> {
    let name = TableName { database: "default".into(), table: "orders".into() };
    let table =
        CatalogTable::new(name, TableType::Managed, Storage::default().or_format(HiveFormat::TEXT), orders());
    let column_defaults = [("item".into(), "'tea'".into())].into();
    let table = CatalogTable { provider: Some("hive".into()), column_defaults, ..table };
    let catalog = Catalog::new(Warehouse::in_memory([table]));
    let teas = ("teas".to_string(), "SELECT 'tea' AS item, 1 AS id");
    let numbered = queries.iter().enumerate().map(|(number, text)| (format!("v{number}"), text.as_str()));
    for (name, text) in numbered.chain([teas]) {
        let view = ViewDefinition {
            text: text.into(),
            query_columns: vec!["id".into(), "item".into()],
            database: "default".into(),
            settings: Properties::new(),
            schema_mode: SchemaMode::Binding,
        };
        let view = CatalogTable { schema: orders(), view: Some(view), ..CatalogTable::default() };
        catalog.create_temp_view(vec![name.into()], TempView::Query(view.into()), false)?;
    }

    let conf = SqlConf::default();
    let plan = catalyst_parser::parse_statement(sql, &conf)?;
    Analyzer::new(Arc::new(catalog), Arc::new(NoFiles), conf).analyze(&plan, &mut Trace::default())
}

/// The analyzed plan's operators from the top down, each on a line with no ids.
pub(crate) fn operators(sql: &str) -> Vec<String> {
    let after_id =
        |piece: &str| piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'L').to_string();
    let without_ids = |line: &str| {
        let mut pieces = line.trim_start_matches([' ', ':', '+', '-']).split('#');
        pieces.next().map(String::from).into_iter().chain(pieces.map(after_id)).collect()
    };
    analyze(sql).unwrap().to_string().lines().map(without_ids).collect()
}

/// The analyzed plan's columns, as `name: type`.
pub(crate) fn columns(sql: &str) -> String {
    catalyst_tree::join(
        analyze(sql).unwrap().output().iter().map(|column| format!("{}: {}", column.name, column.data_type)),
        ", ",
    )
}

/// The condition of the error that analysis gives.
pub(crate) fn refusal(sql: &str) -> &'static str {
    error(sql).condition()
}

pub(crate) fn error(sql: &str) -> Error {
    analyze(sql).unwrap_err()
}
