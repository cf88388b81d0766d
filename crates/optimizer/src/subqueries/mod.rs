//! The rules that turn subqueries into joins.
//!
//! A *correlated* subquery reads columns of the query around it, so taken literally it runs once for each outer
//! row. A join does the same work for all the rows at once. It takes three steps to get there:
//!
//! 1. [`PullupCorrelatedPredicates`] rewrites the subquery's plan so that it reads no outer column, and leaves
//!    a condition to join it on. The hard part of that is in [`decorrelate`].
//! 2. [`OptimizeSubqueries`] optimizes that plan on its own.
//! 3. [`RewriteCorrelatedScalarSubquery`], [`RewriteLateralSubquery`] and [`RewritePredicateSubquery`] make the
//!    join, with the help of [`joining`].
//!
//! What is left after that reads no column of its query, and runs once before it: uncorrelated scalar subqueries,
//! and the rare `1 IN (...)` in a join condition.

mod decorrelate;
mod empty_input;
mod joining;
mod merge_subplans;
mod merging;
mod optimize_one_row_relation_subquery;
mod optimize_subqueries;
mod placement;
mod pullup_correlated_predicates;
mod rewrite_correlated_scalar_subquery;
mod rewrite_lateral_subquery;
mod rewrite_non_correlated_exists;
mod rewrite_predicate_subquery;

pub(crate) use merge_subplans::MergeSubplans;
pub(crate) use optimize_one_row_relation_subquery::OptimizeOneRowRelationSubquery;
pub(crate) use optimize_subqueries::{OptimizeSubqueries, optimize_apart};
pub(crate) use pullup_correlated_predicates::PullupCorrelatedPredicates;
pub(crate) use rewrite_correlated_scalar_subquery::RewriteCorrelatedScalarSubquery;
pub(crate) use rewrite_lateral_subquery::RewriteLateralSubquery;
pub(crate) use rewrite_non_correlated_exists::RewriteNonCorrelatedExists;
pub(crate) use rewrite_predicate_subquery::RewritePredicateSubquery;

use catalyst_expressions::Subquery;

use crate::prelude::*;

/// Replaces the subqueries in one operator's expressions, from the inside out.
fn replace_subqueries(
    node: &Plan,
    mut replace: impl FnMut(&Subquery) -> Result<Option<Expr>>,
) -> Result<Plan> {
    node.try_map_expressions(|expr| {
        expr.try_transform_up(Pattern::Subquery, |part| part.as_subquery().map_or(Ok(None), &mut replace))
    })
}

/// Whether `plan` is an aggregate with no `GROUP BY`, which always gives exactly one row.
fn is_ungrouped(plan: &Plan) -> bool {
    matches!(plan.kind(), PlanKind::Aggregate { grouping, .. } if grouping.is_empty())
}
