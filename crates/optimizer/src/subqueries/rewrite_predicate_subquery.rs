//! Turns `EXISTS` and `IN` into joins.
//!
//! As a term of a `WHERE` clause, each is a semi join, or an anti join under `NOT`. Anywhere else its result is
//! needed as a value, so an *existence join* adds a column that says whether each row has a match.
//!
//! `a IN (...)` is NULL, not false, if nothing equals `a` but some comparison is NULL. So `a NOT IN (...)` is true
//! only if there is no row that *might* equal `a`, and its join matches on `a = x OR (a = x) IS NULL`.
//! An existence join has only two answers, so where the result is used as a value, NULL comes out as false. That
//! is Spark's answer, though not the SQL standard's.
//!
//! ```sql
//! SELECT * FROM t WHERE a NOT IN (SELECT x FROM u) AND (b = 0 OR EXISTS (SELECT * FROM u WHERE y = b))
//! ```

use catalyst_expressions::{Subquery, SubqueryKind};
use catalyst_types::Error;

use super::joining::RightSide;
use super::placement::{Joiner, join_subqueries};
use crate::prelude::*;

pub(crate) struct RewritePredicateSubquery;

impl Rule<Optimizer> for RewritePredicateSubquery {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        plan.try_transform_down(Pattern::Subquery, |node| match node.kind() {
            PlanKind::Filter { condition, child } if self.is_inside(condition) => {
                let (with_subquery, plain): (Vec<_>, Vec<_>) =
                    condition.conjuncts().into_iter().partition(|term| self.is_inside(term));
                let filter = |input: Plan, term: &Expr| self.filter(&input, term, optimizer);
                with_subquery.iter().try_fold(child.filter_all(plain), filter).map(Some)
            }
            _ => join_subqueries(node, self, optimizer).map(Some),
        })
    }
}

impl RewritePredicateSubquery {
    /// The rows of `input` for which `term` is true.
    fn filter(&self, input: &Plan, term: &Expr, optimizer: &Optimizer) -> Result<Plan> {
        match Search::of(term).filter(|search| !search.values.iter().any(|value| self.is_inside(value))) {
            Some(search) if search.negated => Ok(search.join(input, JoinType::LeftAnti)),
            Some(search) => Ok(search.join(input, JoinType::LeftSemi)),
            None => join_subqueries(&input.filter(term.clone()), self, optimizer),
        }
    }
}

impl Joiner for RewritePredicateSubquery {
    fn handles(&self, expr: &Expr) -> bool {
        Search::of(expr).is_some()
    }

    fn join(&self, expr: &Expr, input: &mut Plan) -> Result<Expr> {
        let search = Search::of(expr).ok_or_else(|| Error::internal("This is neither EXISTS nor IN."))?;
        let exists = Attribute::new("exists", DataType::Boolean, false);
        *input = search.join(input, JoinType::Existence(exists.id));
        Ok(if search.negated { Expr::from(exists).negated() } else { exists.into() })
    }
}

/// `[NOT] values IN (subquery)`. `EXISTS` is the same with no values.
struct Search<'a> {
    negated: bool,
    values: &'a [Expr],
    subquery: &'a Subquery,
}

impl Search<'_> {
    fn of(expr: &Expr) -> Option<Search<'_>> {
        let (negated, test) =
            if let ExprKind::Not(test) = expr.kind() { (true, test) } else { (false, expr) };
        match test.kind() {
            ExprKind::InSubquery { values, query } => {
                Some(Search { negated, values, subquery: query.as_subquery()? })
            }
            ExprKind::Subquery(subquery) if subquery.kind == SubqueryKind::Exists => {
                Some(Search { negated, values: &[], subquery })
            }
            _ => None,
        }
    }

    /// Joins `outer` to the rows that equal the values or, under `NOT`, to those that might.
    fn join(&self, outer: &Plan, join_type: JoinType) -> Plan {
        let mut right = RightSide::of(self.subquery, outer);
        let matches = |(value, column): (&Expr, &Attribute)| {
            let equal = value.equals(&column.into());
            if self.negated { equal.or(&equal.test_null()) } else { equal }
        };
        right.conditions.splice(0..0, self.values.iter().zip(right.plan.output()).map(matches));
        right.joined_to(outer, join_type)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Outcome, after};

    fn filtering(condition: &str) -> Outcome {
        after(RewritePredicateSubquery, &format!("SELECT * FROM t WHERE {condition}"))
    }

    #[test]
    fn a_term_of_a_filter_is_a_semi_or_anti_join() {
        filtering("a IN (SELECT x FROM u WHERE y > b)").has("Join LeftSemi, ((a = x) AND (y > b))");
        filtering("NOT EXISTS (SELECT * FROM u WHERE x = a)").has("Join LeftAnti, (x = a)");
    }

    #[test]
    fn not_in_is_stopped_by_a_null() {
        filtering("a NOT IN (SELECT x FROM u)").has("Join LeftAnti, ((a = x) OR isnull((a = x)))");
    }

    #[test]
    fn under_an_or_it_is_a_column() {
        filtering("b = 0 OR a IN (SELECT x FROM u)")
            .has("Filter ((b = 0) OR exists) Join ExistenceJoin(exists), (a = x) t");
    }

    #[test]
    fn a_scalar_subquery_stays() {
        filtering("a = (SELECT max(x) FROM u)").is_unchanged();
    }
}
