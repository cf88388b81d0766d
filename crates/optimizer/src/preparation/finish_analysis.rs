//! Removes what only the analyzer needed.
//!
//! Aliases of subqueries and views are scopes for names, and every name is an id by now. A function such as
//! `nvl` kept its own spelling only for the sake of column names and error messages.
//!
//! ```sql
//! SELECT nvl(t.a, 0) FROM (SELECT a FROM t) AS t
//! ```

use crate::prelude::*;

pub(crate) struct FinishAnalysis;

impl Rule<Optimizer> for FinishAnalysis {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let unscoped = plan.transform_up(Pattern::SubqueryAlias | Pattern::View, |node| match node.kind() {
            PlanKind::SubqueryAlias { child, .. } | PlanKind::View { child, .. } => Some(child.clone()),
            _ => None,
        });
        let replaced = unscoped.transform_expressions_up(Pattern::Replaceable, |expr| match expr.kind() {
            ExprKind::Replaceable { replacement, .. } => Some(replacement.clone()),
            _ => None,
        });
        Ok(replaced)
    }
}
