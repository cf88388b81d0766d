//! The rules that find out what the names in expressions mean.

mod cleanup_aliases;
mod global_aggregates;
mod missing_columns;
mod names;
mod pull_out_nondeterministic;
mod resolve_aggregate_functions;
mod resolve_aliases;
mod resolve_current_like;
mod resolve_functions;
mod resolve_lambda_variables;
mod resolve_lateral_column_alias_reference;
mod resolve_literal_functions;
mod resolve_ordinals;
mod resolve_qualify;
mod resolve_references;
mod resolve_schema_arguments;
mod star_except;
mod stars;
mod validate_and_strip_pipe_expressions;

pub(crate) use cleanup_aliases::CleanupAliases;
pub(crate) use global_aggregates::GlobalAggregates;
pub use names::same_name;
pub(crate) use pull_out_nondeterministic::PullOutNondeterministic;
pub(crate) use resolve_aggregate_functions::{ResolveAggregateFunctions, aggregate_below};
pub(crate) use resolve_aliases::ResolveAliases;
pub(crate) use resolve_current_like::ResolveCurrentLike;
pub(crate) use resolve_functions::ResolveFunctions;
pub(crate) use resolve_lambda_variables::ResolveLambdaVariables;
pub(crate) use resolve_lateral_column_alias_reference::ResolveLateralColumnAliasReference;
pub(crate) use resolve_literal_functions::ResolveLiteralFunctions;
pub(crate) use resolve_ordinals::ResolveOrdinalInOrderByAndGroupBy;
pub(crate) use resolve_qualify::ResolveQualify;
pub(crate) use resolve_references::{ResolveReferences, name_select_item, resolve_in};
pub(crate) use resolve_schema_arguments::ResolveSchemaArguments;
pub(crate) use stars::{expand_outer_stars, no_such_target};
pub(crate) use validate_and_strip_pipe_expressions::ValidateAndStripPipeExpressions;
