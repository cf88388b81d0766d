//! Rules for grouping and for aggregate functions.

mod calls;
mod collapse_grouped_sum_of_count;
mod decimal_aggregates;
mod eliminate_aggregate_filter;
mod eliminate_distinct;
mod remove_literal_from_group_expressions;
mod remove_redundant_aggregates;
mod remove_repetition_from_group_expressions;
mod rewrite_distinct_aggregates;

pub(crate) use calls::{aggregate_calls, result_on_no_rows, with_call};
pub(crate) use collapse_grouped_sum_of_count::CollapseGroupedSumOfCount;
pub(crate) use decimal_aggregates::DecimalAggregates;
pub(crate) use eliminate_aggregate_filter::EliminateAggregateFilter;
pub(crate) use eliminate_distinct::EliminateDistinct;
pub(crate) use remove_literal_from_group_expressions::RemoveLiteralFromGroupExpressions;
pub(crate) use remove_redundant_aggregates::RemoveRedundantAggregates;
pub(crate) use remove_repetition_from_group_expressions::RemoveRepetitionFromGroupExpressions;
pub(crate) use rewrite_distinct_aggregates::RewriteDistinctAggregates;
