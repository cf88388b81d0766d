//! Removes constant sort keys, and any sort whose order is lost before it can be seen.
//!
//! Another sort, a join and most aggregates do not care what order their input is in. A limit does, so the
//! search for needless sorts stops there.
//!
//! ```sql
//! SELECT count(*) FROM (SELECT * FROM t ORDER BY a)
//! ```

use catalyst_expressions::AggregateCall;
use catalyst_functions::{AVG, COUNT, MAX, MIN, SUM};

use crate::aggregates::aggregate_calls;
use crate::prelude::*;

pub(crate) struct EliminateSorts;

impl Rule<Optimizer> for EliminateSorts {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Sort, |node| match node.kind() {
            PlanKind::Sort { order, global, child } if order.iter().any(|key| key.child.is_foldable()) => {
                let order: Vec<_> = order.iter().filter(|key| !key.child.is_foldable()).cloned().collect();
                let child = child.clone();
                Some(if order.is_empty() {
                    child
                } else {
                    PlanKind::Sort { order, global: *global, child }.into()
                })
            }
            PlanKind::Sort { global, .. } => Some(node.map_children(|input| unsorted(input, *global))),
            PlanKind::Join { condition, .. } if condition.iter().all(Expr::is_deterministic) => {
                Some(node.map_children(|side| unsorted(side, true)))
            }
            PlanKind::Aggregate { list, .. } if aggregate_calls(list).all(ignores_order) => {
                Some(node.map_children(|input| unsorted(input, true)))
            }
            _ => None,
        }))
    }
}

/// `plan` without the sorts that decide its order. A global sort also decides which partition a row is in, so
/// it goes only if `even_global`.
fn unsorted(plan: &Plan, even_global: bool) -> Plan {
    match plan.kind() {
        PlanKind::Sort { global, child, .. } if even_global || !global => {
            with_stack(|| unsorted(child, even_global))
        }
        PlanKind::Project { .. } | PlanKind::Filter { .. }
            if plan.contains(Pattern::Sort) && plan.expressions_are_deterministic() =>
        {
            plan.map_children(|child| unsorted(child, even_global))
        }
        PlanKind::Repartition { .. } | PlanKind::RepartitionByExpression { .. }
            if plan.expressions_are_deterministic() =>
        {
            plan.map_children(|child| unsorted(child, true))
        }
        _ => plan.clone(),
    }
}

fn ignores_order(call: &AggregateCall) -> bool {
    let is = |function| call.function.is(function);
    // Floating-point addition rounds differently in a different order.
    is(&MIN) || is(&MAX) || is(&COUNT) || ((is(&SUM) || is(&AVG)) && !call.args[0].data_type().is_floating())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_count_needs_no_order() {
        after(EliminateSorts, "SELECT count(*) FROM (SELECT * FROM t ORDER BY a)")
            .has("AS count(1)] Project Project [a] t");
    }

    #[test]
    fn a_limit_does() {
        after(EliminateSorts, "SELECT count(b) FROM (SELECT * FROM t ORDER BY a LIMIT 2)").is_unchanged();
    }
}
