//! Moves a filter below the projection, aggregate, window, sort, generator or union that it reads.
//!
//! That is right when the condition gives the same answer for a row before the operator as after it. It never
//! is below a limit, which would then pick other rows.
//!
//! ```sql
//! SELECT * FROM (SELECT a, count(*) AS n FROM t GROUP BY a) WHERE a > 5 AND n > 1L
//! ```

use super::passage::Passage;
use crate::columns::Substitution;
use crate::prelude::*;

/// Each input of a union gets a copy of a condition. This is how many nodes the copies may have together.
const MOST_COPIED: usize = 500_000;

pub(crate) struct PushPredicateThroughNonJoin;

impl Rule<Optimizer> for PushPredicateThroughNonJoin {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Filter, push_through_non_join))
    }
}

pub(super) fn push_through_non_join(node: &Plan) -> Option<Plan> {
    let PlanKind::Filter { condition, child: operator } = node.kind() else { return None };
    // A column that is both below and in a subquery would become ambiguous when that turns into a join.
    let is_below = |column| operator.children().iter().any(|input| input.output_set().contains(column));
    if condition.subqueries().flat_map(|subquery| subquery.plan.columns()).any(is_below) {
        return None;
    }
    let split = |can_pass: &dyn Fn(&Expr) -> bool| {
        let (passing, staying): (Vec<Expr>, Vec<Expr>) =
            condition.conjuncts().into_iter().partition(|term| can_pass(term));
        Some((Expr::all_of(passing)?, staying))
    };
    match operator.kind() {
        PlanKind::Project { list, child } if list.iter().all(Expr::is_deterministic) => {
            let aliases = Substitution::of_aliases(list);
            // The projection still computes its aliases, so a condition that moves computes them a second time.
            let is_affordable = |term: &Expr| {
                !term.attributes().filter_map(|column| aliases.get(column)).any(is_expensive)
                    && !aliases.bloats(term)
            };
            let (passing, staying) = split(&is_affordable)?;
            Some(operator.with_child(child.filter(aliases.apply(&passing))).filter_all(staying))
        }
        PlanKind::Union(inputs) => {
            let is_affordable = |term: &Expr| term.extent().size as usize * inputs.len() <= MOST_COPIED;
            let (passing, staying) = split(&|term| term.is_deterministic() && is_affordable(term))?;
            let filtered =
                |input: &Plan| input.filter(Substitution::by_position(operator, input).apply(&passing));
            Some(operator.map_children(filtered).filter_all(staying))
        }
        _ => {
            let passage = Passage::through(operator)?;
            let (passing, staying) =
                split(&|term| term.is_deterministic() && passage.admits(term, &AttributeSet::default()))?;
            Some(operator.with_child(passage.input.filter(passage.restate(&passing))).filter_all(staying))
        }
    }
}

/// Whether `value` matches a pattern, which costs far more than a comparison or arithmetic.
fn is_expensive(value: &Expr) -> bool {
    let takes_pattern = |name: &str| matches!(name, "like" | "rlike") || name.starts_with("regexp");
    value.contains(Pattern::Call)
        && value.nodes().any(
            |part| matches!(part.kind(), ExprKind::Call { function, .. } if takes_pattern(function.name)),
        )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after_alone;

    #[test]
    fn only_the_condition_on_the_key_passes() {
        after_alone(
            PushPredicateThroughNonJoin,
            "SELECT * FROM (SELECT a, count(*) AS n FROM t GROUP BY a) WHERE a > 5 AND n > 1L",
        )
        .has("Filter (n > 1) Aggregate [a], [a, count(1) AS n] Filter (a > 5)");
    }

    #[test]
    fn grouping_hides_the_sign_of_zero() {
        after_alone(PushPredicateThroughNonJoin, "SELECT * FROM (SELECT DISTINCT * FROM VALUES (-0D), (0D) AS v(d)) WHERE CAST(d AS STRING) = '-0.0'").is_unchanged();
    }
}
