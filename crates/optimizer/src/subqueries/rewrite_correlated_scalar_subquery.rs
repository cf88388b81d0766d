//! Turns a correlated scalar subquery into a left join, and reads its value as a column.
//!
//! The join pads an outer row that has no match with NULL, which is what a subquery with no rows is worth. Two
//! things need more care. A count of no rows is 0, not NULL. And a second match must be an error, so the join is a
//! `LeftSingle` unless there can be none.
//!
//! ```sql
//! SELECT a, (SELECT count(*) FROM u WHERE x = a) FROM t
//! ```

use catalyst_expressions::SubqueryKind;
use catalyst_types::Error;

use super::empty_input::{MatchMarker, value_on_no_rows};
use super::joining::RightSide;
use super::placement::{Joiner, join_subqueries};
use crate::columns::named;
use crate::prelude::*;

pub(crate) struct RewriteCorrelatedScalarSubquery;

impl Rule<Optimizer> for RewriteCorrelatedScalarSubquery {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        plan.try_transform_up(Pattern::Subquery, |node| match node.kind() {
            // Its condition reads a right side that is not an input yet.
            PlanKind::LateralJoin { .. } => Ok(None),
            _ => join_subqueries(node, self, optimizer).map(Some),
        })
    }
}

impl Joiner for RewriteCorrelatedScalarSubquery {
    fn handles(&self, expr: &Expr) -> bool {
        expr.as_subquery().is_some_and(|subquery| {
            matches!(subquery.kind, SubqueryKind::Scalar { .. }) && subquery.is_correlated()
        })
    }

    fn join(&self, expr: &Expr, input: &mut Plan) -> Result<Expr> {
        let Some((subquery, SubqueryKind::Scalar { may_have_count_bug, needs_single_join })) =
            expr.as_subquery().map(|subquery| (subquery, subquery.kind))
        else {
            return Err(Error::internal("This is not a scalar subquery."));
        };
        let default = match Plan::of(subquery).kind() {
            PlanKind::Aggregate { list, .. } if may_have_count_bug => value_on_no_rows(&list[0])?,
            _ => None,
        };
        let mut right = RightSide::of(subquery, input);
        let value = right.plan.output()[0].with_nullable(true);
        let (item, result) = match default {
            None => (Expr::from(&value), Expr::from(&value)),
            Some(default) => {
                let marker = MatchMarker::new();
                let chosen = named(&value.name, marker.choose(&value, &default));
                right.plan = right.plan.extended([marker.definition]);
                chosen
            }
        };
        let join = right
            .joined_to(input, if needs_single_join { JoinType::LeftSingle } else { JoinType::LeftOuter });
        *input = join.project([Expr::columns(input.output()), vec![item]].concat());
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Outcome, after};

    fn selecting(subquery: &str) -> Outcome {
        after(RewriteCorrelatedScalarSubquery, &format!("SELECT ({subquery}) FROM t"))
    }

    #[test]
    fn an_aggregate_needs_only_a_left_join() {
        selecting("SELECT max(y) FROM u WHERE x = a")
            .has("Project [a, b, s, max(y)] Join LeftOuter, (x = a)");
    }

    #[test]
    fn a_count_with_no_match_is_zero() {
        selecting("SELECT count(*) FROM u WHERE x = a").has("if (isnull(alwaysTrue)) 0 else count(1)");
    }

    #[test]
    fn a_second_match_is_looked_for_if_there_can_be_one() {
        selecting("SELECT y FROM u WHERE x = a").has("Join LeftSingle, (x = a)");
    }

    #[test]
    fn an_uncorrelated_subquery_stays() {
        selecting("SELECT max(y) FROM u").is_unchanged();
    }
}
