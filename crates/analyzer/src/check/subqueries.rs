//! Where a subquery may stand, and where it may read the query around it.

use catalyst_expressions::{Expr, ExprKind, Subquery, SubqueryKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::{Error, Result, bail};

pub(super) fn check(operator: &Plan) -> Result<()> {
    operator.subqueries().try_for_each(|subquery| {
        check_place(subquery, operator)?;
        check_lateral(subquery, operator)?;
        check_outer_references(Plan::of(subquery), true)
    })
}

/// The optimizer can turn a subquery into a join only below these operators.
fn check_place(subquery: &Subquery, operator: &Plan) -> Result<()> {
    let is_select_or_filter = operator.is_select_list() || matches!(operator.kind(), PlanKind::Filter { .. });
    match subquery.kind {
        SubqueryKind::Scalar { .. } if subquery.is_correlated() && !is_select_or_filter => bail!(
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY",
            "A correlated scalar subquery can stand only in a select list, WHERE or HAVING."
        ),
        SubqueryKind::Exists | SubqueryKind::List
            if !is_select_or_filter
                && !matches!(operator.kind(), PlanKind::Join { .. } | PlanKind::Window { .. }) =>
        {
            bail!(
                "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_IN_EXISTS_SUBQUERY",
                "IN and EXISTS with a subquery can stand only in a select list, WHERE, HAVING or ON."
            )
        }
        _ if subquery.outer.iter().any(|outer| outer.as_attribute().is_none()) => {
            let condition = if matches!(operator.kind(), PlanKind::Filter { .. }) {
                "INVALID_WHERE_CONDITION"
            } else {
                "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE"
            };
            Err(Error::new(
                condition,
                "A subquery can aggregate the outer query's columns only in that query's HAVING.",
            ))
        }
        _ => Ok(()),
    }
}

/// As a join, a lateral subquery runs once for all outer rows, which would show if it gave new answers each time.
fn check_lateral(subquery: &Subquery, operator: &Plan) -> Result<()> {
    let PlanKind::LateralJoin { left, condition, .. } = operator.kind() else { return Ok(()) };
    let is_random = |node: &Plan| !node.expressions_are_deterministic();
    if !left.gives_at_most(1) && Plan::of(subquery).nodes().any(is_random) {
        bail!(
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.NON_DETERMINISTIC_LATERAL_SUBQUERIES",
            "A lateral subquery must be deterministic, unless it is joined to at most one row."
        );
    }
    if !condition.iter().all(Expr::is_deterministic) {
        bail!(
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.LATERAL_JOIN_CONDITION_NON_DETERMINISTIC",
            "The condition of a lateral join must be deterministic."
        );
    }
    Ok(())
}

/// An outer column becomes a join key, which cannot be carried up from the side of a join that may be missing.
fn check_outer_references(node: &Plan, allowed: bool) -> Result<()> {
    use PlanKind::*;
    if !node.contains(Pattern::OuterReference) {
        return Ok(());
    }
    check_own_references(node, allowed)?;
    with_stack(|| match node.kind() {
        Join { left, right, join_type, .. } => {
            check_outer_references(left, allowed && !join_type.pads_left())?;
            check_outer_references(right, allowed && !join_type.pads_right() && !join_type.is_semi_or_anti())
        }
        Expand { .. } | Sample { .. } | UnionLoop { .. } => {
            node.children().into_iter().try_for_each(|child| check_outer_references(child, false))
        }
        _ => node.children().into_iter().try_for_each(|child| check_outer_references(child, allowed)),
    })
}

/// The outer references in the expressions of `node` alone.
fn check_own_references(node: &Plan, allowed: bool) -> Result<()> {
    use PlanKind::*;
    let own: Vec<&Expr> =
        node.expressions().into_iter().filter(|expr| expr.contains(Pattern::OuterReference)).collect();
    let Some(first) = own.first() else { return Ok(()) };
    let can_host = matches!(
        node.kind(),
        Project { .. }
            | Aggregate { .. }
            | Filter { .. }
            | Join { .. }
            | LateralJoin { .. }
            | Generate(_)
            | Window { .. }
    );
    let is_outer_call = |part: &&Expr| {
        matches!(part.kind(), ExprKind::Aggregate(_)) && part.contains(Pattern::OuterReference)
    };
    let calls: Vec<&Expr> = own.iter().flat_map(|expr| expr.nodes()).filter(is_outer_call).collect();
    let has_own_rows = matches!(node.kind(), Generate(generate) if !generate.child.output().is_empty());
    let (condition, why) = if !allowed || !can_host {
        (
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED",
            "in a place that cannot",
        )
    } else if calls.iter().any(|call| call.contains(Pattern::Attribute)) {
        (
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES",
            "and its own rows in one aggregate",
        )
    } else if has_own_rows || matches!(node.kind(), Aggregate { .. }) || !calls.is_empty() {
        (
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE",
            "while it aggregates or generates from rows of its own",
        )
    } else {
        return Ok(());
    };
    let message = format!("\"{}\" reads the outer query {why}.", first.column_name());
    Err(Error::new(condition, message).at(first.span()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn correlation_is_allowed_only_where_a_join_can_replace_it() {
        let category = |sql| refusal(sql).trim_start_matches("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.");
        assert_eq!(
            category("SELECT * FROM orders ORDER BY (SELECT item)"),
            "UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY"
        );
        assert_eq!(
            category("SELECT (SELECT max(id + o.id) FROM range(2)) FROM orders AS o"),
            "AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES"
        );
        assert_eq!(
            category("SELECT * FROM orders, LATERAL (FROM range(1) LEFT JOIN (SELECT item))"),
            "ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED"
        );
    }

    #[test]
    fn a_select_list_that_aggregates_cannot_read_the_outer_row() {
        assert_eq!(
            refusal("SELECT (SELECT max(id) + o.id FROM teas) FROM orders AS o"),
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE"
        );
    }
}
