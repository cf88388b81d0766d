//! Removes a `SORT BY` whose input is already in that order.
//!
//! ```sql
//! SELECT id FROM range(10) SORT BY id
//! ```

use catalyst_expressions::SortOrder;

use crate::columns::Substitution;
use crate::prelude::*;

pub(crate) struct RemoveRedundantSorts;

impl Rule<Optimizer> for RemoveRedundantSorts {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Sort, |node| {
            let PlanKind::Sort { order, global: false, child } = node.kind() else { return None };
            is_sorted(child, order).then(|| child.clone())
        }))
    }
}

/// Whether each partition of `plan` is in the `wanted` order.
fn is_sorted(plan: &Plan, wanted: &[SortOrder]) -> bool {
    let starts = |actual: &[SortOrder]| {
        let same = |(a, b): (&SortOrder, &SortOrder)| {
            a.child.semantic_eq(&b.child) && a.with_child(b.child.clone()) == *b
        };
        wanted.len() <= actual.len() && actual.iter().zip(wanted).all(same)
    };
    with_stack(|| match plan.kind() {
        PlanKind::Sort { order, .. } => starts(order),
        PlanKind::Range(range) if range.step > 0 => starts(&[SortOrder::ascending((&range.output).into())]),
        PlanKind::Range(range) => starts(&[SortOrder::descending((&range.output).into())]),
        PlanKind::Project { list, child } => {
            let aliases = Substitution::of_aliases(list);
            is_sorted(
                child,
                &wanted.iter().map(|key| key.with_child(aliases.apply(&key.child))).collect::<Vec<_>>(),
            )
        }
        PlanKind::Filter { child, .. } | PlanKind::LocalLimit { child, .. } => is_sorted(child, wanted),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_range_is_in_order() {
        after(RemoveRedundantSorts, "SELECT id FROM range(10) SORT BY id").starts_with("Range");
    }

    #[test]
    fn but_not_in_reverse_order() {
        after(RemoveRedundantSorts, "SELECT id FROM range(10) SORT BY id DESC").is_unchanged();
    }
}
