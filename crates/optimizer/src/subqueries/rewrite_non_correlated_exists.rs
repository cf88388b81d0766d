//! Turns an uncorrelated `EXISTS` into a scalar subquery, which runs once and stops at its first row.
//!
//! ```sql
//! SELECT * FROM t WHERE EXISTS (SELECT * FROM u)
//! -- SELECT * FROM t WHERE (SELECT 1 FROM u LIMIT 1) IS NOT NULL
//! ```

use catalyst_expressions::{Subquery, SubqueryKind};

use super::replace_subqueries;
use crate::prelude::*;

pub(crate) struct RewriteNonCorrelatedExists;

impl Rule<Optimizer> for RewriteNonCorrelatedExists {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        plan.try_transform_up(Pattern::Subquery, |node| {
            replace_subqueries(node, |subquery| Ok(as_scalar(subquery))).map(Some)
        })
    }
}

fn as_scalar(subquery: &Subquery) -> Option<Expr> {
    (subquery.kind == SubqueryKind::Exists && !subquery.is_correlated()).then(|| {
        let first_row = Plan::of(subquery).project(vec![lit(1).alias("col")]).limit(lit(1));
        Expr::from(Subquery { kind: SubqueryKind::SCALAR, ..subquery.with_plan(first_row) }).test_not_null()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn an_uncorrelated_exists_asks_for_one_row() {
        after(RewriteNonCorrelatedExists, "SELECT * FROM t WHERE EXISTS (SELECT * FROM u)")
            .has("Filter isnotnull(scalar-subquery [])");
    }

    #[test]
    fn a_correlated_one_is_left_to_be_a_join() {
        after(RewriteNonCorrelatedExists, "SELECT * FROM t WHERE EXISTS (SELECT * FROM u WHERE x = a)")
            .is_unchanged();
    }
}
