//! Samples rows with an ordinary filter, whose condition draws a random number for each.
//!
//! ```sql
//! SELECT a FROM t TABLESAMPLE (50 PERCENT) REPEATABLE (7)
//! ```
//!
//! ```text
//! Sample 0.0, 0.5, false, 7 (scan)  =>  Filter (rand(7) < 0.5) (scan)
//! ```

use catalyst_planner::SparkPlan;
use catalyst_planner::SparkPlanKind::{Filter, Sample};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;

pub struct SampleToFilter;

impl Rule<Lowering> for SampleToFilter {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Nondeterministic, |node| match node.kind() {
            Sample { keeps, child, .. } => {
                Some(Filter { condition: keeps.clone(), child: child.clone() }.into())
            }
            _ => None,
        }))
    }
}
