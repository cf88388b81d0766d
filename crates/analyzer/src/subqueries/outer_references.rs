//! What a subquery reads from the query around it.

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::Plan;
use catalyst_tree::{Children, Pattern, TreeNode};
use catalyst_types::{Dialect, Result};

use crate::references::{aggregate_below, expand_outer_stars, name_select_item, resolve_in};
use crate::traverse::resolve_operators;

/// Looks up the unresolved names of a subquery's `plan` in each of `scopes` in turn.
pub(super) fn bind_outer_names(plan: &Plan, scopes: &[Children<Plan>], dialect: Dialect) -> Result<Plan> {
    // An operator's own columns must have had their chance first, so this goes no further up than one level.
    let ready: Vec<&Plan> =
        plan.nodes().filter(|node| !node.is_resolved() && node.children_are_resolved()).collect();
    resolve_operators(plan, Pattern::UnresolvedAttribute | Pattern::Star, |operator| {
        if !ready.iter().any(|node| node.is_same(operator)) {
            return Ok(None);
        }
        let grouped = operator
            .children()
            .first()
            .and_then(|child| aggregate_below(child))
            .filter(|_| !operator.is_select_list());
        let bind = |name: &Expr| -> Result<Option<Expr>> {
            // A column below this query's own aggregate is not an outer one, where a function might aggregate it.
            let is_own = |aggregate: &Plan| {
                let calls = operator.expressions().into_iter().flat_map(Expr::nodes);
                calls
                    .filter(|call| matches!(call.kind(), ExprKind::UnresolvedFunction { .. }))
                    .flat_map(Expr::nodes)
                    .any(|arg| arg == name)
                    && resolve_in(name, &aggregate.children(), dialect).is_ok_and(|found| found.is_resolved())
            };
            let is_name =
                matches!(name.kind(), ExprKind::UnresolvedAttribute(_) | ExprKind::DataFrameColumn { .. });
            if !is_name || grouped.is_some_and(is_own) {
                return Ok(None);
            }
            let found =
                scopes.iter().try_fold(name.clone(), |name, scope| resolve_in(&name, scope, dialect))?;
            Ok(Some(found.replace_attributes(|column| {
                Some(Expr::new(ExprKind::OuterReference(column.clone()), name.span()))
            })))
        };
        let bound =
            operator.try_map_expressions(|expr| expr.try_transform_up(Pattern::UnresolvedAttribute, bind))?;
        Ok(Some(match (operator.select_list(), bound.select_list()) {
            (Some(before), Some(after)) => {
                let named: Vec<Expr> =
                    before.iter().zip(after).map(|(a, b)| name_select_item(a, b.clone())).collect();
                bound.with_select_list(
                    scopes[0]
                        .iter()
                        .try_fold(named, |list, outer| expand_outer_stars(list, outer, dialect))?,
                )
            }
            _ => bound,
        }))
    })
}

/// An aggregate function of nothing but outer columns belongs to the outer query. Where no aggregate of the
/// subquery could compute it, it is replaced by an outer reference, and its alias is added to `aggregates`.
pub(super) fn extract_outer_aggregates(plan: &Plan, aggregates: &mut Vec<Expr>) -> Plan {
    plan.transform_up(Pattern::AggregateCall, |operator| {
        let mut extract = |call: &Expr| {
            let is_outer = call.contains(Pattern::OuterReference) && !call.contains(Pattern::Attribute);
            if !(matches!(call.kind(), ExprKind::Aggregate(_)) && call.is_resolved() && is_outer) {
                return None;
            }
            let call = call.without_outer_references();
            aggregates.push(call.alias(call.column_name()));
            Some(ExprKind::OuterReference(aggregates.last()?.to_attribute()?).into())
        };
        (!operator.is_select_list()).then(|| {
            operator.map_expressions(|expr| expr.transform_down(Pattern::AggregateCall, &mut extract))
        })
    })
}

/// What each outer reference in `plan` stands for: a column, or one of `aggregates`.
pub(crate) fn outer_expressions(plan: &Plan, aggregates: &[Expr]) -> Vec<Expr> {
    let correlated = plan.nodes().filter(|node| node.contains(Pattern::OuterReference));
    let references =
        correlated.flat_map(Plan::expressions).flat_map(Expr::nodes).filter_map(|expr| match expr.kind() {
            ExprKind::OuterReference(column) => Some(column),
            _ => None,
        });
    let aggregate =
        |id| aggregates.iter().find(|alias| alias.to_attribute().is_some_and(|column| column.id == id));
    references.map(|column| aggregate(column.id).cloned().unwrap_or_else(|| column.into())).collect()
}
