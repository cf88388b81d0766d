//! Tidies an `IN` list of literals: repeats go, one value becomes `=`, and many become a set.
//!
//! ```sql
//! SELECT * FROM t WHERE a IN (1, 2, 1)
//! ```

use catalyst_functions::NAMED_STRUCT;

use crate::prelude::*;

/// The most literals that stay a list.
const LONGEST_LIST: usize = 10;

pub(crate) struct OptimizeIn;

impl Rule<Optimizer> for OptimizeIn {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::In, |expr| {
            let ExprKind::In { value, list } = expr.kind() else { return None };
            if !list.iter().all(|item| item.as_literal().is_some()) {
                return None;
            }
            let distinct: Vec<Expr> = list.iter().cloned().collect::<ExprSet>().into_iter().collect();
            match &distinct[..] {
                [] => Some(lit(false)),
                [only] if value.as_call(&NAMED_STRUCT).is_none() => Some(value.equals(only)),
                many if many.len() > LONGEST_LIST => {
                    Some(ExprKind::InSet { value: value.clone(), set: many.into() }.into())
                }
                _ => (distinct.len() < list.len())
                    .then(|| ExprKind::In { value: value.clone(), list: distinct }.into()),
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn repeats_go() {
        after(OptimizeIn, "SELECT * FROM t WHERE a IN (1, 2, 1)").has("a IN (1,2)");
    }

    #[test]
    fn a_list_of_columns_stays() {
        after(OptimizeIn, "SELECT * FROM t WHERE a IN (b, b)").is_unchanged();
    }
}
