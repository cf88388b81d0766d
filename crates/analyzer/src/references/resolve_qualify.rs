//! Restates `QUALIFY` as a filter above the window functions that it tests.
//!
//! Its names are looked for in the select list, and then among the columns that the list dropped. Its own window
//! calls become items of a projection, from which `ExtractWindowExpressions` takes them as from any other.
//!
//! ```sql
//! SELECT item FROM orders QUALIFY row_number() OVER (PARTITION BY item ORDER BY id) = 1
//! ```

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};

use super::missing_columns::supply_missing_columns;
use super::visible_columns::{resolve_downwards, resolve_in};
use crate::Analyzer;
use crate::reshaping::qualified_text;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveQualify;

impl Rule<Analyzer> for ResolveQualify {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedHaving, |clause| {
            let PlanKind::UnresolvedQualify { condition, child } = clause.kind() else { return Ok(None) };
            if !child.is_resolved() {
                return Ok(None);
            }
            if condition.is_resolved() {
                return as_filter(condition, child).map(Some);
            }
            let dialect = analyzer.dialect;
            let resolve = |expr: &Expr, level: &Plan| resolve_in(expr, &[level], dialect);
            clause
                .try_map_expressions(|condition| resolve_downwards(condition, child, dialect, resolve))
                .map(Some)
        })
    }
}

fn as_filter(condition: &Expr, select: &Plan) -> Result<Plan> {
    if condition.contains(Pattern::AggregateCall) {
        bail!(
            "QUALIFY_AGGREGATE_NOT_ALLOWED",
            "QUALIFY cannot aggregate. Name the aggregate in the select list."
        );
    }
    if !condition.contains(Pattern::WindowCall) && !has_window(select) {
        bail!(
            "QUALIFY_REQUIRES_WINDOW_FUNCTION",
            "QUALIFY needs a window function, in it or in the select list."
        );
    }
    let supplied = supply_missing_columns(&select.filter(condition.clone()));
    let filter = if supplied.is_select_list() { supplied.children()[0] } else { &supplied };
    let mut rows = filter.children()[0].clone();
    let mut calls = Vec::new();
    let condition = condition.transform_down(Pattern::WindowCall, |call| {
        let named = matches!(call.kind(), ExprKind::Window(_)).then(|| call.alias(qualified_text(call)))?;
        calls.push(named.clone());
        named.to_attribute().map(Expr::from)
    });
    if !calls.is_empty() {
        rows = rows.extended(calls);
    }
    Ok(rows.filter(condition).with_output_of(select))
}

fn has_window(select: &Plan) -> bool {
    match select.kind() {
        PlanKind::Project { child, .. } => has_window(child),
        kind => matches!(kind, PlanKind::Window { .. }),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn what_the_clause_needs_is_dropped_again() {
        assert_eq!(columns("SELECT item FROM orders QUALIFY rank() OVER (ORDER BY id) = 1"), "item: string");
    }

    #[test]
    fn it_is_neither_where_nor_having() {
        assert_eq!(refusal("SELECT id FROM orders QUALIFY id > 1"), "QUALIFY_REQUIRES_WINDOW_FUNCTION");
        assert_eq!(
            refusal("SELECT rank() OVER (ORDER BY id) FROM orders GROUP BY id QUALIFY count(*) > 1"),
            "QUALIFY_AGGREGATE_NOT_ALLOWED"
        );
    }
}
