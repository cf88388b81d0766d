//! Removes the parts of a filter that are known to hold, and the whole input of one that never does.
//!
//! ```sql
//! SELECT * FROM (SELECT * FROM t WHERE a > 5 LIMIT 3) WHERE a > 5
//! ```

use crate::columns::empty_like;
use crate::prelude::*;

pub(crate) struct PruneFilters;

impl Rule<Optimizer> for PruneFilters {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Filter, |node| {
            let PlanKind::Filter { condition, child } = node.kind() else { return None };
            match condition.as_literal() {
                Some(Value::Boolean(true)) => Some(child.clone()),
                Some(_) => Some(empty_like(child)),
                None => {
                    let (known, open): (Vec<Expr>, Vec<Expr>) = condition
                        .conjuncts()
                        .into_iter()
                        .partition(|term| child.constraints().contains(term));
                    (!known.is_empty()).then(|| child.filter_all(open))
                }
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_known_condition_goes() {
        after(PruneFilters, "SELECT * FROM (SELECT * FROM t WHERE a > 5 LIMIT 3) WHERE a > 5")
            .starts_with("GlobalLimit 3");
    }

    #[test]
    fn an_unknown_one_stays() {
        after(PruneFilters, "SELECT * FROM (SELECT * FROM t WHERE a > 5 LIMIT 3) WHERE a > 6").is_unchanged();
    }
}
