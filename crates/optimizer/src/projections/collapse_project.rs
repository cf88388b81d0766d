//! Merges a projection into the projection or aggregate below it, by writing out the aliases that it reads.
//!
//! That must not repeat work or change a result, so an alias that is read twice has to be cheap, and none that
//! is read may be nondeterministic.
//!
//! ```sql
//! SELECT c * 2 FROM (SELECT a + b AS c FROM t)
//! ```

use catalyst_expressions::ExprId;
use hashbrown::HashMap;

use crate::columns::{Substitution, is_cheap, passes_on};
use crate::expressions::{extract_from_constructor, is_constructor};
use crate::prelude::*;

pub(crate) struct CollapseProject;

impl Rule<Optimizer> for CollapseProject {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Project, |node| {
            let PlanKind::Project { list: upper, child } = node.kind() else { return None };
            match child.kind() {
                // A correlated subquery becomes a join below its operator, where the groups are not made yet.
                PlanKind::Aggregate { .. } if upper.iter().any(Expr::has_correlated_subquery) => None,
                PlanKind::Aggregate { grouping, list, child } => {
                    Some(child.aggregate(grouping.clone(), merge(upper, list)?))
                }
                // New names mean the same on either side of a shuffle.
                PlanKind::Repartition { child: below, .. } if passes_on(upper, below) => {
                    Some(child.with_child(collapse_projections(&node.with_child(below.clone()))?))
                }
                _ => collapse_projections(node),
            }
        }))
    }
}

/// One projection that does the work of `plan`, if that is a projection of a projection.
pub(crate) fn collapse_projections(plan: &Plan) -> Option<Plan> {
    let PlanKind::Project { list: upper, child } = plan.kind() else { return None };
    let PlanKind::Project { list: lower, child } = child.kind() else { return None };
    Some(child.project(merge(upper, lower)?))
}

fn merge(upper: &[Expr], lower: &[Expr]) -> Option<Vec<Expr>> {
    let aliases = Substitution::of_aliases(lower);
    let mut costly_reads = HashMap::new();
    upper
        .iter()
        .all(|item| can_inline(item, &aliases, &mut costly_reads))
        .then(|| aliases.apply_to_list(upper))
}

fn can_inline(expr: &Expr, aliases: &Substitution, costly_reads: &mut HashMap<ExprId, usize>) -> bool {
    if let Some(column) = expr.as_attribute() {
        let Some(value) = aliases.get(column) else { return true };
        let reads = costly_reads.entry(column.id).or_default();
        *reads += usize::from(!is_cheap(value));
        return value.is_deterministic() && *reads <= 1;
    }
    // `struct(a, b).a` will become `a`, so reading a field does not repeat the work of building the struct.
    let built = expr.children().first().and_then(|first| aliases.get(first.as_attribute()?));
    if built.is_some_and(|built| is_constructor(built) && built.is_deterministic())
        && extract_from_constructor(&aliases.apply(expr)).is_some_and(|part| is_cheap(&part))
    {
        return true;
    }
    with_stack(|| expr.children().into_iter().all(|child| can_inline(child, aliases, costly_reads)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn an_alias_that_is_read_once_is_written_out() {
        after(CollapseProject, "SELECT c * 2 FROM (SELECT a + b AS c FROM t)")
            .has("Project [((a + b) * 2) AS (c * 2)] t");
    }

    #[test]
    fn work_is_not_repeated() {
        after(CollapseProject, "SELECT c * c FROM (SELECT a + b AS c FROM t)").is_unchanged();
    }
}
