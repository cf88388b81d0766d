//! Decorrelates a join inside a subquery.
//!
//! The stand-ins have to come from a side whose rows are never padded with NULLs. If both sides have one for the
//! same outer column, the join matches those too, so that rows meant for different outer rows do not meet.
//!
//! ```sql
//! SELECT * FROM t, LATERAL (SELECT * FROM u LEFT JOIN u AS v ON v.x = u.x AND v.y = a)
//! ```

use catalyst_types::bail;

use super::filter::Terms;
use super::{Context, Decorrelated, Lifting, StandIns, has_outer_references};
use crate::prelude::*;

impl Context<'_> {
    pub(super) fn join(&self, plan: &Plan) -> Result<Decorrelated> {
        let PlanKind::Join { left, right, join_type, condition, hint } = plan.kind() else {
            return Ok(Decorrelated::unchanged(plan));
        };
        // The condition of an outer join decides what is padded, not what is kept, so it has to stay whole.
        let lifting = if join_type.is_inner() { Lifting::WholeGroups } else { Lifting::Nothing };
        let terms = condition.iter().flat_map(Expr::conjuncts).collect::<Vec<_>>();
        let correlated: Vec<_> =
            terms.iter().filter(|term| term.contains(Pattern::OuterReference)).cloned().collect();
        let Terms { lifted, uncorrelated, .. } = Terms::of(terms, self.lifting.max(lifting));
        let equal = StandIns::implied_by(&lifted);
        let mut context = self.needing(&correlated);
        context.needed.remove(&equal);

        let [into_left, into_right] =
            match (join_type, has_outer_references(left), has_outer_references(right)) {
                (_, in_left, in_right) if join_type.is_inner() => [in_left || !in_right, in_right],
                (JoinType::RightOuter, false, _) => [false, true],
                (_, _, false) if !join_type.pads_left() => [true, false],
                _ => bail!(
                    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED",
                    "A subquery cannot read an outer column on this side of a {join_type:?} join."
                ),
            };
        let visit =
            |side, wanted| if wanted { context.visit(side) } else { Ok(Decorrelated::unchanged(side)) };
        let (left, right) = (visit(left, into_left)?, visit(right, into_right)?);

        let same_outer_row = left.stand_ins.0.iter().filter_map(|(outer, inner)| {
            Some(Expr::from(inner).compare(ComparisonOp::NullSafeEqual, &right.stand_ins.get(outer)?.into()))
        });
        let same_outer_row = same_outer_row.collect();
        let stand_ins = StandIns([left.stand_ins.0, right.stand_ins.0, equal.0].concat());
        let condition =
            Expr::all_of([stand_ins.apply_to_all(&correlated), uncorrelated, same_outer_row].concat());
        let join = PlanKind::Join {
            left: left.plan,
            right: right.plan,
            join_type: *join_type,
            condition,
            hint: *hint,
        };
        Ok(Decorrelated {
            plan: join.into(),
            conditions: [left.conditions, right.conditions, lifted].concat(),
            stand_ins,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::lateral;

    #[test]
    fn an_outer_join_keeps_its_condition() {
        lateral("SELECT v.y FROM u LEFT JOIN u AS v ON v.x = a").has("Join LeftOuter, (x = a)");
    }

    #[test]
    fn an_inner_join_gives_up_an_equality() {
        lateral("SELECT v.y FROM u JOIN u AS v ON v.x = a").has("Join Inner, (x = a) t Project [y, x]");
    }
}
