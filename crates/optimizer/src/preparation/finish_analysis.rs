//! Removes what only the analyzer needed.
//!
//! Aliases of subqueries and views are scopes for names, and every name is an id by now. A function such as
//! `nvl`, or a unary `+`, kept its own spelling only for the sake of column names and error messages.
//!
//! ```sql
//! SELECT nvl(v.a, 0) FROM (SELECT a FROM t) AS v
//! ```

use catalyst_functions::POSITIVE;
use catalyst_types::time;

use super::compute_current_time::ComputeCurrentTime;
use super::rewrite_with_expression::repeated_operand;
use super::special_datetime_values::SpecialDatetimeValues;
use super::{InsertMapSortInGroupingExpressions, PullOutGroupingExpressions};
use crate::aggregates::with_call;
use crate::prelude::*;

pub(crate) struct FinishAnalysis;

impl Rule<Optimizer> for FinishAnalysis {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        // The clock is read once, for the query and all its subqueries.
        let now = time::now();
        let plan = ComputeCurrentTime { now }.apply(&finish(plan, optimizer)?, optimizer)?;
        SpecialDatetimeValues { now }.apply(&plan, optimizer)
    }
}

fn finish(plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
    let plan = without_scopes(plan).try_transform_up(Pattern::Subquery, |node| {
        node.try_map_subqueries(|inner| finish(inner, optimizer)).map(Some)
    })?;
    let spelled = Pattern::Replaceable | Pattern::Call | Pattern::WindowCall;
    let replaced = plan.transform_expressions_up(spelled, what_it_stands_for);
    let with_plain_keys = PullOutGroupingExpressions.apply(&replaced, optimizer)?;
    InsertMapSortInGroupingExpressions.apply(&with_plain_keys, optimizer)
}

fn what_it_stands_for(expr: &Expr) -> Option<Expr> {
    match expr.kind() {
        // The others are left for `RewriteWithExpression`.
        ExprKind::Replaceable { replacement, .. } if repeated_operand(expr).is_none() => {
            Some(replacement.clone())
        }
        ExprKind::Window(window) => Some(with_call(expr, window.call.replacement()?)),
        _ => expr.as_call(&POSITIVE)?.first().cloned(),
    }
}

pub(crate) fn without_scopes(plan: &Plan) -> Plan {
    plan.transform_up(Pattern::SubqueryAlias | Pattern::View, |node| match node.kind() {
        PlanKind::SubqueryAlias { child, .. }
        | PlanKind::View { child, .. }
        | PlanKind::PipeOperator(child) => Some(child.clone()),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn scopes_and_spellings_go() {
        after(FinishAnalysis, "SELECT nvl(v.a, 0) FROM (SELECT a FROM t) AS v")
            .has("Project [coalesce(a, 0) AS nvl(a, 0)] Project [a] t");
    }

    #[test]
    fn a_bare_range_has_nothing_to_remove() {
        after(FinishAnalysis, "SELECT id FROM range(3)").is_unchanged();
    }
}
