//! Moves a filter below the projection, aggregate, sort, generator or union that it reads.
//!
//! That is right when the condition gives the same answer for a row before the operator as after it. It never
//! is below a limit, which would then pick other rows.
//!
//! ```sql
//! SELECT * FROM (SELECT a, count(*) AS n FROM t GROUP BY a) WHERE a > 5 AND n > 1
//! ```

use super::passage::Passage;
use crate::columns::Substitution;
use crate::prelude::*;

pub(crate) struct PushPredicateThroughNonJoin;

impl Rule<Optimizer> for PushPredicateThroughNonJoin {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Filter, push_through_non_join))
    }
}

pub(super) fn push_through_non_join(node: &Plan) -> Option<Plan> {
    let PlanKind::Filter { condition, child: operator } = node.kind() else { return None };
    let split = |can_pass: &dyn Fn(&Expr) -> bool| {
        let (passing, staying): (Vec<Expr>, Vec<Expr>) =
            condition.conjuncts().into_iter().partition(|term| term.is_deterministic() && can_pass(term));
        Some((Expr::all_of(passing)?, staying))
    };
    match operator.kind() {
        PlanKind::Project { list, child } if list.iter().all(Expr::is_deterministic) => {
            Some(operator.with_child(child.filter(Substitution::of_aliases(list).apply(condition))))
        }
        PlanKind::Union(_) => {
            let (passing, staying) = split(&|_| true)?;
            let filtered =
                |input: &Plan| input.filter(Substitution::by_position(operator, input).apply(&passing));
            Some(operator.map_children(filtered).filter_all(staying))
        }
        _ => {
            let passage = Passage::through(operator)?;
            let (passing, staying) = split(&|term| passage.admits(term, &AttributeSet::default()))?;
            Some(operator.with_child(passage.input.filter(passage.restate(&passing))).filter_all(staying))
        }
    }
}
