//! Flattens nested unions into one with many inputs.
//!
//! `UNION ALL` is associative. Under a `DISTINCT`, so is `UNION`: duplicates need to be removed only once.
//!
//! ```sql
//! SELECT a FROM t UNION SELECT x FROM u UNION SELECT b FROM t
//! ```

use crate::prelude::*;
use crate::projections::collapse_projections;
use crate::pushdown::project_each_input;

pub(crate) struct CombineUnions;

impl Rule<Optimizer> for CombineUnions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Union, |node| match node.kind() {
            PlanKind::Union(_) => Some(flatten(node, false)),
            PlanKind::Distinct(child) if matches!(child.kind(), PlanKind::Union(_)) => {
                Some(node.with_child(flatten(child, true)))
            }
            _ => None,
        }))
    }
}

fn flatten(union: &Plan, distinct: bool) -> Plan {
    let (mut inputs, mut pending) = (Vec::new(), vec![union.clone()]);
    while let Some(next) = pending.pop() {
        match parts(&next, distinct) {
            Some(parts) => pending.extend(parts.into_iter().rev()),
            None => inputs.push(next),
        }
    }
    if inputs.iter().eq(union.children()) {
        union.clone()
    } else {
        union.replaced_by(PlanKind::Union(inputs))
    }
}

/// The plans that can take the place of one input of a union.
fn parts(input: &Plan, distinct: bool) -> Option<Vec<Plan>> {
    let as_union = |plan: &Plan| {
        let plan = match plan.kind() {
            PlanKind::Distinct(child) if distinct => child,
            _ => plan,
        };
        matches!(plan.kind(), PlanKind::Union(_)).then(|| plan.clone())
    };
    match input.kind() {
        PlanKind::Project { list, child } => match as_union(child) {
            Some(union) if union.is_same(child) || !list.iter().any(Expr::can_tell_zeros_apart) => {
                project_each_input(list, &union)
            }
            // The plan of a correlated subquery still names the outer columns, so they must stay as they are.
            _ if list.iter().any(Expr::has_correlated_subquery) => None,
            _ => collapse_projections(input).map(|collapsed| vec![collapsed]),
        },
        _ => Some(as_union(input)?.children().into_iter().cloned().collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn duplicates_are_removed_once() {
        after(CombineUnions, "SELECT a FROM t UNION SELECT x FROM u UNION SELECT b FROM t")
            .has("Distinct Union false, false Project [a] t Project [x] u Project [b] t");
    }

    #[test]
    fn a_distinct_below_union_all_stays() {
        after(CombineUnions, "SELECT a FROM t UNION SELECT x FROM u UNION ALL SELECT b FROM t")
            .is_unchanged();
    }
}
