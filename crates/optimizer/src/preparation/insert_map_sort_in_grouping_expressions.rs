//! Sorts the entries of a map before rows are grouped by it, or a `DISTINCT` aggregate reads it.
//!
//! `map(1, 2, 3, 4)` and `map(3, 4, 1, 2)` are one group, but a hash table sees two different runs of bytes.
//!
//! ```sql
//! SELECT map('a', a, 'b', b), count(*) FROM t GROUP BY 1
//! ```

use catalyst_expressions::AggregateCall;
use catalyst_functions::MAP_SORT;
use catalyst_types::{DataType, Dialect};

use super::pull_out_grouping_expressions::use_columns;
use crate::aggregates::{aggregate_calls, with_call};
use crate::columns::{named, standing_in};
use crate::prelude::*;

pub(crate) struct InsertMapSortInGroupingExpressions;

impl Rule<Optimizer> for InsertMapSortInGroupingExpressions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Aggregate, |node| {
            let node = sort_keys(node).unwrap_or_else(|| node.clone());
            Some(sort_distinct_arguments(&node).unwrap_or(node))
        }))
    }
}

fn sort_keys(node: &Plan) -> Option<Plan> {
    let PlanKind::Aggregate { grouping, list, child } = node.kind() else { return None };
    let (input, maps, columns) = with_sorted(child, grouping, "_groupingmapsort")?;
    let rewrite = |expr: &Expr| use_columns(expr, &maps, &columns);
    let item = |item: &Expr| match item.as_attribute() {
        Some(column) if maps.contains(item) => standing_in(&rewrite(item), column),
        _ => rewrite(item),
    };
    Some(input.aggregate(grouping.iter().map(rewrite).collect(), list.iter().map(item).collect()))
}

fn sort_distinct_arguments(node: &Plan) -> Option<Plan> {
    let PlanKind::Aggregate { list, child, .. } = node.kind() else { return None };
    let arguments = aggregate_calls(list).filter(|call| call.distinct).flat_map(|call| &call.args);
    let (input, maps, columns) = with_sorted(child, arguments, "_distinctmapsort")?;
    let rewrite = |expr: &Expr| match expr.kind() {
        ExprKind::Aggregate(call) if call.distinct => {
            let sorted = |arg| maps.position(arg).map_or(arg, |index| &columns[index]).clone();
            Some(with_call(
                expr,
                AggregateCall { args: call.args.iter().map(sorted).collect(), ..call.clone() },
            ))
        }
        _ => None,
    };
    Some(node.map_expressions(|item| item.transform_up(Pattern::AggregateCall, rewrite)).with_child(input))
}

/// `input` with a sorted copy of each of `values` that holds a map, then those values, and then their copies.
fn with_sorted<'a>(
    input: &Plan,
    values: impl IntoIterator<Item = &'a Expr>,
    name: &str,
) -> Option<(Plan, ExprSet, Vec<Expr>)> {
    let holds_a_map = |value: &&Expr| value.data_type().any(&|part| matches!(part, DataType::Map(_)));
    let maps: ExprSet = values.into_iter().filter(holds_a_map).cloned().collect();
    let sorted = |map: &Expr| named(name, MAP_SORT.call(vec![map.clone()], Dialect::default()));
    let (definitions, columns): (Vec<Expr>, Vec<Expr>) = maps.iter().map(sorted).unzip();
    (!maps.is_empty()).then(|| (input.extended(definitions), maps, columns))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after_alone;

    #[test]
    fn a_map_is_sorted_first() {
        after_alone(InsertMapSortInGroupingExpressions, "SELECT count(*) FROM t GROUP BY map(a, b)")
            .has("mapsort(map(a, b))");
    }

    #[test]
    fn other_keys_are_left_alone() {
        after_alone(InsertMapSortInGroupingExpressions, "SELECT count(*) FROM t GROUP BY a").is_unchanged();
    }
}
