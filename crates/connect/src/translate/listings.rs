//! The calls of `spark.catalog` that describe things. A client reads the columns of each answer by position.

use catalyst_catalog::Catalog;
use catalyst_session::DataFrame;
use catalyst_session::expressions::{Attribute, Name, lit};
use catalyst_session::logical::command::{Show, ShowFunctions};
use catalyst_session::logical::{CatalogTable, Command, Plan, TableName};
use catalyst_session::types::{Error, Result, Row, Value};

use super::Translator;
use crate::data_types::{fields, from_text};
use crate::proto::catalog::CatType;

const DATABASE: &str = "name STRING, catalog STRING, description STRING, locationUri STRING";
const TABLE: &str = "name STRING, catalog STRING, namespace ARRAY<STRING>, description STRING, tableType STRING, isTemporary BOOLEAN";
const FUNCTION: &str = "name STRING, catalog STRING, namespace ARRAY<STRING>, description STRING, className STRING, isTemporary BOOLEAN";
const COLUMN: &str = "name STRING, description STRING, dataType STRING, nullable BOOLEAN, isPartition BOOLEAN, isBucket BOOLEAN, isCluster BOOLEAN";

impl Translator<'_> {
    pub(super) fn listing(&self, call: &CatType) -> Result<DataFrame> {
        let catalog = self.session.catalog();
        let database = |given: &Option<String>| given.as_deref().map(|name| self.name(name)).transpose();
        let in_database = |given, name: &String| match database(given)? {
            Some(parts) => Ok([parts, vec![name.as_str().into()]].concat()),
            None => self.name(name),
        };
        let (columns, rows) = match call {
            CatType::CurrentCatalog(_) => return self.cell("value", lit(TableName::CATALOG)),
            CatType::CurrentDatabase(_) => return self.cell("value", lit(catalog.current_database())),
            CatType::DatabaseExists(of) => {
                let found =
                    catalog.warehouse().database(&Catalog::database_name(&self.name(&of.db_name)?)?)?;
                return self.cell("value", lit(found.is_some()));
            }
            CatType::TableExists(of) => {
                return self
                    .cell("value", lit(catalog.find(&in_database(&of.db_name, &of.table_name)?)?.is_some()));
            }
            CatType::FunctionExists(of) => {
                return self.cell(
                    "value",
                    lit(catalog.functions().require(&in_database(&of.db_name, &of.function_name)?).is_ok()),
                );
            }
            CatType::ListCatalogs(of) => {
                let row = |name: &[Name]| Ok(vec![Value::String(name[0].clone()), Value::Null]);
                (
                    "name STRING, description STRING",
                    self.each(Show::Catalogs { pattern: of.pattern.clone() }, row)?,
                )
            }
            CatType::GetDatabase(of) => (DATABASE, vec![database_row(catalog, &self.name(&of.db_name)?)?]),
            CatType::ListDatabases(of) => (
                DATABASE,
                self.each(Show::Databases { parent: Vec::new(), pattern: of.pattern.clone() }, |name| {
                    database_row(catalog, name)
                })?,
            ),
            CatType::GetTable(of) => {
                (TABLE, vec![table_row(catalog, &in_database(&of.db_name, &of.table_name)?)?])
            }
            CatType::ListTables(of) => {
                let show = Show::Tables {
                    database: database(&of.db_name)?,
                    pattern: of.pattern.clone(),
                    as_json: false,
                };
                (TABLE, self.each(show, |name| table_row(catalog, name))?)
            }
            CatType::ListViews(of) => {
                let show = Show::Views { database: database(&of.db_name)?, pattern: of.pattern.clone() };
                (TABLE, self.each(show, |name| table_row(catalog, name))?)
            }
            CatType::GetFunction(of) => {
                (FUNCTION, vec![function_row(catalog, &in_database(&of.db_name, &of.function_name)?)?])
            }
            CatType::ListFunctions(of) => {
                let show = ShowFunctions {
                    built_in: true,
                    registered: true,
                    database: database(&of.db_name)?,
                    pattern: of.pattern.clone(),
                };
                let names = self.each(Show::Functions(show), |name| Ok(function_row(catalog, name).ok()))?;
                (FUNCTION, names.into_iter().flatten().collect())
            }
            CatType::ListColumns(of) => {
                (COLUMN, column_rows(&catalog.require(&in_database(&of.db_name, &of.table_name)?)?))
            }
            _ => return Err(Error::not_implemented("catalog.isCached and catalog.createExternalTable")),
        };
        let output = Attribute::from_fields(&fields(from_text(columns, &Default::default())?)?);
        self.session.data_frame(Plan::local(&output, rows))
    }

    /// Describes each name that a `SHOW` command lists.
    fn each<T>(&self, show: Show, describe: impl Fn(&[Name]) -> Result<T>) -> Result<Vec<T>> {
        let name = |row: &Row| {
            Vec::from_iter(
                row.iter().filter_map(Value::as_str).filter(|part| !part.is_empty()).map(Name::from),
            )
        };
        self.run(Command::Show(show))?.collect()?.iter().map(|row| describe(&name(row))).collect()
    }
}

fn database_row(catalog: &Catalog, name: &[Name]) -> Result<Row> {
    let (name, warehouse) = (Catalog::database_name(name)?, catalog.warehouse());
    let comment = warehouse.require_database(&name)?.comment.unwrap_or_default();
    Ok(vec![
        name.as_str().into(),
        TableName::CATALOG.into(),
        comment.into(),
        warehouse.directory_of(&name)?.into(),
    ])
}

fn table_row(catalog: &Catalog, name: &[Name]) -> Result<Row> {
    let CatalogTable { name, comment, table_type, .. } = catalog.require(name)?;
    let is_temporary = name.is_temporary();
    let kind = if is_temporary { "TEMPORARY".into() } else { format!("{table_type:?}").to_uppercase() };
    let namespace =
        Value::Array([name.database].into_iter().filter(|part| !part.is_empty()).map(Value::from).collect());
    let own_catalog = (!is_temporary).then_some(TableName::CATALOG);
    Ok(vec![
        name.table.into(),
        own_catalog.into(),
        namespace,
        comment.into(),
        kind.into(),
        is_temporary.into(),
    ])
}

fn function_row(catalog: &Catalog, name: &[Name]) -> Result<Row> {
    let function = catalog.functions().require(name)?;
    Ok(vec![
        function.name.into(),
        Value::Null,
        Value::Null,
        function.description.into(),
        Value::Null,
        true.into(),
    ])
}

fn column_rows(table: &CatalogTable) -> Vec<Row> {
    let bucketed = table.buckets.as_ref().map_or(&[][..], |buckets| &buckets.columns);
    let rows = table.schema.iter().map(|field| {
        let [is_partition, is_bucket, is_cluster] =
            [&table.partition_columns[..], bucketed, &table.clustering_columns]
                .map(|names| names.iter().any(|name| **name == *field.name).into());
        let comment = table.column_comments.get(&*field.name).cloned();
        vec![
            (*field.name).into(),
            comment.into(),
            field.declared_type().into(),
            field.nullable.into(),
            is_partition,
            is_bucket,
            is_cluster,
        ]
    });
    rows.collect()
}
