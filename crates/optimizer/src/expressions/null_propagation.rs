//! Simplifies an expression whose operand is known to be NULL, or known not to be.
//!
//! ```sql
//! SELECT a + NULL, id IS NULL FROM t, range(3)
//! ```

use catalyst_expressions::{AggregateCall, Subquery, SubqueryKind, WindowCall};
use catalyst_functions::COUNT;
use catalyst_types::settings::LEGACY_NULL_IN_EMPTY_LIST;

use super::logic::is_null_literal;
use crate::aggregates::with_call;
use crate::prelude::*;

pub(crate) struct NullPropagation;

impl Rule<Optimizer> for NullPropagation {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        let patterns = Pattern::NullLiteral
            | Pattern::NullCheck
            | Pattern::Coalesce
            | Pattern::AggregateCall
            | Pattern::WindowCall;
        Ok(plan.transform_expressions_up(patterns, |expr| simplify(expr, optimizer)))
    }
}

fn simplify(expr: &Expr, optimizer: &Optimizer) -> Option<Expr> {
    let null = || Expr::null(expr.data_type().clone());
    match expr.kind() {
        ExprKind::Aggregate(call) | ExprKind::Window(WindowCall { call, .. }) if call.function.is(&COUNT) => {
            if call.args.iter().all(is_null_literal) {
                return Some(lit(0i64));
            }
            let counts_rows =
                !call.distinct && !call.args.iter().any(Expr::is_nullable) && call.args != [lit(1)];
            counts_rows.then(|| with_call(expr, AggregateCall { args: vec![lit(1)], ..call.clone() }))
        }
        ExprKind::IsNull(operand) if !operand.is_nullable() => Some(lit(false)),
        ExprKind::IsNotNull(operand) if !operand.is_nullable() => Some(lit(true)),
        ExprKind::Comparison { op: ComparisonOp::NullSafeEqual, left, right } => {
            let sides = [(left, right), (right, left)];
            sides.iter().find(|(side, _)| is_null_literal(side)).map(|(_, other)| other.test_null())
        }
        ExprKind::Coalesce(args) => {
            let kept: Vec<Expr> = args.iter().filter(|arg| !is_null_literal(arg)).cloned().collect();
            let reachable =
                kept.iter().position(|arg| !arg.is_nullable()).map_or(kept.len(), |last| last + 1);
            match &kept[..] {
                [] => Some(null()),
                [only] => Some(only.clone()),
                _ => (reachable < args.len()).then(|| ExprKind::Coalesce(kept[..reachable].to_vec()).into()),
            }
        }
        // Not even NULL is in an empty list, except in older Sparks.
        ExprKind::InSubquery { values, query } if values.len() == 1 && is_null_literal(&values[0]) => {
            if optimizer.conf.get(&LEGACY_NULL_IN_EMPTY_LIST).unwrap_or(!optimizer.dialect.ansi) {
                return Some(null());
            }
            let has_rows =
                Expr::from(Subquery { kind: SubqueryKind::Exists, ..query.as_subquery()?.clone() });
            Some(has_rows.then_else(&null(), &lit(false)))
        }
        ExprKind::In { value, list } if is_null_literal(value) && !list.is_empty() => Some(null()),
        _ => (expr.is_null_intolerant() && expr.children().into_iter().any(is_null_literal)).then(null),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn known_nullness_is_folded() {
        after(NullPropagation, "SELECT a + NULL, id IS NULL FROM t, range(3)")
            .has("Project [null AS (a + NULL), false AS (id IS NULL)]");
    }

    #[test]
    fn a_nullable_column_is_tested() {
        after(NullPropagation, "SELECT a IS NULL FROM t").is_unchanged();
    }
}
