//! Sorts again after sorted rows are gathered for a limit or an offset.
//!
//! An exchange delivers partitions in whatever order they arrive, so the order of an `ORDER BY` is lost in it, and
//! the wrong rows would be kept.
//!
//! ```sql
//! SELECT sum(price) FROM (SELECT price FROM orders ORDER BY day OFFSET 10)
//! ```

use catalyst_expressions::{AttributeSet, Expr, SortOrder};
use catalyst_tree::{Pattern, Rule, TreeNode, with_stack};
use catalyst_types::Result;

use crate::SparkPlanKind::*;
use crate::{Planner, Shuffle, SparkPlan};

pub(super) struct InsertSortForLimitAndOffset;

impl Rule<Planner> for InsertSortForLimitAndOffset {
    fn apply(&self, plan: &SparkPlan, _: &Planner) -> Result<SparkPlan> {
        Ok(plan.transform_down(Pattern::Limit, |limit| {
            let GlobalLimit { child: exchange, .. } = limit.kind() else { return None };
            let Exchange { shuffle: Shuffle::Single, child } = exchange.kind() else { return None };
            let (order, widened) = with_sort_columns(child)?;
            let sorted = exchange.with_child(widened).sort_locally(order.to_vec());
            let has_extra_columns = sorted.output().len() > child.output().len();
            Some(limit.with_child(if has_extra_columns {
                sorted.project(Expr::columns(child.output()))
            } else {
                sorted
            }))
        }))
    }
}

/// If `plan` is in the order of a global sort: that order, and `plan` with the columns that it needs added.
fn with_sort_columns(plan: &SparkPlan) -> Option<(&[SortOrder], SparkPlan)> {
    match plan.kind() {
        Sort { order, global: true, .. } => Some((order, plan.clone())),
        LocalLimit { child, .. } | Filter { child, .. } => {
            let (order, child) = with_stack(|| with_sort_columns(child))?;
            Some((order, plan.with_child(child)))
        }
        Project { list, child } => {
            let (order, child) = with_stack(|| with_sort_columns(child))?;
            let mut given: AttributeSet = plan.output().iter().collect();
            let missing =
                order.iter().flat_map(|key| key.child.attributes()).filter(|column| given.insert(column));
            Some((order, child.project([list.clone(), Expr::columns(missing)].concat())))
        }
        _ => None,
    }
}
