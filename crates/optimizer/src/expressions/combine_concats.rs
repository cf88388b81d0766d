//! Flattens nested concatenations into one, which copies each part only once.
//!
//! ```sql
//! SELECT s || '-' || s FROM t
//! ```

use catalyst_functions::CONCAT;

use crate::prelude::*;

pub(crate) struct CombineConcats;

impl Rule<Optimizer> for CombineConcats {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        let is_concat =
            |kind: &ExprKind| matches!(kind, ExprKind::Call { function, .. } if function.is(&CONCAT));
        Ok(plan.transform_expressions_down(Pattern::Call, |expr| {
            let is_nested = expr.as_call(&CONCAT)?.iter().any(|part| is_concat(part.kind()));
            is_nested.then(|| CONCAT.call(expr.flatten(is_concat), optimizer.dialect))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn nested_calls_merge() {
        after(CombineConcats, "SELECT s || '-' || s FROM t").has("concat(s, -, s)");
    }

    #[test]
    fn a_flat_call_stays() {
        after(CombineConcats, "SELECT concat(s, '-', s) FROM t").is_unchanged();
    }
}
