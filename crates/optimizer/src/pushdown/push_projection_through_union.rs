//! Computes a projection in each input of a union, where it can merge with the projections already there.
//!
//! ```sql
//! SELECT a + 1 FROM (SELECT a FROM t UNION ALL SELECT x FROM u)
//! ```

use crate::columns::Substitution;
use crate::prelude::*;

pub(crate) struct PushProjectionThroughUnion;

impl Rule<Optimizer> for PushProjectionThroughUnion {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Union, |node| {
            let PlanKind::Project { list, child } = node.kind() else { return None };
            Some(PlanKind::Union(project_each_input(list, child)?).into())
        }))
    }
}

/// Each input of `union` under its own copy of a select list. The first keeps the list's ids.
pub(crate) fn project_each_input(list: &[Expr], union: &Plan) -> Option<Vec<Plan>> {
    let PlanKind::Union(inputs) = union.kind() else { return None };
    // The union takes its ids from the first input, and they must all differ.
    let first = inputs[0].project(list.to_vec());
    if first.repeats_a_column()
        || list.iter().any(|item| !item.is_deterministic() || item.has_correlated_subquery())
    {
        return None;
    }
    let copy_for = |input: &Plan| {
        let columns = Substitution::by_position(union, input);
        input.project(list.iter().map(|item| columns.apply(item)).collect()).with_fresh_ids()
    };
    Some(std::iter::once(first).chain(inputs[1..].iter().map(copy_for)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn each_input_computes_its_own() {
        after(PushProjectionThroughUnion, "SELECT a + 1 FROM (SELECT a FROM t UNION ALL SELECT x FROM u)")
            .has("Project [(x + 1) AS (a + 1)]");
    }

    #[test]
    fn duplicates_are_removed_first() {
        after(PushProjectionThroughUnion, "SELECT a % 2 FROM (SELECT * FROM t UNION SELECT * FROM u)")
            .is_unchanged();
    }
}
