//! Computes once the operand that `BETWEEN` or `nullif` reads twice.
//!
//! `x BETWEEN 1 AND 5` stands for `x >= 1 AND x <= 5`. Two copies of `x` would double the work, and would even
//! disagree if `x` were `rand()`. So `x` becomes a column of a projection below the operator.
//!
//! ```sql
//! SELECT a + b BETWEEN 1 AND 5 FROM t
//! ```

use catalyst_expressions::Cast;

use crate::aggregates::aggregate_calls;
use crate::columns::{is_cheap, named};
use crate::expressions::is_conditional;
use crate::prelude::*;

pub(crate) struct RewriteWithExpression;

impl Rule<Optimizer> for RewriteWithExpression {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let mut made = 0;
        let split = plan.transform_up_with_subqueries(Pattern::Replaceable, split_aggregate);
        Ok(split.transform_up_with_subqueries(Pattern::Replaceable, |node| Some(share_in(node, &mut made))))
    }
}

/// `node`, reading each shared operand from a new column of one of its inputs.
fn share_in(node: &Plan, made: &mut usize) -> Plan {
    let mut inputs = Inputs { columns: vec![Vec::new(); node.children().len()], node, made };
    let rewritten = node.map_expressions(|expr| inputs.share_operands(expr, true));
    if inputs.columns.iter().all(Vec::is_empty) {
        return rewritten;
    }
    let mut columns = inputs.columns.into_iter();
    let widened = rewritten.map_children(|child| match columns.next() {
        Some(shared) if !shared.is_empty() => child.extended(shared),
        _ => child.clone(),
    });
    widened.with_output_of(node)
}

/// An operand that has an aggregate call in it cannot be computed below the aggregate. So the aggregate is left
/// with only its keys and its calls, and a projection above it does the rest.
fn split_aggregate(node: &Plan) -> Option<Plan> {
    let PlanKind::Aggregate { grouping, list, child } = node.kind() else { return None };
    let calls: ExprSet = aggregate_calls(list).map(|call| ExprKind::Aggregate(call.clone()).into()).collect();
    let mut operands = list.iter().flat_map(Expr::nodes).filter_map(repeated_operand);
    if !operands.any(|operand| operand.contains(Pattern::AggregateCall))
        || !calls.iter().all(Expr::is_deterministic)
        || list.iter().any(Expr::has_correlated_subquery)
    {
        return None;
    }
    let (definitions, columns): (Vec<Expr>, Vec<Expr>) =
        calls.iter().map(|call| named("_aggregateexpression", call.clone())).unzip();
    let upper = list.iter().map(|item| {
        item.transform_down(Pattern::AggregateCall, |part| Some(columns[calls.position(part)?].clone()))
    });
    let keys = grouping.iter().filter(|key| key.as_attribute().is_some()).cloned();
    Some(child.aggregate(grouping.clone(), keys.chain(definitions).collect()).project(upper.collect()))
}

/// The operand that the replacement of `expr` reads twice, unless it is cheap enough to compute twice.
pub(super) fn repeated_operand(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Replaceable { function, replacement, .. } = expr.kind() else { return None };
    if !matches!(function.name, "between" | "nullif") {
        return None;
    }
    // Both replacements open with a comparison that has the operand on its left.
    let mut operand = replacement.nodes().find_map(|part| match part.kind() {
        ExprKind::Comparison { left, .. } => Some(left),
        _ => None,
    })?;
    while let ExprKind::Cast(Cast { child, written: false, .. }) = operand.kind() {
        operand = child;
    }
    (!is_cheap(operand)).then_some(operand)
}

/// Whether `part` is a copy of `operand`. The analyzer gives the plan of each copy of a subquery its own ids.
fn is_copy(part: &Expr, operand: &Expr) -> bool {
    let without_plans = |expr: &Expr| {
        expr.transform_up(Pattern::Subquery, |inner| {
            Some(inner.as_subquery()?.with_plan(Plan::from(PlanKind::OneRowRelation)).into())
        })
    };
    part.extent() == operand.extent() && without_plans(part) == without_plans(operand)
}

/// The columns to add to each input of one operator.
struct Inputs<'a> {
    node: &'a Plan,
    columns: Vec<Vec<Expr>>,
    /// How many columns the whole plan has been given, which numbers their names.
    made: &'a mut usize,
}

impl Inputs<'_> {
    /// An expression that is not computed for `every_row` keeps its copies: a column would be, and might fail.
    fn share_operands(&mut self, expr: &Expr, every_row: bool) -> Expr {
        if !expr.contains(Pattern::Replaceable) {
            return expr.clone();
        }
        if let ExprKind::Replaceable { replacement, .. } = expr.kind() {
            let shared = repeated_operand(expr).filter(|_| every_row).and_then(|operand| {
                let column = self.add(operand)?;
                Some(
                    replacement
                        .transform_down(Pattern::Any, |part| is_copy(part, operand).then(|| column.clone())),
                )
            });
            return with_stack(|| self.share_operands(shared.as_ref().unwrap_or(replacement), every_row));
        }
        let every_row =
            every_row && !matches!(expr.kind(), ExprKind::Aggregate(call) if call.filter.is_some());
        let mut is_first = true;
        expr.map_children(|child| {
            self.share_operands(child, every_row && (std::mem::take(&mut is_first) || !is_conditional(expr)))
        })
    }

    /// Makes `operand` a column of the input that can compute it, if there is one.
    fn add(&mut self, operand: &Expr) -> Option<Expr> {
        let is_per_row = !operand.contains(Pattern::AggregateCall | Pattern::WindowCall)
            && operand.free_variable().is_none();
        let input = self
            .node
            .children()
            .iter()
            .position(|child| is_per_row && operand.reads_only(child.output_set()))?;
        let (definition, column) =
            named(&format!("_common_expr_{}", self.made), self.share_operands(operand, false));
        *self.made += 1;
        self.columns[input].push(definition);
        Some(column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_sum_is_computed_once() {
        after(RewriteWithExpression, "SELECT a + b BETWEEN 1 AND 5 FROM t").has("(a + b) AS _common_expr_0]");
    }

    #[test]
    fn a_subquery_is_computed_once() {
        after(RewriteWithExpression, "SELECT nullif(a NOT IN (SELECT x FROM u), false) FROM t")
            .has("if ((_common_expr_0 = false)) null else _common_expr_0 AS");
    }

    #[test]
    fn a_column_is_simply_read_twice() {
        after(RewriteWithExpression, "SELECT a BETWEEN 1 AND 5 FROM t").is_unchanged();
    }
}
