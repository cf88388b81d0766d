//! Turns `EXISTS` and `IN` into joins.
//!
//! As a term of a `WHERE` clause, each is a semi join, or an anti join under `NOT`. Anywhere else its result is
//! needed as a value, so an *existence join* adds a column that says whether each row has a match.
//!
//! `a IN (...)` is NULL, not false, if nothing equals `a` but some comparison is NULL. So `a NOT IN (...)` is true
//! only if there is no row that *might* equal `a`, and its join matches on `a = x OR (a = x) IS NULL`.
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
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        plan.try_transform_down(Pattern::Subquery, |node| match node.kind() {
            PlanKind::Filter { condition, child } if self.is_inside(condition) => {
                let (with_subquery, plain): (Vec<_>, Vec<_>) =
                    condition.conjuncts().into_iter().partition(|term| self.is_inside(term));
                with_subquery
                    .iter()
                    .try_fold(child.filter_all(plain), |input, term| self.filter(&input, term))
                    .map(Some)
            }
            _ => join_subqueries(node, self),
        })
    }
}

impl RewritePredicateSubquery {
    /// The rows of `input` for which `term` is true.
    fn filter(&self, input: &Plan, term: &Expr) -> Result<Plan> {
        match Search::of(term).filter(|search| !search.values.iter().any(|value| self.is_inside(value))) {
            Some(search) if search.negated => {
                Ok(search.possible_matches(input).joined_to(input, JoinType::LeftAnti))
            }
            Some(search) => Ok(search.matches(input).joined_to(input, JoinType::LeftSemi)),
            None => {
                let filter = input.filter(term.clone());
                Ok(join_subqueries(&filter, self)?.unwrap_or(filter))
            }
        }
    }
}

impl Joiner for RewritePredicateSubquery {
    fn handles(&self, expr: &Expr) -> bool {
        Search::of(expr).is_some()
    }

    fn join(&self, expr: &Expr, input: &mut Plan, only_truth: bool) -> Result<Expr> {
        let search = Search::of(expr).ok_or_else(|| Error::internal("This is neither EXISTS nor IN."))?;
        let (matches, possible) = (search.matches(input), search.possible_matches(input));
        let can_be_null = matches.conditions[..search.values.len()].iter().any(Expr::is_nullable);
        if only_truth || !can_be_null {
            return Ok(if search.negated { mark(input, possible).negated() } else { mark(input, matches) });
        }
        // It takes two joins to tell three results apart.
        let found = mark(input, matches);
        let unknown = mark(input, search.possible_matches(input)).and(&Expr::null(DataType::Boolean));
        Ok(if search.negated { found.or(&unknown).negated() } else { found.or(&unknown) })
    }
}

/// Adds a column to `input` that says whether a row has a match in `right`, and refers to it.
fn mark(input: &mut Plan, right: RightSide) -> Expr {
    let exists = Attribute::new("exists", DataType::Boolean, false);
    *input = right.joined_to(input, JoinType::Existence(exists.id));
    exists.into()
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

    /// Matches the rows that equal the values.
    fn matches(&self, outer: &Plan) -> RightSide {
        self.right_side(outer, |equal| equal)
    }

    /// Matches the rows that are not known to differ from the values.
    fn possible_matches(&self, outer: &Plan) -> RightSide {
        self.right_side(outer, |equal| equal.or(&equal.test_null()))
    }

    fn right_side(&self, outer: &Plan, test: impl Fn(Expr) -> Expr) -> RightSide {
        let mut right = RightSide::of(self.subquery, outer);
        let pairs = self.values.iter().zip(right.plan.output());
        right.conditions.splice(0..0, pairs.map(|(value, column)| test(value.equals(&column.into()))));
        right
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
    fn as_a_value_it_can_be_null() {
        filtering("(a IN (SELECT x FROM u)) IS NULL").has("isnull((exists OR (exists AND null)))");
    }

    #[test]
    fn a_scalar_subquery_stays() {
        filtering("a = (SELECT max(x) FROM u)").is_unchanged();
    }
}
