//! Which columns a name is looked for among: those of an operator's inputs, and then some that they do not show.

use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Dialect, Result};

use super::aggregate_below;
use super::missing_columns::{key_columns, reachable_input};
use super::names::{Scope, as_name, same_name};

/// Resolves names against the columns of `inputs`, and then against those that they hide.
pub fn resolve_in(expr: &Expr, inputs: &[&Plan], dialect: Dialect) -> Result<Expr> {
    if !expr.contains(Pattern::UnresolvedAttribute) {
        return Ok(expr.clone());
    }
    let expr =
        Scope { columns: inputs.iter().flat_map(|input| input.output()).collect(), dialect }.resolve(expr)?;
    if !expr.contains(Pattern::UnresolvedAttribute) {
        return Ok(expr);
    }
    // A hidden column must be written with its table.
    let is_bare = |column: &Attribute| {
        let mut names = expr.nodes().filter_map(as_name);
        names.any(|parts| same_name(&parts[0], &column.name) && !column.qualifier.contains(&parts[0]))
    };
    let hidden: Vec<Attribute> =
        inputs.iter().flat_map(|input| input.hidden_output()).filter(|column| !is_bare(column)).collect();
    Scope { columns: hidden.iter().collect(), dialect }.resolve(&expr)
}

/// `expr` with its names resolved against `input`, or as it was if that would be a mistake.
pub(super) fn resolve_if_clear(expr: &Expr, input: &Plan, dialect: Dialect) -> Expr {
    resolve_in(expr, &[input], dialect).unwrap_or_else(|_| expr.clone())
}

/// Resolves names against the columns of `input`, and then against those that the operators below it dropped.
pub(super) fn resolve_downwards(
    expr: &Expr,
    input: &Plan,
    dialect: Dialect,
    resolve: impl Fn(&Expr, &Plan) -> Result<Expr>,
) -> Result<Expr> {
    let mut expr = expr.clone();
    for level in std::iter::successors(Some(input), |level| reachable_input(level)) {
        expr = resolve(&expr, level)?;
        // Directly above an aggregate, `ResolveAggregateFunctions` finds more than its keys.
        if aggregate_below(input).is_none() {
            expr = Scope { columns: key_columns(level).iter().collect(), dialect }.resolve(&expr)?;
        }
    }
    Ok(expr)
}
