//! Replaces a column that is defined as a constant by that constant, so that what reads it can be folded.
//!
//! ```sql
//! SELECT a FROM (SELECT a, 10 AS most FROM t) ORDER BY most, a
//! ```

use crate::columns::Substitution;
use crate::prelude::*;

pub(crate) struct FoldablePropagation;

impl Rule<Optimizer> for FoldablePropagation {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(propagate(plan).0)
    }
}

/// The rewritten plan, and those of its columns that are constant.
fn propagate(plan: &Plan) -> (Plan, Substitution) {
    if !plan.contains(Pattern::Alias) {
        return (plan.clone(), Substitution::default());
    }
    let mut inputs = Vec::new();
    let plan = plan.map_children(|child| {
        let (child, constants) = propagate(child);
        inputs.push(constants);
        child
    });
    let use_constants = |plan: &Plan, constants: &Substitution| {
        if constants.is_empty() { plan.clone() } else { plan.map_expressions(|expr| constants.apply(expr)) }
    };
    let last = inputs.pop().unwrap_or_default();
    match plan.kind() {
        PlanKind::Project { list, .. } | PlanKind::Aggregate { list, .. } => {
            // An alias that becomes constant only now is left for the next pass, which is when Spark sees it.
            let was_constant = |item: &Expr| match item.as_attribute() {
                Some(column) => last.get(column).is_some(),
                None => item.without_alias().is_foldable(),
            };
            let items = last.apply_to_list(list);
            let constant = items.iter().zip(list).filter(|(_, written)| was_constant(written));
            let constants = Substitution::of_aliases(constant.map(|(item, _)| item));
            let plan = match plan.kind() {
                _ if last.is_empty() => plan.clone(),
                PlanKind::Aggregate { grouping, child, .. } => {
                    child.aggregate(grouping.iter().map(|key| last.apply(key)).collect(), items)
                }
                _ => plan.children()[0].project(items),
            };
            (plan, constants)
        }
        PlanKind::Join { join_type, .. } => {
            let (mut left, right) = (inputs.pop().unwrap_or_default(), last);
            let plan = use_constants(&use_constants(&plan, &left), &right);
            // The columns of a side that an outer join pads are NULL in some rows, so they are not constant.
            if join_type.pads_left() {
                left = Substitution::default();
            }
            if !join_type.pads_right() && !join_type.is_semi_or_anti() {
                left.extend(right);
            }
            (plan, left)
        }
        PlanKind::Filter { .. }
        | PlanKind::Sort { .. }
        | PlanKind::Distinct(_)
        | PlanKind::Window { .. }
        | PlanKind::Expand { .. }
        | PlanKind::Generate(_)
        | PlanKind::Repartition { .. }
        | PlanKind::RepartitionByExpression { .. }
        | PlanKind::GlobalLimit { .. }
        | PlanKind::LocalLimit { .. }
        | PlanKind::Offset { .. } => (use_constants(&plan, &last), last),
        _ => (plan, Substitution::default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_constant_column_is_replaced() {
        after(FoldablePropagation, "SELECT a FROM (SELECT a, 10 AS most FROM t) ORDER BY most, a")
            .has("Sort [10 ASC");
    }

    #[test]
    fn the_padded_side_of_a_join_is_not_constant() {
        after(FoldablePropagation, "SELECT one + a FROM t LEFT JOIN (SELECT x, 1 AS one FROM u) ON a = x")
            .is_unchanged();
    }
}
