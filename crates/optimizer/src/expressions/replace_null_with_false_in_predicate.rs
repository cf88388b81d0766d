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
                PlanKind::Filter { .. } | PlanKind::Join { .. } => node.map_expressions(null_as_false),
                _ => node.map_expressions(|expr| expr.transform_down(patterns, in_own_conditions)),
            })
        }))
    }
}

fn in_own_conditions(expr: &Expr) -> Option<Expr> {
    match expr.kind() {
        ExprKind::Comparison { op: ComparisonOp::NullSafeEqual, left, right }
            if [left, right].map(as_boolean).contains(&Some(true)) =>
        {
            Some(expr.map_children(null_as_false))
        }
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
            Expr::from(ExprKind::CaseWhen { branches: branches.clone(), otherwise: Some(lit(false)) })
                .map_children(null_as_false)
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
