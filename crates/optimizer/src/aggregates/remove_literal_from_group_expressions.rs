//! Drops constant grouping keys, which cannot tell two rows apart.
//!
//! One key must stay, because an aggregate with none gives a row even for an empty input.
//!
//! ```sql
//! SELECT a, count(*) FROM t GROUP BY a, 'all'
//! ```

use crate::prelude::*;

pub(crate) struct RemoveLiteralFromGroupExpressions;

impl Rule<Optimizer> for RemoveLiteralFromGroupExpressions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Aggregate, |node| {
            let PlanKind::Aggregate { grouping, list, child } = node.kind() else { return None };
            if !grouping.iter().any(Expr::is_foldable) {
                return None;
            }
            let varying: Vec<Expr> = grouping.iter().filter(|key| !key.is_foldable()).cloned().collect();
            Some(child.aggregate(if varying.is_empty() { vec![lit(0)] } else { varying }, list.clone()))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_constant_key_goes() {
        after(RemoveLiteralFromGroupExpressions, "SELECT a, count(*) FROM t GROUP BY a, 'all'")
            .has("Aggregate [a], ");
    }

    #[test]
    fn a_key_that_varies_stays() {
        after(RemoveLiteralFromGroupExpressions, "SELECT count(*) FROM t GROUP BY a").is_unchanged();
    }
}
