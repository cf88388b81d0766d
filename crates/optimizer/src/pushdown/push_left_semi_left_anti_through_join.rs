//! Moves a semi or anti join into the one side of another join that it reads, unless that side is padded.
//!
//! ```sql
//! SELECT * FROM t JOIN u ON a = x LEFT SEMI JOIN range(5) ON b = id
//! ```

use crate::joins::rejoin;
use crate::prelude::*;

pub(crate) struct PushLeftSemiLeftAntiThroughJoin;

impl Rule<Optimizer> for PushLeftSemiLeftAntiThroughJoin {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Join, |node| {
            let PlanKind::Join { left: below, right: probed, join_type, condition, .. } = node.kind() else {
                return None;
            };
            let PlanKind::Join { left, right, join_type: lower_type, condition: lower_condition, .. } =
                below.kind()
            else {
                return None;
            };
            if !join_type.is_semi_or_anti()
                || !(lower_type.is_inner()
                    || matches!(lower_type, JoinType::LeftOuter | JoinType::RightOuter))
                || !condition.iter().all(Expr::is_deterministic)
            {
                return None;
            }
            let terms: Vec<Expr> = condition.iter().flat_map(Expr::conjuncts).collect();
            let reads =
                |term: &Expr, side: &Plan| term.attributes().any(|column| side.output_set().contains(column));
            let filtered = |side: &Plan| rejoin(node, side, probed, condition.clone());
            if !lower_type.pads_left() && !terms.iter().any(|term| reads(term, right)) {
                Some(rejoin(below, &filtered(left), right, lower_condition.clone()))
            } else if !lower_type.pads_right()
                && terms.iter().all(|term| reads(term, right) && !reads(term, left))
            {
                Some(rejoin(below, left, &filtered(right), lower_condition.clone()))
            } else {
                None
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn it_moves_to_the_side_that_it_reads() {
        after(
            PushLeftSemiLeftAntiThroughJoin,
            "SELECT * FROM t JOIN u ON a = x LEFT SEMI JOIN range(5) ON b = id",
        )
        .has("Join Inner, (a = x) Join LeftSemi");
    }

    #[test]
    fn a_padded_side_is_closed() {
        after(
            PushLeftSemiLeftAntiThroughJoin,
            "SELECT * FROM t LEFT JOIN u ON a = x LEFT ANTI JOIN range(5) ON y = id",
        )
        .is_unchanged();
    }
}
