//! Removes a projection that gives its input's columns unchanged and in order.
//!
//! ```sql
//! SELECT * FROM t
//! ```

use crate::columns::standing_in;
use crate::prelude::*;

pub(crate) struct RemoveNoopOperators;

impl Rule<Optimizer> for RemoveNoopOperators {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Project, |node| {
            let PlanKind::Project { child, .. } = node.kind() else { return None };
            if !node.has_output_of(child) {
                return None;
            }
            // `SELECT A` may spell a column differently, and the user expects that spelling in the result.
            let same_names =
                node.output().iter().zip(child.output()).all(|(own, below)| own.name == below.name);
            let respelled = |items: &[Expr]| {
                items.iter().zip(node.output()).map(|(item, own)| respell(item, own)).collect()
            };
            match child.kind() {
                _ if same_names => Some(child.clone()),
                PlanKind::Project { list, child } => Some(child.project(respelled(list))),
                PlanKind::Aggregate { grouping, list, child } => {
                    Some(child.aggregate(grouping.clone(), respelled(list)))
                }
                _ => None,
            }
        }))
    }
}

fn respell(item: &Expr, like: &Attribute) -> Expr {
    match item.as_attribute() {
        Some(column) => column.with_name(like.name.clone()).into(),
        None => standing_in(item.without_alias(), like),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn select_star_goes() {
        after(RemoveNoopOperators, "SELECT * FROM t").starts_with("t");
    }

    #[test]
    fn a_reordering_stays() {
        after(RemoveNoopOperators, "SELECT b, a, s FROM t").is_unchanged();
    }
}
