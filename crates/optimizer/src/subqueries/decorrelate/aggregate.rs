//! Keeps the outer rows apart in an aggregate or a window, by grouping on the join's keys too.
//!
//! That brings the *count bug*. With no `GROUP BY`, an aggregate gives a row even when it has no input. Once it
//! is grouped, an outer row that matches nothing has no group, and so its count is missing where it should be 0.
//! The cure is a left join from the domain, which puts those rows back.
//!
//! ```sql
//! SELECT * FROM t, LATERAL (SELECT count(*) FROM u WHERE x = a)
//! ```

use super::{Context, Decorrelated, Lifting, OuterColumns};
use crate::columns::standing_in;
use crate::prelude::*;
use crate::subqueries::empty_input::{MatchMarker, value_on_no_rows};

impl Context<'_> {
    pub(super) fn aggregate(&self, grouping: &[Expr], list: &[Expr], child: &Plan) -> Result<Decorrelated> {
        let input = self.needing(grouping.iter().chain(list)).lifting(Lifting::WholeGroups).visit(child)?;
        let keys = input.with_keys(input.stand_ins.apply_to_all(grouping));
        if grouping.is_empty() && self.keeps_empty_groups {
            return self.with_empty_groups(keys, list, input);
        }
        let list = input.with_keys(input.stand_ins.apply_to_all(list));
        Ok(input.under(|child| child.aggregate(keys, list)))
    }

    fn with_empty_groups(&self, keys: Vec<Expr>, list: &[Expr], input: Decorrelated) -> Result<Decorrelated> {
        let marker = MatchMarker::new();
        let (mut computed, mut restored) = (Vec::new(), Vec::new());
        for (item, column) in list.iter().filter_map(|item| Some((item, item.to_attribute()?))) {
            let value = input.stand_ins.apply(item.without_alias());
            let (inner, result) = match value_on_no_rows(item)? {
                // The left join pads with NULL by itself.
                None => (column.clone(), column.with_nullable(true).into()),
                Some(default) => {
                    let inner = column.with_fresh_id();
                    let result = standing_in(&marker.choose(&inner, &default), &column);
                    (inner, result)
                }
            };
            computed.push(standing_in(&value, &inner));
            restored.push(result);
        }
        let computed = [input.with_keys(computed), vec![marker.definition]].concat();
        let groups = input.plan.aggregate(keys, computed);

        let mut columns = OuterColumns::default();
        columns.add(&input.conditions);
        let all = self.domain_join(columns.sorted(), &groups, JoinType::LeftOuter, &input.conditions)?;
        let restored = all.stand_ins.apply_to_all(&restored);
        Ok(all.projected(restored))
    }

    pub(super) fn window(&self, plan: &Plan) -> Result<Decorrelated> {
        let input = self.lifting(Lifting::WholeGroups).row_by_row(plan)?;
        let mut kind = input.plan.kind().clone();
        if let PlanKind::Window { list, partition, .. } = &mut kind {
            let keys = Expr::columns(&input.keys_missing_from(&[]));
            // A window passes its input on anyway, but Spark's plan lists the keys among its results too.
            list.extend(keys.clone());
            partition.extend(keys);
        }
        Ok(input.under(|_| kind.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::lateral;

    #[test]
    fn a_count_of_no_rows_is_put_back() {
        lateral("SELECT count(*) AS n FROM u WHERE x = a")
            .has("Project [if (isnull(alwaysTrue)) 0 else n AS n, a] Join LeftOuter, (x = a) Aggregate [a]");
    }

    #[test]
    fn a_group_by_has_no_such_row_to_lose() {
        lateral("SELECT count(*) AS n FROM u WHERE x = a GROUP BY y")
            .has("Join Inner, (x = a) t Aggregate [y, x], [count(1) AS n, x]");
    }

    #[test]
    fn a_window_is_partitioned_by_the_keys() {
        lateral("SELECT sum(y) OVER (PARTITION BY z) AS n FROM u WHERE x = a").has("AS n, x], [z, x]");
    }
}
