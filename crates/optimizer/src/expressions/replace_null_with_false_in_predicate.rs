//! Turns NULL into `false` where only "true or not" matters: in a filter, a join, or the condition of a branch.
//!
//! `false` simplifies further, and NULL does not. The rule stops at a `NOT`, which tells the two apart.
//!
//! ```sql
//! SELECT * FROM t WHERE a > 1 OR NULL
//! ```

use super::logic::{as_boolean, is_null_literal};
use crate::prelude::*;

pub(crate) struct ReplaceNullWithFalseInPredicate;

impl Rule<Optimizer> for ReplaceNullWithFalseInPredicate {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let patterns = Pattern::NullLiteral | Pattern::Conditional | Pattern::In;
        Ok(plan.transform_down(patterns, |node| {
            Some(match node.kind() {
                PlanKind::Filter { .. } | PlanKind::Join { .. } => {
                    let spells_out = node.holds(Pattern::Conditional) && has_known_truth(node);
                    node.map_expressions(|condition| {
                        null_as_false(&if spells_out { with_else(condition) } else { condition.clone() })
                    })
                }
                _ => node.map_expressions(|expr| expr.transform_down(patterns, in_own_conditions)),
            })
        }))
    }
}

/// Whether a NULL, a truth value or a set is written anywhere in `plan`. Spark looks at no other plan, which shows
/// only in whether a missing `ELSE` is spelled out.
fn has_known_truth(plan: &Plan) -> bool {
    let mut parts = plan.nodes().flat_map(Plan::expressions).flat_map(Expr::nodes);
    plan.contains(Pattern::NullLiteral)
        || parts.any(|part| as_boolean(part).is_some() || matches!(part.kind(), ExprKind::InSet { .. }))
}

/// `condition` with `ELSE false` in each `CASE` that is one of its terms and has no `ELSE`.
fn with_else(condition: &Expr) -> Expr {
    match condition.kind() {
        ExprKind::CaseWhen { branches, otherwise: None } => {
            ExprKind::CaseWhen { branches: branches.clone(), otherwise: Some(lit(false)) }.into()
        }
        ExprKind::And(..) | ExprKind::Or(..) => condition.map_children(with_else),
        _ => condition.clone(),
    }
}

fn in_own_conditions(expr: &Expr) -> Option<Expr> {
    match expr.kind() {
        ExprKind::Comparison { op: ComparisonOp::NullSafeEqual, left, right }
            if [left, right].map(as_boolean).contains(&Some(true)) =>
        {
            Some(expr.map_children(null_as_false))
        }
        ExprKind::Call { function, args, dialect } if catalyst_functions::keeps_where_true(function) => Some(
            function
                .call(vec![args[0].clone(), args[1].map_children(null_as_false)], *dialect)
                .at(expr.span()),
        ),
        ExprKind::If { condition, then, otherwise } => {
            Some(null_as_false(condition).then_else(then, otherwise))
        }
        ExprKind::CaseWhen { branches, otherwise } => {
            let branches = branches.iter().map(|(when, then)| (null_as_false(when), then.clone())).collect();
            Some(ExprKind::CaseWhen { branches, otherwise: otherwise.clone() }.into())
        }
        _ => None,
    }
}

fn null_as_false(condition: &Expr) -> Expr {
    match condition.kind() {
        _ if is_null_literal(condition) => lit(false),
        // With a NULL in its list, `IN` is either true or NULL, so `NOT IN` is never true.
        ExprKind::Not(operand) => match operand.kind() {
            ExprKind::In { list, .. } if list.iter().any(is_null_literal) => lit(false),
            ExprKind::InSet { set, .. } if set.iter().any(is_null_literal) => lit(false),
            _ => condition.clone(),
        },
        // The missing `ELSE` is a NULL. Spelling it out only helps beside another constant.
        ExprKind::CaseWhen { branches, otherwise: None }
            if branches.iter().any(|(_, then)| then.as_literal().is_some()) =>
        {
            with_else(condition).map_children(null_as_false)
        }
        ExprKind::And(..) | ExprKind::Or(..) | ExprKind::If { .. } | ExprKind::CaseWhen { .. } => {
            condition.map_children(null_as_false)
        }
        _ => condition.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn null_is_false_in_a_filter() {
        after(ReplaceNullWithFalseInPredicate, "SELECT * FROM t WHERE a > 1 OR NULL")
            .has("((a > 1) OR false)");
    }

    #[test]
    fn but_not_in_a_result() {
        after(ReplaceNullWithFalseInPredicate, "SELECT a > 1 OR NULL FROM t").is_unchanged();
    }
}
