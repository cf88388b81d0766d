//! Rules that turn an analyzed plan into one that the other rules can work on.

mod compute_current_time;
mod eliminate_resolved_hint;
pub(crate) mod finish_analysis;
mod inline_cte;
mod insert_map_sort_in_grouping_expressions;
mod pull_out_grouping_expressions;
mod rewrite_with_expression;
mod special_datetime_values;
mod update_attribute_nullability;

pub(crate) use eliminate_resolved_hint::EliminateResolvedHint;
pub(crate) use finish_analysis::FinishAnalysis;
pub(crate) use inline_cte::{InlineCTE, in_place_of};
pub(crate) use insert_map_sort_in_grouping_expressions::InsertMapSortInGroupingExpressions;
pub(crate) use pull_out_grouping_expressions::PullOutGroupingExpressions;
pub(crate) use rewrite_with_expression::RewriteWithExpression;
pub(crate) use update_attribute_nullability::UpdateAttributeNullability;
