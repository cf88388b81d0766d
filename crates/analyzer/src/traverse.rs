//! The two traversals that resolution rules are written with.

use catalyst_expressions::Expr;
use catalyst_logical::Plan;
use catalyst_tree::{Patterns, TreeNode};
use catalyst_types::Result;

/// Rewrites the unresolved operators from the leaves up. Resolved subtrees are finished, and are skipped.
pub(crate) fn resolve_operators(
    plan: &Plan,
    patterns: impl Into<Patterns>,
    mut rewrite: impl FnMut(&Plan) -> Result<Option<Plan>>,
) -> Result<Plan> {
    fn visit(
        plan: &Plan,
        patterns: Patterns,
        rewrite: &mut dyn FnMut(&Plan) -> Result<Option<Plan>>,
    ) -> Result<Plan> {
        if !plan.contains(patterns) || plan.is_resolved() {
            return Ok(plan.clone());
        }
        let plan = plan.try_map_children(|child| visit(child, patterns, rewrite))?;
        Ok(rewrite(&plan).map_err(|error| error.at(plan.span()))?.unwrap_or(plan))
    }
    visit(plan, patterns.into(), &mut rewrite)
}

/// Rewrites the unresolved parts of expressions in the same way.
pub(crate) fn resolve_expressions(
    plan: &Plan,
    patterns: impl Into<Patterns>,
    mut rewrite: impl FnMut(&Expr) -> Result<Option<Expr>>,
) -> Result<Plan> {
    fn visit(
        expr: &Expr,
        patterns: Patterns,
        rewrite: &mut dyn FnMut(&Expr) -> Result<Option<Expr>>,
    ) -> Result<Expr> {
        if !expr.contains(patterns) || expr.is_resolved() {
            return Ok(expr.clone());
        }
        let expr = expr.try_map_children(|child| visit(child, patterns, rewrite))?;
        Ok(rewrite(&expr)?.unwrap_or(expr))
    }
    let patterns = patterns.into();
    resolve_operators(plan, patterns, |operator| {
        let mut located = |expr: &Expr| rewrite(expr).map_err(|error| error.at(expr.span()));
        operator.try_map_expressions(|expr| visit(expr, patterns, &mut located)).map(Some)
    })
}
