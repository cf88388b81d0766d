//! Makes one sort do the work of two, when the upper one only adds keys to the lower one.
//!
//! The wider order moves down through projections and windows, which keep their rows in order. It stops at a filter,
//! below which there would be more rows to sort.
//!
//! ```sql
//! SELECT a, rank() OVER (PARTITION BY a ORDER BY b) AS n FROM (SELECT * FROM t CLUSTER BY a)  -- sorts once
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
        Window(window)
            if wider.iter().all(|key| key.child.reads_only(&window.child.output().iter().collect())) =>
        {
            let child = with_stack(|| widen_sort(&window.child, wider))?;
            Some(plan.with_child(child))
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

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn a_wider_sort_replaces_a_narrower_one_through_an_alias() {
        let narrow = sorted(&table(), &["k"], false);
        let renamed = narrow.project(vec![col(&narrow, "k").alias("x"), col(&narrow, "v")]);
        let expected = "\
*(1) Project [k AS x, v]
+- *(1) Sort [k ASC NULLS FIRST, v ASC NULLS FIRST], false, 0
   +- *(1) LocalTableScan [k, v, s, d]
";
        assert_eq!(text(&planned(&sorted(&renamed, &["x", "v"], false))), expected);
    }

    #[test]
    fn it_stops_at_a_filter_and_at_another_order() {
        let narrow = sorted(&table(), &["k"], false);
        assert_eq!(
            shape(&sorted(&narrow.filter(lit(true)), &["k", "v"], false)),
            "Sort Filter Sort LocalTableScan"
        );
        assert_eq!(shape(&sorted(&narrow, &["v", "k"], false)), "Sort Sort LocalTableScan");
    }

    #[test]
    fn one_sort_serves_two_windows() {
        let query = windowed(&windowed(&table(), &["k"]), &["k", "v"]);
        assert_eq!(shape(&query), "Window Window Sort Exchange LocalTableScan");
    }
}
