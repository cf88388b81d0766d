//! Replaces the name of a table or a view with what it names.
//!
//! A temporary view is looked for first, and then the catalog. A name that is neither is left for
//! `ResolveSQLOnFile`, or for the final check to report.
//!
//! ```sql
//! SELECT * FROM orders
//! ```

use std::sync::Arc;

use catalyst_catalog::{Catalog, TempView};
use catalyst_expressions::{Attribute, Expr, Name};
use catalyst_functions::{Occasion, fit_lengths};
use catalyst_logical::{CatalogTable, FileSource, PartitionedBy, Plan, PlanKind};
use catalyst_tree::{Pattern, Rule};
use catalyst_types::settings::SESSION_TIME_ZONE;
use catalyst_types::{Field, Lengths, Result, SqlConf, Value};

use super::views::expand_view;
use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveRelations;

impl Rule<Analyzer> for ResolveRelations {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedRelation, |relation| {
            let PlanKind::UnresolvedRelation(name) = relation.kind() else { return Ok(None) };
            match analyzer.catalog.temp_view(name).filter(|_| analyzer.sees_session) {
                Some((name, view)) => temp_view(name, view, analyzer).map(Some),
                None => analyzer.find_table(name)?.map(|found| table(found, analyzer)).transpose(),
            }
        })
    }
}

impl Analyzer {
    /// The table or stored view with this name.
    pub(crate) fn find_table(&self, name: &[Name]) -> Result<Option<CatalogTable>> {
        self.catalog.warehouse().table(&Catalog::table_name(name, &self.database)?)
    }
}

/// A leaf that reads `source`. Each use of it gets columns of its own.
pub(super) fn file_relation(source: FileSource) -> Plan {
    PlanKind::Relation { output: Attribute::from_fields(&source.schema), source: Arc::new(source) }.into()
}

/// `relation`, under a projection that pads its `CHAR` columns if it has any.
fn padded(relation: Plan, analyzer: &Analyzer) -> Plan {
    let item = |(column, field): (&Attribute, &Field)| match field.lengths.as_ref().and_then(Lengths::fixed) {
        Some(lengths) => fit_lengths(&column.into(), &lengths, Occasion::Reading, analyzer.dialect)
            .alias(column.name.clone()),
        None => column.into(),
    };
    let list: Vec<Expr> = relation.output_of_table().map(item).collect();
    if list.iter().all(|item| item.as_attribute().is_some()) { relation } else { relation.project(list) }
}

fn temp_view(name: Vec<Name>, view: TempView, analyzer: &Analyzer) -> Result<Plan> {
    let child = match view {
        TempView::Query(view) => expand_view(&name, &view, analyzer)?,
        TempView::Files(source, _) => {
            let (size, partitioned_by) = analyzer.environment.survey(&source.location, &source.schema)?;
            padded(
                file_relation(FileSource { size_in_bytes: Some(size), partitioned_by, ..*source }),
                analyzer,
            )
        }
        TempView::Plan(plan, _) => plan,
    };
    let alias = name.iter().map(|part| part.to_lowercase().into()).collect();
    Ok(Plan::from(PlanKind::View { name, child }).aliased(alias))
}

fn table(table: CatalogTable, analyzer: &Analyzer) -> Result<Plan> {
    let name = table.name.parts();
    if table.view.is_some() {
        let child = expand_view(&name, &table, &Analyzer { sees_session: false, ..analyzer.clone() })?;
        return Ok(Plan::from(PlanKind::View { name: name.clone(), child }).aliased(name));
    }
    let (size_in_bytes, partitioned_by) = size_and_partitions(&table, analyzer)?;
    let relation = match table.data_source() {
        Some(provider) => file_relation(FileSource {
            provider: provider.into(),
            location: table.location().into(),
            existence_defaults: existence_defaults(&table, analyzer)?,
            options: table.storage.properties,
            schema: table.schema,
            size_in_bytes,
            partitioned_by,
            table: Some(table.name),
        }),
        None => Plan::from(PlanKind::HiveTableRelation {
            output: Attribute::from_fields(&table.schema),
            size_in_bytes: size_in_bytes.filter(|size| *size > 0),
            partitioned_by: partitioned_by.filter(|_| !table.partition_columns.is_empty()),
            table: Arc::new(table),
        }),
    };
    Ok(padded(relation, analyzer).aliased(name))
}

/// A partitioned table is not listed, since its query may need only a few of its partitions.
fn size_and_partitions(
    table: &CatalogTable,
    analyzer: &Analyzer,
) -> Result<(Option<u64>, Option<PartitionedBy>)> {
    let declared = table.declared_size()?;
    if !table.partition_columns.is_empty() {
        let measured = table.statistics.as_ref().map(|statistics| statistics.bytes);
        return Ok((declared.or(measured), Some(analyzer.environment.partitions_of(table))));
    }
    if declared.is_some() {
        return Ok((declared, None));
    }
    analyzer.environment.survey(table.location(), &table.schema).map(|(size, found)| (Some(size), found))
}

fn existence_defaults(table: &CatalogTable, analyzer: &Analyzer) -> Result<Vec<(Name, Value)>> {
    if table.existence_defaults.is_empty() {
        return Ok(Vec::new());
    }
    // They were written under the default settings, in UTC.
    let mut conf = SqlConf::default();
    conf.set(SESSION_TIME_ZONE.key, "UTC")?;
    let analyzer = analyzer.with_conf(conf);
    let declared =
        table.schema.iter().filter_map(|field| Some((field, table.existence_defaults.get(&*field.name)?)));
    declared
        .map(|(field, sql)| {
            Ok((field.name.clone(), analyzer.default_value(Some(sql), &field.data_type)?.eval(&[])?))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_table_is_found_under_any_qualifier_and_letter_case() {
        assert_eq!(columns("SELECT Spark_Catalog.default.orders.ID FROM DEFAULT.Orders"), "ID: bigint");
        assert_eq!(refusal("SELECT * FROM default.teas"), "TABLE_OR_VIEW_NOT_FOUND");
    }
}
