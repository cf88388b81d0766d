//! Computes once, now, each expression that is the same for every row.
//!
//! A constant that fails is an error at once, unless it is in a branch that perhaps no row takes. Then it is left
//! as it is, for good: other rules may later take the conditional around it away.
//!
//! ```sql
//! SELECT a + 2 * 3 FROM t
//! ```

use catalyst_expressions::SubqueryKind;

use super::logic::folded;
use crate::prelude::*;

pub(crate) struct ConstantFolding;

impl Rule<Optimizer> for ConstantFolding {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        plan.try_transform_down(Pattern::Literal | Pattern::Call | Pattern::Subquery, |node| {
            node.try_map_expressions(|expr| fold(expr, false, optimizer)).map(Some)
        })
    }
}

fn fold(expr: &Expr, in_branch: bool, optimizer: &Optimizer) -> Result<Expr> {
    if expr.as_literal().is_some() || !expr.contains(Pattern::Literal | Pattern::Call | Pattern::Subquery) {
        return Ok(expr.clone());
    }
    if let Some(subquery) = expr.as_subquery()
        && matches!(subquery.kind, SubqueryKind::Scalar { may_have_count_bug: false, .. })
        && Plan::of(subquery).max_rows() == Some(0)
    {
        return Ok(Expr::null(expr.data_type().clone()));
    }
    if !expr.is_foldable() {
        return expr.try_map_children(|child| fold(child, in_branch || is_conditional(expr), optimizer));
    }
    folded(expr, optimizer).or_else(|error| {
        let mut failing = optimizer.failing_constants.borrow_mut();
        if in_branch || expr.nodes().any(|part| failing.contains(part)) {
            failing.insert(expr.clone());
            return Ok(expr.clone());
        }
        Err(error)
    })
}

/// Whether only the first child of `expr` is sure to be computed.
pub(crate) fn is_conditional(expr: &Expr) -> bool {
    matches!(expr.kind(), ExprKind::If { .. } | ExprKind::CaseWhen { .. } | ExprKind::Coalesce(_))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_constant_is_computed() {
        after(ConstantFolding, "SELECT a + 2 * 3 FROM t").has("(a + 6)");
    }

    #[test]
    fn a_subquery_with_no_rows_is_null() {
        after(ConstantFolding, "SELECT (SELECT x FROM u LIMIT 0) AS n FROM t").has("Project [null AS n] t");
    }

    #[test]
    fn a_failing_branch_is_left_for_the_rows_that_take_it() {
        after(ConstantFolding, "SELECT CASE WHEN a > 0 THEN 1L DIV 0L ELSE 1L END FROM t").is_unchanged();
    }
}
