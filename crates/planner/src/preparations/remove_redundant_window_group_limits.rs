//! Removes the first pass of a window group limit when no exchange came after it.
//!
//! That pass is only there to shrink what is exchanged.
//!
//! ```sql
//! SELECT * FROM (SELECT rank() OVER (PARTITION BY k ORDER BY n) r FROM counts_by_k) WHERE r = 1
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
