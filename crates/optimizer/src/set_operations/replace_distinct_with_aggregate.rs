//! Rewrites `DISTINCT`, which is also what `UNION` adds to `UNION ALL`, as a grouping by every column.
//!
//! ```sql
//! SELECT DISTINCT a, b FROM t
//! ```
//!
//! becomes `SELECT a, b FROM t GROUP BY a, b`.

use crate::prelude::*;

pub(crate) struct ReplaceDistinctWithAggregate;

impl Rule<Optimizer> for ReplaceDistinctWithAggregate {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Distinct, |node| {
            let PlanKind::Distinct(child) = node.kind() else { return None };
            let columns = Expr::columns(child.output());
            Some(child.aggregate(columns.clone(), columns))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn every_column_is_a_key() {
        after(ReplaceDistinctWithAggregate, "SELECT DISTINCT a, b FROM t").has("Aggregate [a, b], [a, b]");
    }

    #[test]
    fn union_all_keeps_duplicates() {
        after(ReplaceDistinctWithAggregate, "SELECT a FROM t UNION ALL SELECT x FROM u").is_unchanged();
    }
}
