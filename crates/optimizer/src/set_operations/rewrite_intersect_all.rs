//! Rewrites `INTERSECT ALL` into operators that already exist.
//!
//! A row that occurs m times on the left and n times on the right survives min(m, n) times. To count both in
//! one pass, each side gets a marker column that is NULL on the other side, since `count` skips NULLs.
//!
//! ```sql
//! SELECT a FROM t INTERSECT ALL SELECT x FROM u
//! ```
//!
//! becomes
//!
//! ```text
//! SELECT replicaterows(if(m > n, n, m), a) FROM (
//!   SELECT count(vcol1) AS m, count(vcol2) AS n, a
//!   FROM (SELECT true AS vcol1, NULL AS vcol2, a FROM t UNION ALL SELECT NULL, true, x FROM u)
//!   GROUP BY a HAVING m >= 1 AND n >= 1)
//! ```

use catalyst_functions::COUNT;

use super::tagged_union::TaggedUnion;
use crate::columns::named;
use crate::prelude::*;

pub(crate) struct RewriteIntersectAll;

impl Rule<Optimizer> for RewriteIntersectAll {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        let (here, absent) = (|| lit(true), || Expr::null(DataType::Boolean));
        let count = |marker| COUNT.call(vec![marker], optimizer.dialect);
        let occurs = |times: &Expr| times.compare(ComparisonOp::GreaterOrEqual, &lit(1i64));

        Ok(plan.transform_down(Pattern::Intersect, |node| {
            let PlanKind::Intersect { left, right, all: true } = node.kind() else { return None };
            let both =
                TaggedUnion::new(["vcol1", "vcol2"], left, [here(), absent()], right, [absent(), here()]);
            let [on_left, on_right] = both.tags.clone();

            let (count_left, m) = named("vcol1_count", count(on_left));
            let (count_right, n) = named("vcol2_count", count(on_right));
            let (smaller, copies) =
                named("min_count", m.compare(ComparisonOp::Greater, &n).then_else(&n, &m));
            let survivors = both
                .per_distinct_row(&[&[count_left, count_right], &both.columns])
                .filter(occurs(&m).and(&occurs(&n)))
                .project([&both.columns[..], &[smaller]].concat());
            Some(both.replicate(survivors, copies, left))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_smaller_count_is_replicated() {
        after(RewriteIntersectAll, "SELECT a FROM t INTERSECT ALL SELECT x FROM u").has("Generate replicaterows(min_count, a), false, [a] Project [a, if ((vcol1_count > vcol2_count)) vcol2_count else vcol1_count AS min_count]");
    }

    #[test]
    fn intersect_distinct_is_left_to_another_rule() {
        after(RewriteIntersectAll, "SELECT a FROM t INTERSECT SELECT x FROM u").is_unchanged();
    }
}
