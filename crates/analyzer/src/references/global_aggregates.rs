//! Turns a select list that holds an aggregate function into an aggregate over all of the rows.
//!
//! The parser cannot do this, since it does not know which names are aggregates.
//!
//! ```sql
//! SELECT count(*) FROM range(5)
//! ```

use catalyst_expressions::Expr;
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule};
use catalyst_types::Result;

use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct GlobalAggregates;

impl Rule<Analyzer> for GlobalAggregates {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::AggregateCall, |operator| {
            let PlanKind::Project { list, child } = operator.kind() else { return Ok(None) };
            // Until all is resolved, an aggregate function may still turn out to be over a window.
            if !list.iter().all(Expr::is_resolved) || !operator.holds(Pattern::AggregateCall) {
                return Ok(None);
            }
            let (list, child) = (list.clone(), child.clone());
            Ok(Some(operator.replaced_by(PlanKind::Aggregate { grouping: Vec::new(), list, child })))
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
