//! Removes the first pass of a window group limit when no exchange came after it.
//!
//! That pass is only there to shrink what is exchanged.
//!
//! ```sql
//! WITH counts AS (SELECT a, count(*) AS n FROM t GROUP BY a)
//! SELECT * FROM (SELECT a, rank() OVER (PARTITION BY a ORDER BY n) AS r FROM counts) WHERE r = 1
//! ```

use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::SparkPlanKind::WindowGroupLimit;
use crate::{Planner, SparkPlan};

pub(super) struct RemoveRedundantWindowGroupLimits;

impl Rule<Planner> for RemoveRedundantWindowGroupLimits {
    fn apply(&self, plan: &SparkPlan, _: &Planner) -> Result<SparkPlan> {
        Ok(plan.transform_down(Pattern::Window, |plan| {
            let WindowGroupLimit(last) = plan.kind() else { return None };
            let WindowGroupLimit(first) = last.child.kind() else { return None };
            (first.partial && !last.partial).then(|| plan.with_child(first.child.clone()))
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn the_first_pass_stays_only_below_an_exchange() {
        assert_eq!(
            shape(&top_ranked(&table())),
            "WindowGroupLimit Sort Exchange WindowGroupLimit Sort LocalTableScan"
        );
        assert_eq!(
            shape(&top_ranked(&distributed(&table(), &["k"], 3))),
            "WindowGroupLimit Sort Exchange LocalTableScan"
        );
    }
}
