//! Gives every reader of a nondeterministic CTE the same rows.
//!
//! `InlineCTE` has left its references in place, so no rule could reach into one reader's copy and change what it
//! draws. Now each becomes the same optimized plan under the same shuffle. The planner sees that the shuffles are
//! alike, and runs only one.
//!
//! ```sql
//! WITH dice AS (SELECT rand() AS r FROM t) SELECT * FROM dice EXCEPT ALL SELECT * FROM dice
//! ```

use hashbrown::HashMap;

use crate::prelude::*;
use crate::preparation::in_place_of;
use crate::subqueries::optimize_apart;

#[allow(clippy::upper_case_acronyms)] // Spark's name
pub(crate) struct ReplaceCTERefWithRepartition;

impl Rule<Optimizer> for ReplaceCTERefWithRepartition {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        // The rules of the query outside have yet to run on a subquery.
        if optimizer.is_in_subquery.get() {
            Ok(plan.clone())
        } else {
            replace(plan, &mut HashMap::new(), optimizer)
        }
    }
}

/// `shuffles` has those of the definitions that have been met.
fn replace(plan: &Plan, shuffles: &mut HashMap<u64, Plan>, optimizer: &Optimizer) -> Result<Plan> {
    plan.try_transform_up(Pattern::Cte, |node| {
        let PlanKind::CteRelationRef { id, .. } = node.kind() else {
            return node.try_map_subqueries(|inner| replace(inner, shuffles, optimizer)).map(Some);
        };
        let definition = optimizer.shared_ctes.borrow_mut().remove(id);
        if let Some(definition) = definition {
            let child =
                with_stack(|| replace(&optimize_apart(&definition, optimizer)?, shuffles, optimizer))?;
            let shuffle = PlanKind::RepartitionByExpression {
                keys: Vec::new(),
                by_range: false,
                partitions: None,
                child,
            };
            shuffles.insert(*id, shuffle.into());
        }
        Ok(shuffles.get(id).map(|shuffle| in_place_of(node, shuffle)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_filter_on_one_reader_stays_above_the_shuffle() {
        let query =
            "WITH q AS (SELECT a, rand(1) AS r FROM t) SELECT * FROM q UNION ALL SELECT * FROM q WHERE a > 1";
        after(ReplaceCTERefWithRepartition, query)
            .has("(a > 1)) Project [a AS a, r AS r] RepartitionByExpression Project [a, rand(1) AS r] t");
    }

    #[test]
    fn one_reader_needs_no_shuffle() {
        after(ReplaceCTERefWithRepartition, "WITH q AS (SELECT rand(1) FROM t) SELECT * FROM q")
            .is_unchanged();
    }
}
