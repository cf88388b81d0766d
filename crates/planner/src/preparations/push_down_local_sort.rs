//! Makes one sort do the work of two, when the upper one only adds keys to the lower one.
//!
//! The wider order moves down through projections, which keep their rows in order. It stops at a filter, below
//! which there would be more rows to sort.
//!
//! ```sql
//! SELECT k, v, first(s) FROM (SELECT * FROM t SORT BY k) GROUP BY k, v  -- sorts once, by k and v
//! ```

use catalyst_expressions::{Expr, SortOrder};
use catalyst_tree::{Pattern, Rule, TreeNode, with_stack};
use catalyst_types::Result;

use crate::SparkPlanKind::*;
use crate::{Planner, SparkPlan};

pub(super) struct PushDownLocalSort;

impl Rule<Planner> for PushDownLocalSort {
    fn apply(&self, plan: &SparkPlan, _: &Planner) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Sort, |plan| match plan.kind() {
            Sort { order, global: false, child } => widen_sort(child, order.clone()),
            _ => None,
        }))
    }
}

/// `plan` in the order `wider`, if a sort in it can be changed to give that.
fn widen_sort(plan: &SparkPlan, wider: Vec<SortOrder>) -> Option<SparkPlan> {
    match plan.kind() {
        Sort { order, global: false, child } if order.len() < wider.len() => {
            Some(child.sort_locally(wider)).filter(|widened| widened.is_sorted_by(order))
        }
        Project { list, child } if list.iter().all(Expr::is_deterministic) => {
            let below = |key: &SortOrder| {
                let id = key.child.as_attribute()?.id;
                let item = &list[plan.output().iter().position(|column| column.id == id)?];
                Some(key.with_child(item.without_alias().as_attribute()?.into()))
            };
            let wider = wider.iter().map(below).collect::<Option<_>>()?;
            Some(plan.with_child(with_stack(|| widen_sort(child, wider))?))
        }
        _ => None,
    }
}
