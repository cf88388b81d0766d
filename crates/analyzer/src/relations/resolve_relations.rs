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
use catalyst_logical::{CatalogTable, FileSource, Plan, PlanKind};
use catalyst_tree::{Pattern, Rule};
use catalyst_types::{Field, Lengths, Result};

use super::views::expand_view;
use crate::Analyzer;
use crate::analyzer::resolve_operators;

pub(crate) struct ResolveRelations;

impl Rule<Analyzer> for ResolveRelations {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedRelation, |relation| {
            let PlanKind::UnresolvedRelation(name) = relation.kind() else { return Ok(None) };
            match analyzer.catalog.temp_view(name).filter(|_| analyzer.sees_temp_views) {
                Some((name, view)) => temp_view(&name, view, analyzer).map(Some),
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

fn temp_view(declared: &str, view: TempView, analyzer: &Analyzer) -> Result<Plan> {
    let name = vec![Name::from(declared)];
    let child = match view {
        TempView::Query(schema, definition) => expand_view(&name, &schema, &definition, analyzer)?,
        TempView::Files(source) => {
            let size_in_bytes = analyzer.environment.size_of(&source.location)?;
            padded(file_relation(FileSource { size_in_bytes, ..source }), analyzer)
        }
        TempView::Plan(plan) => plan,
    };
    Ok(Plan::from(PlanKind::View { name, child }).aliased(vec![declared.to_lowercase().into()]))
}

fn table(table: CatalogTable, analyzer: &Analyzer) -> Result<Plan> {
    let name = table.name.parts();
    if let Some(definition) = &table.view {
        let child = expand_view(
            &name,
            &table.schema,
            definition,
            &Analyzer { sees_temp_views: false, ..analyzer.clone() },
        )?;
        return Ok(Plan::from(PlanKind::View { name: name.clone(), child }).aliased(name));
    }
    let location = table.storage.location.clone().unwrap_or_default();
    let size_in_bytes = table.declared_size()?.map_or_else(|| analyzer.environment.size_of(&location), Ok)?;
    // The Parquet data source reads a Hive table of Parquet files itself.
    let relation = if table.is_hive() && !table.storage.is_parquet() {
        let output = Attribute::from_fields(&table.schema);
        PlanKind::HiveTableRelation {
            table: Arc::new(table),
            size_in_bytes: Some(size_in_bytes).filter(|size| *size > 0),
            output,
        }
        .into()
    } else {
        let provider = table.provider.clone().filter(|_| !table.is_hive()).unwrap_or("parquet".into());
        file_relation(FileSource {
            provider,
            location,
            options: table.storage.properties,
            schema: table.schema,
            size_in_bytes,
            table: Some(table.name),
        })
    };
    Ok(padded(relation, analyzer).aliased(name))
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
