//! Removes the branches of an `if` or a `CASE` that no row can take, and the choice itself if it is no choice.
//!
//! ```sql
//! SELECT CASE WHEN 1 = 2 THEN a ELSE b END FROM t
//! ```

use super::logic::{as_boolean, is_null_literal};
use crate::prelude::*;

pub(crate) struct SimplifyConditionals;

impl Rule<Optimizer> for SimplifyConditionals {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_up(Pattern::Conditional, |expr| match expr.kind() {
            ExprKind::If { condition, then, otherwise } => simplify_if(condition, then, otherwise),
            ExprKind::CaseWhen { branches, otherwise } => {
                simplify_case(branches, otherwise.as_ref(), expr.data_type())
            }
            _ => None,
        }))
    }
}

fn simplify_if(condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
    if condition.as_literal().is_some() {
        return Some(if as_boolean(condition) == Some(true) { then } else { otherwise }.clone());
    }
    if condition.is_deterministic() && then.semantic_eq(otherwise) {
        return Some(then.clone());
    }
    // A choice between a truth value and NULL is an `AND` or an `OR` with NULL.
    let (picks_value, value, null) = match (as_boolean(then), as_boolean(otherwise)) {
        _ if condition.is_nullable() => return as_test(condition, then, otherwise),
        (Some(value), None) if is_null_literal(otherwise) => (true, value, otherwise),
        (None, Some(value)) if is_null_literal(then) => (false, value, then),
        _ => return as_test(condition, then, otherwise),
    };
    let condition = if picks_value == value { condition.clone() } else { condition.negated() };
    Some(if value { condition.or(null) } else { condition.and(null) })
}

/// A choice between `true` and `false` only asks whether its condition is true.
fn as_test(condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
    let (then, otherwise) = (as_boolean(then)?, as_boolean(otherwise)?);
    let is_true = if condition.is_nullable() {
        condition.compare(ComparisonOp::NullSafeEqual, &lit(true))
    } else {
        condition.clone()
    };
    (then != otherwise).then(|| if then { is_true } else { is_true.negated() })
}

fn simplify_case(branches: &[(Expr, Expr)], otherwise: Option<&Expr>, data_type: &DataType) -> Option<Expr> {
    let default = otherwise.cloned().unwrap_or_else(|| Expr::null(data_type.clone()));
    let case = |branches: Vec<(Expr, Expr)>, otherwise: Option<&Expr>| match otherwise {
        _ if !branches.is_empty() => ExprKind::CaseWhen { branches, otherwise: otherwise.cloned() }.into(),
        otherwise => otherwise.unwrap_or(&default).clone(),
    };
    if let [(when, then)] = branches
        && let Some(test) = as_test(when, then, &default)
    {
        return Some(test);
    }
    let is_never = |when: &Expr| is_null_literal(when) || as_boolean(when) == Some(false);
    if branches.iter().any(|(when, _)| is_never(when)) {
        return Some(case(branches.iter().filter(|(when, _)| !is_never(when)).cloned().collect(), otherwise));
    }
    if let Some(always) = branches.iter().position(|(when, _)| as_boolean(when) == Some(true)) {
        return Some(if always == 0 {
            branches[0].1.clone()
        } else {
            case(branches[..=always].to_vec(), None)
        });
    }
    if branches.iter().all(|(when, then)| when.is_deterministic() && then.semantic_eq(&default)) {
        return Some(default);
    }
    otherwise.is_some_and(is_null_literal).then(|| case(branches.to_vec(), None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_branch_that_is_never_taken_goes() {
        after(SimplifyConditionals, "SELECT CASE WHEN 1 = 2 THEN a ELSE b END FROM t").has("Project [b AS");
    }

    #[test]
    fn a_real_choice_stays() {
        after(SimplifyConditionals, "SELECT if(a > 1, a, b) FROM t").is_unchanged();
    }
}
