//! Decides which predicates on outer columns leave the subquery, to be conditions of the join.
//!
//! Below an aggregate only some can. `x = a` can: group by `x`, and each outer row matches one group. `x < a`
//! cannot, since an outer row would match many groups where it needs one aggregate over them all.
//!
//! ```sql
//! SELECT (SELECT max(y) FROM u WHERE x = a AND y < b) FROM t
//! ```

use super::{Context, Decorrelated, Lifting, StandIns, inner_equal_to_outer};
use crate::prelude::*;

/// The terms of a condition, by what becomes of them.
pub(super) struct Terms {
    pub lifted: Vec<Expr>,
    /// Those that read outer columns, but must stay.
    pub kept: Vec<Expr>,
    pub uncorrelated: Vec<Expr>,
}

impl Terms {
    pub fn of(terms: Vec<Expr>, lifting: Lifting) -> Terms {
        let (correlated, uncorrelated): (Vec<_>, _) =
            terms.into_iter().partition(|term| term.contains(Pattern::OuterReference));
        let (lifted, kept) = correlated.into_iter().partition(|term| can_lift(term, lifting));
        Terms { lifted, kept, uncorrelated }
    }
}

fn can_lift(predicate: &Expr, lifting: Lifting) -> bool {
    let picks_whole_groups = || {
        predicate.attributes().next().is_none()
            || inner_equal_to_outer(predicate).is_some_and(|(inner, _)| inner.as_attribute().is_some())
    };
    // A subquery that will be a join needs a single input to join to, and a join condition has two.
    let needs_a_join = predicate.subqueries().any(|subquery| {
        subquery.is_correlated() || subquery.kind == catalyst_expressions::SubqueryKind::List
    });
    match lifting {
        _ if needs_a_join || !predicate.is_deterministic() => false,
        Lifting::Anything => true,
        Lifting::WholeGroups => picks_whole_groups(),
        Lifting::Nothing => false,
    }
}

impl Context<'_> {
    pub(super) fn filter(&self, condition: &Expr, child: &Plan) -> Result<Decorrelated> {
        let Terms { lifted, kept, uncorrelated } = Terms::of(condition.conjuncts(), self.lifting);
        let equal = StandIns::implied_by(&lifted);
        let mut context = self.needing(&kept);
        context.needed.remove(&equal);

        let mut input = context.visit(child)?;
        input.stand_ins.extend(equal);
        input.conditions.extend(lifted);
        let remaining = [input.stand_ins.apply_to_all(&kept), uncorrelated].concat();
        Ok(input.under(|child| child.filter_all(remaining)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::lateral;

    #[test]
    fn an_equality_is_lifted_past_an_aggregate() {
        lateral("SELECT max(y) AS m FROM u WHERE x = a GROUP BY z")
            .has("Join Inner, (x = a) t Aggregate [z, x]");
    }

    #[test]
    fn an_inequality_stays_below_it() {
        lateral("SELECT max(y) AS m FROM u WHERE x < a GROUP BY z")
            .has("(x < a)) Join Inner Aggregate [a], [a AS a] t u");
    }
}
