//! Adds up rows directly, where an aggregate only adds up the row counts of finer groups.
//!
//! ```sql
//! SELECT a, sum(n) AS n FROM (SELECT a, b, count(*) AS n FROM t GROUP BY a, b) GROUP BY a
//! ```

use catalyst_expressions::{AggregateCall, Function};
use catalyst_functions::{COUNT, SUM};

use super::aggregate_calls;
use crate::columns::{Substitution, only_those_in};
use crate::prelude::*;

pub(crate) struct CollapseGroupedSumOfCount;

impl Rule<Optimizer> for CollapseGroupedSumOfCount {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Aggregate, collapse))
    }
}

fn collapse(node: &Plan) -> Option<Plan> {
    let PlanKind::Aggregate { list: upper, child: lower, .. } = node.kind() else { return None };
    let PlanKind::Aggregate { grouping, list, child } = lower.kind() else { return None };
    let aliases = Substitution::of_aliases(list);
    let sums_counts = |call: &AggregateCall| {
        let summed = call.args.first().and_then(|arg| aliases.get(arg.as_attribute()?));
        is_plain(call, &SUM) && summed.is_some_and(counts_rows)
    };
    // Without keys, `lower` gives a row even if its input has none.
    if grouping.is_empty()
        || aggregate_calls(upper).next().is_none()
        || !aggregate_calls(upper).all(sums_counts)
    {
        return None;
    }
    let of_ones =
        |part: &Expr| matches!(part.kind(), ExprKind::Aggregate(_)).then(|| part.map_children(|_| lit(1i64)));
    let summing_ones = node.map_expressions(|item| item.transform_down(Pattern::AggregateCall, of_ones));
    let keys = only_those_in(list, &summing_ones.references());
    let is_per_row = |expr: &Expr| expr.is_deterministic() && !expr.can_tell_zeros_apart();
    let needs_no_groups = keys.iter().all(|key| !key.contains(Pattern::AggregateCall))
        && keys.iter().chain(node.expressions()).all(is_per_row);
    needs_no_groups.then(|| summing_ones.with_child(child.project(keys)))
}

/// Whether `value` is `count(*)`.
fn counts_rows(value: &Expr) -> bool {
    matches!(value.kind(), ExprKind::Aggregate(call) if is_plain(call, &COUNT) && call.args == [lit(1)])
}

fn is_plain(call: &AggregateCall, function: &Function) -> bool {
    call.function.is(function) && !call.distinct && call.filter.is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_finer_groups_are_not_made() {
        after(
            CollapseGroupedSumOfCount,
            "SELECT a, sum(n) AS n FROM (SELECT a, b, count(*) AS n FROM t GROUP BY a, b) GROUP BY a",
        )
        .has("Aggregate [a], [a, sum(1) AS n] Project [a]");
    }

    #[test]
    fn a_count_that_is_a_key_is_needed() {
        after(
            CollapseGroupedSumOfCount,
            "SELECT n, sum(n) FROM (SELECT a, count(*) AS n FROM t GROUP BY a) GROUP BY n",
        )
        .is_unchanged();
    }
}
