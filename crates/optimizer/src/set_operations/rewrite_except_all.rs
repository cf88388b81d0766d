//! Rewrites `EXCEPT ALL` into operators that already exist.
//!
//! Count each left row as +1 and each right row as -1. A row whose sum is n > 0 survives n times. Grouping
//! treats NULLs as equal, as set operations must.
//!
//! ```sql
//! SELECT a FROM t EXCEPT ALL SELECT x FROM u
//! ```
//!
//! becomes
//!
//! ```text
//! SELECT replicaterows(sum, a) FROM (
//!   SELECT a, sum(vcol) AS sum
//!   FROM (SELECT 1 AS vcol, a FROM t UNION ALL SELECT -1, x FROM u)
//!   GROUP BY a HAVING sum > 0)
//! ```

use catalyst_functions::SUM;

use super::tagged_union::TaggedUnion;
use crate::columns::named;
use crate::prelude::*;

pub(crate) struct RewriteExceptAll;

impl Rule<Optimizer> for RewriteExceptAll {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Except, |node| {
            let PlanKind::Except { left, right, all: true } = node.kind() else { return None };
            let both = TaggedUnion::new(["vcol"], left, [lit(1i64)], right, [lit(-1i64)]);
            let [weight] = both.tags.clone();

            let (sum, copies) = named("sum", SUM.call(vec![weight], optimizer.dialect));
            let survivors = both
                .per_distinct_row(&[&both.columns, &[sum]])
                .filter(copies.compare(ComparisonOp::Greater, &lit(0i64)));
            Some(both.replicate(survivors, copies, left))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_column_that_is_listed_twice_is_compared_twice() {
        after(RewriteExceptAll, "SELECT a, a FROM t EXCEPT ALL SELECT x, y FROM u")
            .has("Project [1 AS vcol, a, a] Project [a, a AS a]");
    }

    #[test]
    fn rows_are_weighed_and_replicated() {
        after(RewriteExceptAll, "SELECT a FROM t EXCEPT ALL SELECT x FROM u").has("Generate replicaterows(sum, a), false, [a] Filter (sum > 0) Aggregate [a], [a, sum(vcol) AS sum] Union false, false Project [1 AS vcol, a] Project [a] t Project [-1 AS vcol, x]");
    }

    #[test]
    fn except_distinct_is_left_to_another_rule() {
        after(RewriteExceptAll, "SELECT a FROM t EXCEPT SELECT x FROM u").is_unchanged();
    }
}
