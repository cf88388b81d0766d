//! The rules that turn subqueries into joins.

mod merge_subplans;
mod optimize_one_row_relation_subquery;
mod optimize_subqueries;
mod pullup_correlated_predicates;
mod rewrite_correlated_scalar_subquery;
mod rewrite_lateral_subquery;
mod rewrite_non_correlated_exists;
mod rewrite_predicate_subquery;

pub(crate) use merge_subplans::MergeSubplans;
pub(crate) use optimize_one_row_relation_subquery::OptimizeOneRowRelationSubquery;
pub(crate) use optimize_subqueries::OptimizeSubqueries;
pub(crate) use pullup_correlated_predicates::PullupCorrelatedPredicates;
pub(crate) use rewrite_correlated_scalar_subquery::RewriteCorrelatedScalarSubquery;
pub(crate) use rewrite_lateral_subquery::RewriteLateralSubquery;
pub(crate) use rewrite_non_correlated_exists::RewriteNonCorrelatedExists;
pub(crate) use rewrite_predicate_subquery::RewritePredicateSubquery;
