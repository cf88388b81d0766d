//! Sorts again after sorted rows are gathered for a limit or an offset.
//!
//! An exchange delivers partitions in whatever order they arrive, so the order of an `ORDER BY` is lost in
//! it, and the wrong rows would be kept.
//!
//! ```sql
//! SELECT sum(price) FROM (SELECT price FROM orders ORDER BY day OFFSET 2)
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
            let Exchange { shuffle: Shuffle::Single, child, .. } = exchange.kind() else { return None };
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

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn the_sort_keys_are_carried_through_the_exchange() {
        let t = table();
        let query = offset(&sorted(&t, &["v"], true).project(vec![col(&t, "k")]), 2).filter(lit(true));
        let expected = "\
*(2) Filter true
+- *(2) GlobalLimit -1, 2
   +- *(2) Project [k]
      +- *(2) Sort [v ASC NULLS FIRST], false, 0
         +- Exchange SinglePartition
            +- *(1) Project [k, v]
               +- *(1) Sort [v ASC NULLS FIRST], true, 0
                  +- Exchange rangepartitioning(v ASC NULLS FIRST, 4)
                     +- LocalTableScan [k, v, s, d]
";
        assert_eq!(text(&planned(&query)), expected);
    }

    #[test]
    fn a_local_sort_promises_no_order_to_keep() {
        let query = offset(&sorted(&table(), &["v"], false), 2).filter(lit(true));
        assert_eq!(shape(&query), "Filter GlobalLimit Exchange Sort LocalTableScan");
    }
}
