//! Expands a view's stored text into a plan.

use catalyst_expressions::{Attribute, Cast, CastMode, Expr, ExprKind, Name};
use catalyst_logical::{CatalogTable, Plan, SchemaMode};
use catalyst_tree::Trace;
use catalyst_types::settings::VIEW_SCHEMA_BINDING;
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Result, SqlConf, bail};

use crate::Analyzer;
use crate::references::same_name;

const MAX_VIEW_DEPTH: usize = 100;

/// The view's query, with the columns that the view has.
///
/// The query is analyzed on its own, under the settings and the database of the time that the view was made. Its tables
/// may have changed since, so its columns are picked out by name, and the view's [`SchemaMode`] says which types they get.
pub(super) fn expand_view(name: &[Name], described: &CatalogTable, outer: &Analyzer) -> Result<Plan> {
    let view = described.view.as_ref().ok_or_else(|| Error::internal("A view has no query."))?;
    if outer.view_depth >= MAX_VIEW_DEPTH {
        bail!(
            "VIEW_EXCEED_MAX_NESTED_DEPTH",
            "Views are nested more than {MAX_VIEW_DEPTH} deep at {}.",
            quote_parts(name)
        );
    }
    let mut conf = SqlConf::default();
    for (key, value) in &view.settings {
        conf.set(key, value)?;
    }
    let analyzer = Analyzer {
        dialect: conf.dialect(),
        conf,
        database: view.database.clone(),
        view_depth: outer.view_depth + 1,
        ..outer.clone()
    };
    let parsed = analyzer.environment.parse_view(&view.text, &analyzer.conf)?;
    let query = catalyst_tree::with_stack(|| analyzer.analyze(&parsed, &mut Trace::default()))?;
    let mode = if outer.conf.get(&VIEW_SCHEMA_BINDING) { view.schema_mode } else { SchemaMode::Binding };
    if mode == SchemaMode::Evolution {
        return Ok(query);
    }

    // If the query has two columns of one name, they are taken in order.
    let mut unused: Vec<&Attribute> = query.output().iter().collect();
    let mut list = Vec::new();
    for (field, source) in described.schema.iter().zip(&view.query_columns) {
        let Some(position) = unused.iter().position(|column| same_name(&column.name, source)) else {
            bail!(
                "INCOMPATIBLE_VIEW_SCHEMA_CHANGE",
                "The query of the view {} no longer has a column `{source}`.",
                quote_parts(name)
            );
        };
        let column = unused.remove(position);
        let cast = Cast::implicit(
            column.into(),
            field.data_type.merge_nullability(&column.data_type),
            analyzer.dialect,
        );
        let value: Expr = match mode {
            SchemaMode::TypeEvolution | SchemaMode::Evolution => column.into(),
            _ if Cast::is_lossless(&column.data_type, &field.data_type) => ExprKind::Cast(cast).into(),
            SchemaMode::Compensation => ExprKind::Cast(Cast { mode: CastMode::Ansi, ..cast }).into(),
            SchemaMode::Binding => {
                let (from, to) = (column.data_type.sql(), field.data_type.sql());
                bail!(
                    "CANNOT_UP_CAST_DATATYPE",
                    "`{source}` is now {from}, which the view {} cannot give as {to}.",
                    quote_parts(name)
                );
            }
        };
        list.push(value.alias(field.name.clone()));
    }
    Ok(query.project(list))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_view_keeps_its_columns_whatever_its_query_now_gives() {
        assert_eq!(
            operators("TABLE teas")[2],
            "Project [cast(id as bigint) AS id, cast(item as string) AS item]"
        );
    }
}
