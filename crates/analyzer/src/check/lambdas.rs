//! What cannot be computed once for each element of a collection.

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Error, Result};

pub(super) fn check(operator: &Plan) -> Result<()> {
    for expr in operator.expressions().into_iter().filter(|expr| expr.contains(Pattern::Lambda)) {
        if let Some(call) =
            expr.nodes().find(|part| part.as_higher_order().is_some() && part.contains(Pattern::Subquery))
        {
            let condition = "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION";
            let message = "A function that takes a lambda cannot hold a subquery. \
                           Select the subquery as a column first.";
            return Err(Error::new(condition, message).at(call.span()));
        }
        // The input of a window function has been moved out of the lambda already. That of an aggregate will be.
        let aggregates = expr.nodes().filter(|part| matches!(part.kind(), ExprKind::Aggregate(_)));
        if let Some(variable) = aggregates.chain([expr]).find_map(Expr::free_variable) {
            let message = format!(
                "An aggregate or window function cannot read the lambda's parameter `{}`.",
                variable.name
            );
            return Err(Error::new("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT", message));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn an_aggregate_in_a_lambda_reads_only_columns() {
        assert_eq!(
            columns("SELECT transform(array(1), x -> x + sum(id)) AS a FROM orders"),
            "a: array<bigint>"
        );
        for body in ["sum(x)", "sum(x) OVER ()"] {
            assert!(
                refusal(&format!("SELECT transform(array(1), x -> {body})"))
                    .starts_with("MISSING_ATTRIBUTES")
            );
        }
    }
}
