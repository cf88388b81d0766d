//! Applies an operation to each branch of a conditional rather than to its result, where that lets it be folded.
//!
//! All branches but one must be constants, so the expression does not grow.
//!
//! ```sql
//! SELECT * FROM t WHERE if(a > 0, 'up', 'down') = 'up'
//! ```

use crate::prelude::*;

/// Functions that are cheap, and that fold well in a branch.
const FUNCTIONS: &[&str] = &[
    "abs",
    "acos",
    "add_months",
    "ascii",
    "asin",
    "atan",
    "atan2",
    "base64",
    "bin",
    "bit_length",
    "cbrt",
    "ceil",
    "chr",
    "contains",
    "cos",
    "date_add",
    "date_sub",
    "datediff",
    "day",
    "dayofmonth",
    "dayofweek",
    "dayofyear",
    "endswith",
    "exp",
    "floor",
    "hex",
    "last_day",
    "length",
    "like",
    "ln",
    "log10",
    "log2",
    "lower",
    "month",
    "pmod",
    "pow",
    "power",
    "quarter",
    "rlike",
    "round",
    "signum",
    "sin",
    "sqrt",
    "startswith",
    "tan",
    "upper",
    "year",
];

pub(crate) struct PushFoldableIntoBranches;

impl Rule<Optimizer> for PushFoldableIntoBranches {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_up(Pattern::Conditional, |expr| {
            let operands = expr.children();
            let conditional = *operands.iter().find(|operand| is_mostly_constant(operand))?;
            let others_fold =
                operands.iter().all(|operand| operand.is_same(conditional) || operand.is_foldable());
            if !is_pushable(expr) || operands.len() > 2 || !others_fold {
                return None;
            }
            let applied = |value: &Expr| {
                expr.map_children(|operand| {
                    if operand.is_same(conditional) { value } else { operand }.clone()
                })
            };
            match conditional.kind() {
                ExprKind::If { condition, then, otherwise } => {
                    Some(condition.then_else(&applied(then), &applied(otherwise)))
                }
                ExprKind::CaseWhen { branches, otherwise } => {
                    let otherwise = applied(
                        &otherwise.clone().unwrap_or_else(|| Expr::null(conditional.data_type().clone())),
                    );
                    let branches =
                        branches.iter().map(|(when, then)| (when.clone(), applied(then))).collect();
                    Some(ExprKind::CaseWhen { branches, otherwise: Some(otherwise) }.into())
                }
                _ => None,
            }
        }))
    }
}

fn is_pushable(operation: &Expr) -> bool {
    match operation.kind() {
        ExprKind::Call { function, .. } => FUNCTIONS.contains(&function.name),
        ExprKind::Comparison { .. }
        | ExprKind::Arithmetic { .. }
        | ExprKind::Cast(_)
        | ExprKind::GetStructField { .. }
        | ExprKind::IsNull(_)
        | ExprKind::IsNotNull(_) => true,
        _ => false,
    }
}

fn is_mostly_constant(expr: &Expr) -> bool {
    let results: Vec<&Expr> = match expr.kind() {
        ExprKind::If { then, otherwise, .. } => vec![then, otherwise],
        ExprKind::CaseWhen { branches, otherwise } => {
            branches.iter().map(|(_, then)| then).chain(otherwise).collect()
        }
        _ => return false,
    };
    results.iter().filter(|result| !result.is_foldable()).count() <= 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_comparison_enters_the_branches() {
        after(PushFoldableIntoBranches, "SELECT * FROM t WHERE if(a > 0, 'up', 'down') = 'up'")
            .has("if ((a > 0)) (up = up) else (down = up)");
    }

    #[test]
    fn two_varying_branches_would_double_the_work() {
        after(PushFoldableIntoBranches, "SELECT if(a > 0, a, b) + 1 FROM t").is_unchanged();
    }
}
