//! Moves the window calls of a select list into `Window` operators.
//!
//! The list is split in three. Below go its other items and everything that the calls read. Then comes one
//! `Window` for each distinct partitioning and order. Above goes whatever is computed from their results.
//!
//! ```sql
//! SELECT id, 1 + sum(id * 2) OVER (ORDER BY id) FROM range(3)
//! ```

use catalyst_expressions::{AttributeSet, Expr, ExprKind, SortOrder};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Error, Result};
use indexmap::IndexMap;

use crate::Analyzer;

pub(crate) struct ExtractWindowExpressions;

impl Rule<Analyzer> for ExtractWindowExpressions {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        plan.try_transform_down(Pattern::WindowCall, |operator| {
            // `HAVING` drops its groups before any window sees them.
            let (select, having) = match operator.kind() {
                PlanKind::UnresolvedHaving { child, .. } => (child, Some(operator)),
                _ => (operator, None),
            };
            let Some(list) = select.select_list().filter(|_| is_ready(select)) else { return Ok(None) };
            let (windowed, plain): (Vec<Expr>, Vec<Expr>) =
                list.iter().cloned().partition(|item| item.contains(Pattern::WindowCall));
            let mut inputs = Inputs {
                listed: plain.iter().filter_map(Expr::as_attribute).collect(),
                extracted: IndexMap::new(),
            };
            let windowed =
                windowed.iter().map(|item| inputs.extract_from(item)).collect::<Result<Vec<_>>>()?;
            let below =
                select.with_select_list(plain.into_iter().chain(inputs.extracted.into_values()).collect());
            let below = having.map_or(below.clone(), |having| having.with_child(below));
            Ok(Some(add_windows(&windowed, below).project(Expr::columns(select.output()))))
        })
    }
}

/// The other rules that reshape a select list go first.
fn is_ready(select: &Plan) -> bool {
    let has = |pattern| select.holds(pattern);
    let awaits_aggregate = matches!(select.kind(), PlanKind::Project { .. }) && has(Pattern::AggregateCall);
    let is_listed =
        select.select_list().is_some_and(|list| list.iter().any(|item| item.contains(Pattern::WindowCall)));
    is_listed
        && select.expressions_are_resolved()
        && !awaits_aggregate
        && !has(Pattern::Grouping)
        && !has(Pattern::LateralAlias)
}

/// What the window calls read, each as a column of the operator below them.
struct Inputs {
    listed: AttributeSet,
    /// By their canonical forms.
    extracted: IndexMap<Expr, Expr>,
}

impl Inputs {
    fn extract_from(&mut self, expr: &Expr) -> Result<Expr> {
        match expr.kind() {
            ExprKind::Aggregate(call)
                if call.filter.iter().any(|filter| filter.contains(Pattern::WindowCall)) =>
            {
                let condition = "INVALID_AGGREGATE_FILTER.CONTAINS_WINDOW_FUNCTION";
                Err(Error::new(condition, "FILTER cannot hold a window function.").at(expr.span()))
            }
            ExprKind::Aggregate(_)
                if expr.children().iter().any(|child| child.contains(Pattern::WindowCall)) =>
            {
                let message = "A window function cannot be inside an aggregate. Compute it in a subquery.";
                Err(Error::new("UNSUPPORTED_EXPR_FOR_WINDOW", message).at(expr.span()))
            }
            ExprKind::Window(_) => Ok(expr.map_children(|input| self.column_for(input))),
            ExprKind::Aggregate(_) | ExprKind::Attribute(_) => Ok(self.column_for(expr)),
            _ => expr.try_map_children(|child| self.extract_from(child)),
        }
    }

    fn column_for(&mut self, input: &Expr) -> Expr {
        if input.is_foldable() || input.as_attribute().is_some_and(|column| self.listed.contains(column)) {
            return input.clone();
        }
        let name = format!("_w{}", self.extracted.len());
        let item = || if input.as_attribute().is_some() { input.clone() } else { input.alias(name) };
        self.extracted
            .entry(input.canonical().clone())
            .or_insert_with(item)
            .to_attribute()
            .map_or(input.clone(), Expr::from)
    }
}

fn add_windows(items: &[Expr], below: Plan) -> Plan {
    let mut windows: IndexMap<(Vec<Expr>, Vec<SortOrder>), Vec<Expr>> = IndexMap::new();
    let mut extract = |expr: &Expr| {
        let ExprKind::Window(call) = expr.without_alias().kind() else { return None };
        let number: usize = windows.values().map(Vec::len).sum();
        let named =
            if expr.to_attribute().is_some() { expr.clone() } else { expr.alias(format!("_we{number}")) };
        windows
            .entry((call.spec.partition.clone(), call.spec.order.clone()))
            .or_default()
            .push(named.clone());
        named.to_attribute().map(Expr::from)
    };
    let items: Vec<Expr> =
        items.iter().map(|item| item.transform_down(Pattern::WindowCall, &mut extract)).collect();
    let top = windows.into_iter().fold(below, |child, ((partition, order), list)| {
        PlanKind::Window { list, partition, order, child }.into()
    });
    top.extended(items)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn inputs_go_below_the_window_and_results_above() {
        let plan =
            operators("SELECT -sum(count(*)) OVER () AS n FROM orders GROUP BY item HAVING item > 'a'");
        assert_eq!(plan[1], "Project [_w0, _we0, -_we0 AS n]");
        assert!(plan[2].starts_with("Window [sum(_w0) "));
        assert_eq!(
            plan[3..6],
            ["Project [_w0]", "Filter (item > a)", "Aggregate [item], [count(1) AS _w0, item]"]
        );
        assert_eq!(
            refusal("SELECT id FROM orders WHERE max(id) OVER () > 1"),
            "WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE"
        );
    }
}
