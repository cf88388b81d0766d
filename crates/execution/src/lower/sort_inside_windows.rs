//! Drops the sort below a window, and the group limits that only lighten its shuffle.
//!
//! Spark's window needs its input sorted within each partition, and may get that order free from a merge join that
//! is not run as one here. So the window operator always sorts for itself. A group limit is safe to drop, because
//! the filter or limit that it came from is still above the window.
//!
//! ```sql
//! SELECT a, rank() OVER (PARTITION BY a ORDER BY b) FROM t
//! ```
//!
//! ```text
//! Window (WindowGroupLimit (Sort (Exchange (WindowGroupLimit (Sort (scan))))))  =>  Window (Exchange (scan))
//! ```

use catalyst_expressions::{Expr, SortOrder};
use catalyst_planner::{SparkPlan, SparkPlanKind, Window, WindowGroupLimit};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;
use super::sorted_input::unsorted;

pub struct SortInsideWindows;

impl Rule<Lowering> for SortInsideWindows {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Window, |node| match node.kind() {
            SparkPlanKind::WindowGroupLimit(WindowGroupLimit { partition, order, child, .. }) => {
                Some(unsorted(child, &keys(partition, order)))
            }
            SparkPlanKind::Window(window) => {
                let child = unsorted(&window.child, &keys(&window.partition, &window.order));
                (!child.is_same(&window.child))
                    .then(|| SparkPlanKind::Window(Window { child, ..window.clone() }).into())
            }
            _ => None,
        }))
    }
}

fn keys(partition: &[Expr], order: &[SortOrder]) -> Vec<Expr> {
    partition.iter().chain(order.iter().map(|key| &key.child)).cloned().collect()
}
