//! Filters each side of a join by what a condition on both sides implies about that side alone.
//!
//! `(a = 1 AND x = 2) OR (a = 3 AND x = 4)` cannot move, but it implies `a = 1 OR a = 3`, which can.
//!
//! ```sql
//! SELECT * FROM t JOIN u ON (a = 1 AND x = 2) OR (a = 3 AND x = 4)
//! ```

use catalyst_logical::implied_for;

use crate::prelude::*;

pub(crate) struct PushExtraPredicateThroughJoin;

impl Rule<Optimizer> for PushExtraPredicateThroughJoin {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        // The condition stays in the join, so without this record each pass would add the same filters again.
        let mined_before = optimizer.mined_conditions.borrow().clone();
        Ok(plan.transform_down(Pattern::Join, |node| {
            let PlanKind::Join { left, right, join_type, condition: Some(condition), .. } = node.kind()
            else {
                return None;
            };
            if *join_type == JoinType::LeftSingle {
                return None;
            }
            let mut terms = condition.conjuncts();
            terms.retain(|term| {
                let spans_both = !term.reads_only(left.output_set()) && !term.reads_only(right.output_set());
                spans_both && term.is_deterministic() && !mined_before.contains(term)
            });
            optimizer.mined_conditions.borrow_mut().extend(terms.iter().cloned());
            let mut open = join_type.drops_unmatched().into_iter();
            Some(node.map_children(|side| match open.next() {
                Some(true) => {
                    side.filter_all(terms.iter().filter_map(|term| implied_for(term, side.output_set())))
                }
                _ => side.clone(),
            }))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn each_side_gets_its_alternatives() {
        after(
            PushExtraPredicateThroughJoin,
            "SELECT * FROM t JOIN u ON (a = 1 AND x = 2) OR (a = 3 AND x = 4)",
        )
        .has("Filter ((a = 1) OR (a = 3)) t Filter ((x = 2) OR (x = 4)) u");
    }

    #[test]
    fn an_alternative_on_the_other_side_implies_nothing() {
        after(PushExtraPredicateThroughJoin, "SELECT * FROM t JOIN u ON a = 1 OR x = 2").is_unchanged();
    }
}
