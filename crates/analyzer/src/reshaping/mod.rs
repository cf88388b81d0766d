//! The rules for clauses that multiply rows or turn them into columns. Each restates its clause in simpler
//! operators.

mod extract_generator;
mod resolve_grouping_analytics;
mod resolve_pivot;
mod resolve_unpivot;

pub(crate) use extract_generator::{ExtractGenerator, generate, is_generator};
pub(crate) use resolve_grouping_analytics::{GroupingColumns, ResolveGroupingAnalytics};
pub(crate) use resolve_pivot::{ResolvePivot, qualified_text};
pub(crate) use resolve_unpivot::ResolveUnpivot;
