//! Removes the projection over a scan when the scan already gives just those columns.
//!
//! A scan gives its columns in the order of its files. Another order matters to a parent that goes by
//! position, such as a union, but not to one that picks its columns by id, such as an aggregate.
//!
//! ```sql
//! SELECT DISTINCT * FROM (SELECT item, id FROM orders)  -- without DISTINCT, it would stay
//! ```

use catalyst_expressions::{Attribute, Expr};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::SparkPlanKind::*;
use crate::{Planner, SparkPlan};

pub(super) struct RemoveRedundantProjects;

impl Rule<Planner> for RemoveRedundantProjects {
    fn apply(&self, plan: &SparkPlan, _: &Planner) -> Result<SparkPlan> {
        Ok(remove(plan, true))
    }
}

fn remove(plan: &SparkPlan, order_matters: bool) -> SparkPlan {
    let matters_below = match plan.kind() {
        _ if !plan.contains(Pattern::Relation) => return plan.clone(),
        Project { list, child } if is_scan(child) && is_redundant(list, child.output(), order_matters) => {
            return child.clone();
        }
        Project { .. } | TakeOrderedAndProject { .. } | Aggregate(_) => false,
        Filter { .. } | Join(_) | Window(_) | Expand { .. } => order_matters,
        _ => true,
    };
    plan.map_children(|child| remove(child, matters_below))
}

fn is_scan(mut plan: &SparkPlan) -> bool {
    while let Filter { child, .. } = plan.kind() {
        plan = child;
    }
    matches!(plan.kind(), FileScan(_) | HiveTableScan(_))
}

fn is_redundant(list: &[Expr], input: &[Attribute], order_matters: bool) -> bool {
    let Some(mut picked) = list.iter().map(Expr::as_attribute).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let mut input: Vec<&Attribute> = input.iter().collect();
    if !order_matters {
        picked.sort_by_key(|column| column.id);
        input.sort_by_key(|column| column.id);
    }
    // A projection may know that a column is never NULL where the scan does not.
    picked.len() == input.len()
        && picked
            .iter()
            .zip(input)
            .all(|(picked, input)| picked.id == input.id && (picked.nullable || !input.nullable))
}

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn a_reordering_goes_only_below_an_operator_that_picks_by_id() {
        let t = files("csv");
        let reordered = t.project(vec![col(&t, "s"), col(&t, "k")]);
        assert_eq!(shape(&reordered), "Project FileScan");
        assert_eq!(shape(&grouped(&reordered, &["k", "s"])), "HashAggregate Exchange HashAggregate FileScan");
    }

    #[test]
    fn the_columns_in_the_order_of_the_files_need_no_projection() {
        let t = files("csv");
        assert_eq!(shape(&t.project(vec![col(&t, "k"), col(&t, "s")])), "FileScan");
    }
}
