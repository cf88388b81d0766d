//! Gathers the literals in a chain of integer additions, or of multiplications, into one, which goes last.
//!
//! Floating-point and decimal arithmetic round at each step, so their order stays.
//!
//! ```sql
//! SELECT 1 + a + 2 FROM t
//! ```

use catalyst_expressions::ArithmeticOp::{Add, Multiply};

use super::logic::folded;
use crate::prelude::*;

pub(crate) struct ReorderAssociativeOperator;

impl Rule<Optimizer> for ReorderAssociativeOperator {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Arithmetic, |node| {
            Some(node.map_expressions(|expr| reorder(expr, None, optimizer)))
        }))
    }
}

/// `parent` is the operator above `expr`, whose chain has been looked at already.
fn reorder(expr: &Expr, parent: Option<&ExprKind>, optimizer: &Optimizer) -> Expr {
    if !expr.contains(Pattern::Arithmetic) {
        return expr.clone();
    }
    let is_start = !parent.is_some_and(|parent| same_operator(parent, expr.kind()));
    let gathered = is_start.then(|| gather(expr, optimizer)).flatten();
    let expr = gathered.as_ref().unwrap_or(expr);
    expr.map_children(|child| reorder(child, Some(expr.kind()), optimizer))
}

fn same_operator(a: &ExprKind, b: &ExprKind) -> bool {
    let operator = |kind: &ExprKind| match kind {
        ExprKind::Arithmetic { op, mode, .. } => Some((*op, *mode)),
        _ => None,
    };
    operator(a).is_some() && operator(a) == operator(b)
}

fn gather(chain: &Expr, optimizer: &Optimizer) -> Option<Expr> {
    let ExprKind::Arithmetic { op: op @ (Add | Multiply), mode, .. } = chain.kind() else { return None };
    let operands = chain.flatten(|kind| same_operator(kind, chain.kind()));
    let (literals, others): (Vec<Expr>, Vec<Expr>) =
        operands.into_iter().partition(|operand| operand.as_literal().is_some());
    if !chain.data_type().is_integral() || !chain.is_deterministic() {
        return None;
    }
    let combine = |left: Expr, right: Expr| left.arithmetic(*op, &right, *mode);
    // The literals may overflow on their own where the whole does not.
    let constant = folded(&literals.into_iter().reduce(combine)?, optimizer).ok()?;
    let rest = others.into_iter().reduce(combine)?;
    Some(match (op, constant.as_literal()?.as_integer()?) {
        (Add, 0) | (Multiply, 1) => rest,
        (Multiply, 0) if !rest.is_nullable() => constant,
        _ => combine(rest, constant),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_literals_are_gathered() {
        after(ReorderAssociativeOperator, "SELECT 1 + a + 2 FROM t").has("(a + 3)");
    }

    #[test]
    fn unless_they_overflow() {
        after(ReorderAssociativeOperator, "SELECT 2147483647 + a + 1 FROM t").is_unchanged();
    }
}
