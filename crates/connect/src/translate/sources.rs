//! The leaves of a plan: SQL, tables, files and the client's own rows.

use std::collections::BTreeMap;

use catalyst_session::expressions::{Attribute, Literal, Name, lit};
use catalyst_session::logical::{Plan, PlanKind, Properties};
use catalyst_session::tree::Pattern;
use catalyst_session::types::settings::DEFAULT_DATA_SOURCE;
use catalyst_session::types::{Batch, DataType, Error, Result, Value, bail};
use catalyst_session::{DataFrame, select_item};

use super::{Translator, texts};
use crate::data_types::{fields, from_text};
use crate::proto::read::{DataSource, ReadType};
use crate::proto::relation::RelType;
use crate::proto::{self, invalid, required};
use crate::transport::decode;
use crate::{arrow, lock};

/// The extension through which the Python package asks for the snapshot of the relation inside it.
const PLAN_SNAPSHOT: &str = "type.googleapis.com/catalyst.PlanSnapshot";

impl Translator<'_> {
    pub(super) fn source(&self, relation: &RelType) -> Result<DataFrame> {
        let unbuilt = match relation {
            RelType::Sql(sql) => return self.apart(self.sql(sql)?),
            RelType::WithRelations(with) => return self.sql_over(with),
            RelType::LocalRelation(local) => return self.local_relation(local),
            RelType::Read(read) => match required(&read.read_type)? {
                _ if read.is_streaming => "streaming",
                ReadType::DataSource(files) => return self.files(files),
                ReadType::NamedTable(table) if table.options.is_empty() => {
                    return self.table(self.name(&table.unparsed_identifier)?);
                }
                ReadType::NamedTable(_) => "reading a table with options",
            },
            RelType::CachedRemoteRelation(cached) => {
                return self.session.data_frame(self.kept.checkpoint(&cached.relation_id)?.with_fresh_ids());
            }
            RelType::Catalog(call) => return self.catalog_call(required(&call.cat_type)?),
            RelType::Extension(extension) if extension.type_url == PLAN_SNAPSHOT => {
                let relation = decode(extension.value.clone())?;
                let text = self
                    .session
                    .snapshot_built(|draft| Translator::new(draft, self.kept).data_frame(&relation))?;
                return self.cell("snapshot", lit(text));
            }
            RelType::MapPartitions(_)
            | RelType::GroupMap(_)
            | RelType::CoGroupMap(_)
            | RelType::CommonInlineUserDefinedTableFunction(_)
            | RelType::CommonInlineUserDefinedDataSource(_) => "user-defined functions",
            RelType::WithWatermark(_) | RelType::ApplyInPandasWithState(_) => "streaming",
            RelType::MlRelation(_) => "machine learning",
            RelType::CollectMetrics(_) => "observe",
            RelType::Parse(_) => "reading JSON, CSV or XML from a DataFrame",
            RelType::HtmlString(_) => "showing a DataFrame as HTML",
            RelType::AsOfJoin(_) | RelType::NearestByJoin(_) | RelType::Zip(_) => {
                "as-of joins, nearest-by joins and zip"
            }
            RelType::RelationChanges(_) => "reading the changes of a table",
            RelType::CachedLocalRelation(_) | RelType::ChunkedCachedLocalRelation(_) => {
                "rows that are sent as artifacts"
            }
            _ => "this kind of relation",
        };
        Err(Error::not_implemented(unbuilt))
    }

    pub(super) fn table(&self, name: Vec<Name>) -> Result<DataFrame> {
        self.apart(self.session.data_frame(PlanKind::UnresolvedRelation(name).into())?)
    }

    /// A temporary view gives the same ids each time that it is read, and `df.price` needs each use to have its own.
    fn apart(&self, rows: DataFrame) -> Result<DataFrame> {
        if rows.query_execution().analyzed().as_command().is_some()
            || self.session.catalog().temp_views().is_empty()
        {
            return Ok(rows);
        }
        self.session.data_frame(
            rows.rows().transform_up_with_new_output(Pattern::Any, |node| Some(node.with_fresh_ids())),
        )
    }

    fn sql(&self, sql: &proto::Sql) -> Result<DataFrame> {
        let named = sql.named_arguments.iter().map(|(name, value)| (Some(name.as_str().into()), value));
        let given = sql.pos_arguments.iter().map(|value| (None, value)).chain(named);
        match &given.map(|(name, value)| Ok((name, self.constant(value)?))).collect::<Result<Vec<_>>>()?[..] {
            [] => self.session.sql(&sql.query),
            parameters => self.session.sql_with_literals(&sql.query, parameters),
        }
    }

    fn constant(&self, value: &proto::Expression) -> Result<Literal> {
        let query = Plan::from(PlanKind::OneRowRelation).project(vec![select_item(self.expression(value)?)]);
        let query = self.session.data_frame(query)?;
        let value = query.collect()?.into_iter().flatten().next().unwrap_or(Value::Null);
        let data_type = query.schema().first().map_or(DataType::Null, |field| field.data_type.clone());
        Ok(Literal { value, data_type, zone: self.dialect.zone })
    }

    /// `spark.sql("... FROM {df}", df=df)`: each DataFrame is a temporary view for as long as the statement is analyzed.
    fn sql_over(&self, with: &proto::WithRelations) -> Result<DataFrame> {
        let Some(RelType::Sql(sql)) = &required(&with.root)?.rel_type else {
            return Err(invalid("SQL is expected."));
        };
        let view = |reference: &proto::Relation| match &reference.rel_type {
            Some(RelType::SubqueryAlias(view)) => {
                Ok((view.alias.clone(), self.data_frame(required(&view.input)?)?))
            }
            _ => Err(invalid("A relation that SQL refers to needs a name.")),
        };
        let views: Vec<_> = with.references.iter().map(view).collect::<Result<_>>()?;
        let _turn = lock(&self.kept.lending_views);
        let created = views.iter().try_for_each(|(name, rows)| rows.create_or_replace_temp_view(name));
        let rows = created.and_then(|()| self.apart(self.sql(sql)?));
        views.iter().for_each(|(name, _)| _ = self.session.catalog().drop_temp_view(&[name.as_str().into()]));
        rows
    }

    fn local_relation(&self, local: &proto::LocalRelation) -> Result<DataFrame> {
        let schema = match &local.schema {
            Some(text) => fields(from_text(text, &self.session.conf())?)?,
            None => arrow::schema(required(&local.data)?)?,
        };
        let batches = local.data.as_ref().map_or(Ok(Vec::new()), |data| arrow::decode(data, &schema))?;
        let rows = Vec::from_iter(batches.iter().flat_map(Batch::to_rows));
        // The optimizer takes a schema at its word.
        for (position, field) in schema.iter().enumerate() {
            if !rows.iter().all(|row| is_allowed(&row[position], &field.data_type, field.nullable)) {
                bail!(
                    "NOT_NULL_ASSERT_VIOLATION",
                    "`{}` holds a NULL that its schema does not allow.",
                    field.name
                );
            }
        }
        self.session.data_frame(Plan::local(&Attribute::from_fields(&schema), rows))
    }

    fn files(&self, files: &DataSource) -> Result<DataFrame> {
        let conf = self.session.conf();
        let (options, path) = options_and_path(&files.options);
        let schema =
            Some(files.schema()).filter(|text| !text.is_empty()).map(|text| fields(from_text(text, &conf)?));
        let provider = files.format.clone().unwrap_or_else(|| conf.get(&DEFAULT_DATA_SOURCE));
        let paths = [texts(&files.paths), Vec::from_iter(path.as_deref())].concat();
        self.session.read(&provider, &paths, &options, schema.transpose()?)
    }
}

/// A reader's or a writer's options, and apart from them the one called `path`.
pub(super) fn options_and_path(given: &BTreeMap<String, String>) -> (Properties, Option<String>) {
    let (mut paths, options): (Properties, Properties) =
        given.clone().into_iter().partition(|(key, _)| key.eq_ignore_ascii_case("path"));
    (options, paths.pop().map(|(_, path)| path))
}

/// Whether a value has NULLs only where its type may.
fn is_allowed(value: &Value, data_type: &DataType, nullable: bool) -> bool {
    match (value, data_type) {
        (Value::Null, _) => nullable,
        (Value::Array(items), DataType::Array(of)) => {
            items.iter().all(|item| is_allowed(item, &of.element, of.contains_null))
        }
        (Value::Map(entries), DataType::Map(of)) => entries.iter().all(|(key, value)| {
            is_allowed(key, &of.key, false) && is_allowed(value, &of.value, of.value_contains_null)
        }),
        (Value::Struct(values), DataType::Struct(fields)) => values
            .iter()
            .zip(fields.iter())
            .all(|(value, field)| is_allowed(value, &field.data_type, field.nullable)),
        _ => true,
    }
}
