//! Window functions, generators and `grouping()` that no rule could move to an operator that computes them.

use catalyst_expressions::{Body, Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Error, Result};

use crate::reshaping::is_generator;

pub(super) fn check(operator: &Plan) -> Result<()> {
    let suspects = Pattern::WindowCall | Pattern::AggregateCall | Pattern::Generator | Pattern::Grouping;
    for expr in
        operator.expressions().into_iter().filter(|expr| expr.contains(suspects)).flat_map(Expr::nodes)
    {
        let (condition, problem) = match (expr.kind(), operator.kind()) {
            (ExprKind::Window(_), PlanKind::Window { .. }) => continue,
            (ExprKind::Window(_), PlanKind::Filter { .. }) => {
                ("WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE", "cannot stand in WHERE or HAVING")
            }
            (ExprKind::Window(_), _) => ("UNSUPPORTED_EXPR_FOR_OPERATOR", "can stand only in a select list"),
            (ExprKind::Aggregate(call), _) if matches!(call.function.body, Body::Window(_)) => {
                ("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "needs OVER")
            }
            (ExprKind::Grouping { .. }, _) => {
                ("UNSUPPORTED_GROUPING_EXPRESSION", "needs ROLLUP, CUBE or GROUPING SETS")
            }
            _ if is_generator(expr) && operator.is_select_list() => {
                ("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "must be a whole item of the select list")
            }
            _ if is_generator(expr) => {
                ("UNSUPPORTED_GENERATOR.OUTSIDE_SELECT", "can stand only in a select list or a FROM clause")
            }
            _ => continue,
        };
        return Err(Error::new(condition, format!("\"{}\" {problem}.", expr.column_name())).at(expr.span()));
    }
    Ok(())
}
