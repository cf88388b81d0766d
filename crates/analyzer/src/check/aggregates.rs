//! Aggregate functions in the wrong place, and columns that are neither grouped nor aggregated.

use catalyst_expressions::{Expr, ExprKind, ExprSet, SubqueryKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::{Error, Result, bail};

use crate::references::aggregate_below;

pub(super) fn check(operator: &Plan) -> Result<()> {
    match operator.kind() {
        PlanKind::Aggregate { grouping, list, .. } => check_aggregate(grouping, list),
        _ => check_has_none(operator),
    }
}

/// Any aggregate function that is still in another operator is a mistake. Which one depends on where it is.
fn check_has_none(operator: &Plan) -> Result<()> {
    let correlated = operator.expressions().into_iter().filter(|expr| expr.contains(Pattern::OuterReference));
    let is_mixed = |part: &&Expr| {
        matches!(part.kind(), ExprKind::Aggregate(_)) && part.contains(Pattern::OuterReference)
    };
    refuse_aggregates(
        correlated.flat_map(Expr::nodes).filter(is_mixed),
        "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES",
        "reads both the outer query and its own rows",
    )?;
    let misplaced = "can be used only in a select list, HAVING, or ORDER BY after GROUP BY";
    let (condition, why) = match operator.kind() {
        PlanKind::Filter { child, .. } | PlanKind::Sort { child, .. } if aggregate_below(child).is_some() => {
            (
                "MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT",
                "cannot aggregate an item of the select list",
            )
        }
        PlanKind::Filter { .. } => ("INVALID_WHERE_CONDITION", misplaced),
        _ => ("UNSUPPORTED_EXPR_FOR_OPERATOR", misplaced),
    };
    refuse_aggregates(operator.expressions(), condition, why)
}

fn check_aggregate(grouping: &[Expr], list: &[Expr]) -> Result<()> {
    refuse_aggregates(grouping, "GROUP_BY_AGGREGATE", "is an aggregate, so rows cannot be grouped by it")?;

    let is_selected = |key: &Expr| list.iter().flat_map(Expr::nodes).any(|part| part.semantic_eq(key));
    if grouping.iter().any(|key| is_correlated_scalar(key) && !is_selected(key)) {
        bail!(
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.MUST_AGGREGATE_CORRELATED_SCALAR_SUBQUERY",
            "A correlated subquery in GROUP BY must be in the select list too."
        );
    }
    let keys: ExprSet = grouping.iter().cloned().collect();
    list.iter().try_for_each(|item| check_item(item, &keys))
}

fn refuse_aggregates<'a>(
    exprs: impl IntoIterator<Item = &'a Expr>,
    condition: &'static str,
    why: &str,
) -> Result<()> {
    let suspects = exprs.into_iter().filter(|expr| expr.contains(Pattern::AggregateCall));
    match suspects.flat_map(Expr::nodes).find(|node| matches!(node.kind(), ExprKind::Aggregate(_))) {
        Some(call) => {
            Err(Error::new(condition, format!("\"{}\" {why}.", call.column_name())).at(call.span()))
        }
        None => Ok(()),
    }
}

/// An item must have one value for each group.
fn check_item(expr: &Expr, keys: &ExprSet) -> Result<()> {
    match expr.kind() {
        ExprKind::Aggregate(call) => {
            let why = "is inside another aggregate. Compute it in a subquery";
            refuse_aggregates(&call.args, "NESTED_AGGREGATE_FUNCTION", why)
                .map_err(|error| error.at(expr.span()))
        }
        _ if keys.contains(expr) => Ok(()),
        _ if is_correlated_scalar(expr) => {
            bail!(
                "SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION",
                "A correlated subquery in a grouped select list must be a key, or be inside an aggregate function."
            )
        }
        ExprKind::Attribute(column) => {
            let condition = if keys.is_empty() { "MISSING_GROUP_BY" } else { "MISSING_AGGREGATION" };
            let message = format!(
                "`{}` can differ within a group. Add it to GROUP BY, or wrap it in an aggregate such as first().",
                column.name
            );
            Err(Error::new(condition, message).at(expr.span()))
        }
        _ => with_stack(|| expr.children().into_iter().try_for_each(|child| check_item(child, keys))),
    }
}

fn is_correlated_scalar(expr: &Expr) -> bool {
    expr.as_subquery().is_some_and(|subquery| {
        matches!(subquery.kind, SubqueryKind::Scalar { .. }) && subquery.is_correlated()
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn each_item_has_one_value_for_a_group() {
        assert_eq!(columns("SELECT (1 + id) * 2 AS n FROM orders GROUP BY id + 1"), "n: bigint");
        assert_eq!(refusal("SELECT id FROM orders GROUP BY id + 1"), "MISSING_AGGREGATION");
        assert_eq!(refusal("SELECT id, count(*) FROM orders"), "MISSING_GROUP_BY");
        assert_eq!(refusal("SELECT max(count(*)) FROM orders"), "NESTED_AGGREGATE_FUNCTION");
        assert_eq!(refusal("SELECT id FROM orders WHERE count(*) > 1"), "INVALID_WHERE_CONDITION");
    }
}
