//! The rules that find out what stands in a `FROM` clause.

mod apply_limit_all;
mod cte_substitution;
mod deduplicate_relations;
mod legacy_ctes;
mod recursion;
mod resolve_hints;
mod resolve_inline_tables;
mod resolve_natural_and_using_join;
mod resolve_relations;
mod resolve_sql_on_file;
mod resolve_subquery_column_aliases;
mod resolve_union;
mod resolve_with_cte;
mod table_functions;
mod views;

pub(crate) use apply_limit_all::ApplyLimitAll;
pub(crate) use cte_substitution::CTESubstitution;
pub(crate) use deduplicate_relations::DeduplicateRelations;
pub(crate) use resolve_hints::ResolveHints;
pub(crate) use resolve_inline_tables::ResolveInlineTables;
pub(crate) use resolve_natural_and_using_join::ResolveNaturalAndUsingJoin;
pub(crate) use resolve_relations::ResolveRelations;
pub(crate) use resolve_sql_on_file::ResolveSQLOnFile;
pub(crate) use resolve_subquery_column_aliases::ResolveSubqueryColumnAliases;
pub(crate) use resolve_union::ResolveUnion;
pub(crate) use resolve_with_cte::{ResolveWithCTE, resolved_definition, with_columns_of};
pub(crate) use table_functions::resolve_table_function;
pub(crate) use views::LargeViews;
