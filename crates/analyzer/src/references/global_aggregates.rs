//! Turns a select list that holds an aggregate function into an aggregate over all of the rows.
//!
//! The parser cannot do this, since it does not know which names are aggregates.
//!
//! ```sql
//! SELECT count(*) FROM range(5)
//! ```

use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::Analyzer;
use crate::analyzer::resolve_operators;

pub(crate) struct GlobalAggregates;

impl Rule<Analyzer> for GlobalAggregates {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::AggregateCall, |operator| {
            let PlanKind::Project { list, child } = operator.kind() else { return Ok(None) };
            let aggregate = || {
                operator.replaced_by(PlanKind::Aggregate {
                    grouping: Vec::new(),
                    list: list.clone(),
                    child: child.clone(),
                })
            };
            // Until then, an aggregate function may still turn out to be over a window.
            let is_ready = list.iter().all(|item| item.is_resolved());
            Ok((is_ready && list.iter().any(|item| item.contains(Pattern::AggregateCall))).then(aggregate))
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_an_aggregate_function_makes_an_aggregate() {
        assert_eq!(operators("SELECT -max(id) AS n FROM orders")[0], "Aggregate [-max(id) AS n]");
        assert_eq!(operators("SELECT -abs(id) AS n FROM orders")[0], "Project [-abs(id) AS n]");
    }
}
