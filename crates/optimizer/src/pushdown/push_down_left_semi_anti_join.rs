//! Moves a semi or anti join down its left input. Such a join is only a filter, so it can go where one can.
//!
//! It passes an aggregate only if its right side can be broadcast. Otherwise it would shuffle the rows before
//! they are grouped, when there are more of them.
//!
//! ```sql
//! SELECT a FROM t EXCEPT SELECT x FROM u
//! ```

use catalyst_logical::EquiJoinKeys;
use catalyst_types::settings::AUTO_BROADCAST_JOIN_THRESHOLD;

use super::passage::Passage;
use crate::columns::Substitution;
use crate::joins::rejoin;
use crate::prelude::*;

pub(crate) struct PushDownLeftSemiAntiJoin;

impl Rule<Optimizer> for PushDownLeftSemiAntiJoin {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Join, |node| {
            let PlanKind::Join { left, right, join_type, condition, .. } = node.kind() else { return None };
            // A column that is both below and on the right would become ambiguous.
            let clashes = |below: &Plan| !below.output_set().is_disjoint(right.output_set());
            if !join_type.is_semi_or_anti()
                || left.children().into_iter().any(clashes)
                || !condition.iter().all(Expr::is_deterministic)
                || left.expressions().into_iter().any(Expr::has_correlated_subquery)
            {
                return None;
            }
            let join_below = |input: &Plan, columns: &Substitution| {
                rejoin(node, input, right, condition.as_ref().map(|condition| columns.apply(condition)))
            };
            let is_broadcast = || {
                let keys = EquiJoinKeys::extract(left, right, condition.as_ref(), optimizer.dialect.zone);
                let threshold = optimizer.conf.get(&AUTO_BROADCAST_JOIN_THRESHOLD).0 as f64;
                !keys.left.is_empty() && right.size_in_bytes() <= threshold
            };
            match left.kind() {
                PlanKind::Project { list, child } => {
                    // Below the projection, the join would have to compute its keys a second time.
                    let is_plain =
                        |item: &Expr| condition.is_none() || item.without_alias().children().is_empty();
                    let can_pass = list.iter().all(|item| item.is_deterministic() && is_plain(item));
                    can_pass.then(|| left.with_child(join_below(child, &Substitution::of_aliases(list))))
                }
                PlanKind::Union(_) => Some(
                    left.map_children(|input| join_below(input, &Substitution::by_position(left, input))),
                ),
                PlanKind::Aggregate { .. } if !is_broadcast() => None,
                _ => push_terms(node),
            }
        }))
    }
}

fn push_terms(join: &Plan) -> Option<Plan> {
    let PlanKind::Join { left, right, join_type, condition, .. } = join.kind() else { return None };
    let passage = Passage::through(left)?;
    let terms = condition.iter().flat_map(Expr::conjuncts);
    let (passing, staying): (Vec<Expr>, Vec<Expr>) =
        terms.partition(|term| passage.admits(term, right.output_set()));
    // A term of a semi join that reads only the left is a plain filter. Of an anti join, it is not.
    let can_stay = |term: &Expr| *join_type == JoinType::LeftSemi && term.reads_only(left.output_set());
    if (passing.is_empty() && condition.is_some()) || !staying.iter().all(can_stay) {
        return None;
    }
    let condition = Expr::all_of(passing).map(|passing| passage.restate(&passing));
    Some(left.with_child(rejoin(join, passage.input, right, condition)).filter_all(staying))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn it_passes_a_projection() {
        after(PushDownLeftSemiAntiJoin, "SELECT a FROM t EXCEPT SELECT x FROM u")
            .has("Project [a] Join LeftAnti, (a <=> x) t");
    }

    #[test]
    fn it_does_not_pass_a_limit() {
        after(PushDownLeftSemiAntiJoin, "(SELECT * FROM t LIMIT 3) EXCEPT SELECT * FROM u").is_unchanged();
    }
}
