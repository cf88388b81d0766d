//! Expands a view's stored text into a plan.

use std::cell::RefCell;
use std::rc::Rc;

use catalyst_expressions::{Attribute, Cast, CastMode, Expr, ExprKind, Name};
use catalyst_logical::{CatalogTable, Plan, SchemaMode};
use catalyst_tree::{Pattern, Trace, TreeNode, with_stack};
use catalyst_types::settings::VIEW_SCHEMA_BINDING;
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Result, SqlConf, bail};
use hashbrown::HashMap;

use crate::Analyzer;
use crate::references::same_name;

const MAX_VIEW_DEPTH: usize = 100;

/// The [size](catalyst_tree::Extent::size) of a plan of a few hundred operators.
const LARGE: u32 = 10_000;

/// The large views that a statement has read so far, each by its name and how deep in other views it was.
///
/// Views that each read the last one twice would double the work with each. So a large one is analyzed once, and
/// `DeduplicateRelations` gives its other uses their own columns, as it does for a `DataFrame`.
#[derive(Clone, Default)]
pub(crate) struct LargeViews(Rc<RefCell<HashMap<ViewUse, Plan>>>);

type ViewUse = (Vec<Name>, usize);

impl LargeViews {
    fn query_of(&self, name: &[Name], depth: usize, analyze: impl FnOnce() -> Result<Plan>) -> Result<Plan> {
        let key = (name.to_vec(), depth);
        if let Some(known) = self.0.borrow().get(&key) {
            return Ok(known.clone());
        }
        let query = analyze()?;
        // Each use of `rand()` must get a seed of its own.
        if query.extent().size > LARGE && !query.contains(Pattern::Nondeterministic) {
            self.0.borrow_mut().insert(key, query.clone());
        }
        Ok(query)
    }
}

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
        database: view.database.clone(),
        view_depth: outer.view_depth + 1,
        ..outer.with_conf(conf)
    };
    let query = outer.large_views.query_of(name, analyzer.view_depth, || {
        let parsed = analyzer.environment.parse_view(&view.text, &analyzer.conf)?;
        with_stack(|| analyzer.analyze(&parsed, &mut Trace::default()))
    })?;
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
    use super::*;
    use crate::testing::*;

    /// A large view, and then `count` that each read the one before twice.
    fn doubling(filter: &str, count: usize) -> Vec<String> {
        let large =
            format!("SELECT * FROM orders WHERE {filter} OR id IN (0L{})", ", 0L".repeat(LARGE as usize));
        let twice = |last| format!("SELECT * FROM v{last} UNION ALL SELECT * FROM v{last}");
        [large].into_iter().chain((0..count).map(twice)).collect()
    }

    #[test]
    fn each_use_of_a_large_view_has_its_own_columns_and_seeds() {
        for (filter, seeds) in [("false", 0), ("rand() < 0.5D", 4)] {
            let plan = analyze_with_views(&doubling(filter, 2), "TABLE v2").unwrap();
            let ids: Vec<_> = plan.nodes().flat_map(Plan::defined_ids).collect();
            assert_eq!(ids.iter().collect::<hashbrown::HashSet<_>>().len(), ids.len());
            let parts = plan.nodes().flat_map(Plan::expressions).flat_map(Expr::nodes);
            let draws = parts.filter(|part| matches!(part.kind(), ExprKind::Call { .. }));
            assert_eq!(draws.collect::<hashbrown::HashSet<_>>().len(), seeds);
        }
    }

    #[test]
    fn views_that_double_are_refused() {
        let error = analyze_with_views(&doubling("false", 40), "TABLE v40").unwrap_err();
        assert_eq!(error.condition(), "PLAN_TOO_COMPLEX");
    }

    #[test]
    fn a_view_keeps_its_columns_whatever_its_query_now_gives() {
        assert_eq!(
            operators("TABLE teas")[2],
            "Project [cast(id as bigint) AS id, cast(item as string) AS item]"
        );
    }
}
