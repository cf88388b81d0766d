//! `CheckAnalysis`: explains why a plan is unresolved, and refuses resolved plans that make no sense.
//!
//! Operators are checked from the leaves up, so the error names the cause rather than one of its effects.

mod aggregates;
mod expressions;
mod lambdas;
mod misplaced;
mod nondeterminism;
mod operators;
mod subqueries;

use catalyst_expressions::Name;
use catalyst_logical::Plan;
use catalyst_tree::{TreeNode, with_stack};
use catalyst_types::{Error, Result, bail};
use hashbrown::HashSet;

use crate::Analyzer;

pub(crate) fn check_analysis(plan: &Plan, analyzer: &Analyzer) -> Result<()> {
    if plan.is_finished() {
        return Ok(());
    }
    let inputs = plan.children().into_iter().chain(plan.subqueries().map(Plan::of));
    with_stack(|| inputs.into_iter().try_for_each(|input| check_analysis(input, analyzer)))?;
    let checks = [
        misplaced::check,
        subqueries::check,
        aggregates::check,
        nondeterminism::check,
        lambdas::check,
        operators::check,
    ];
    let checked =
        expressions::check(plan, analyzer).and_then(|()| checks.iter().try_for_each(|check| check(plan)));
    checked.map_err(|error| error.at(plan.span()))?;
    if let Some(column) = plan.missing_input().first().filter(|_| plan.subqueries().next().is_some()) {
        bail!(
            "MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT",
            "A subquery reads `{}`, which can differ within a group of the outer query.",
            column.name
        );
    }
    if !plan.is_resolved() {
        return Err(Error::internal(format!(
            "The analyzer could not resolve {}.",
            plan.describe(&analyzer.conf)
        )));
    }
    Ok(())
}

/// Fails if two of the names differ only in letter case, or not at all.
pub(crate) fn check_distinct_names<'a>(names: impl IntoIterator<Item = &'a Name>) -> Result<()> {
    let mut seen = HashSet::new();
    if let Some(repeated) = names.into_iter().find(|name| !seen.insert(name.to_lowercase())) {
        bail!(
            "COLUMN_ALREADY_EXISTS",
            "There is more than one column called `{repeated}`. Rename one of them."
        );
    }
    Ok(())
}
