//! Sorts the entries of a map before rows are grouped by it.
//!
//! `map(1, 2, 3, 4)` and `map(3, 4, 1, 2)` are one group, but a hash table sees two different runs of bytes.
//!
//! ```sql
//! SELECT map(a, b), count(*) FROM t GROUP BY 1
//! ```

use catalyst_functions::MAP_SORT;
use catalyst_types::{DataType, Dialect};

use super::pull_out_grouping_expressions::use_columns;
use crate::columns::{named, standing_in};
use crate::prelude::*;

pub(crate) struct InsertMapSortInGroupingExpressions;

impl Rule<Optimizer> for InsertMapSortInGroupingExpressions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Aggregate, |node| {
            let PlanKind::Aggregate { grouping, list, child } = node.kind() else { return None };
            let holds_a_map = |key: &&Expr| key.data_type().any(&|part| matches!(part, DataType::Map(_)));
            let maps: ExprSet = grouping.iter().filter(holds_a_map).cloned().collect();
            if maps.is_empty() {
                return None;
            }
            let sorted =
                |key: &Expr| named("_groupingmapsort", MAP_SORT.call(vec![key.clone()], Dialect::default()));
            let (definitions, columns): (Vec<Expr>, Vec<Expr>) = maps.iter().map(sorted).unzip();
            let rewrite = |expr: &Expr| use_columns(expr, &maps, &columns);
            let item = |item: &Expr| match item.as_attribute() {
                Some(column) if maps.contains(item) => standing_in(&rewrite(item), column),
                _ => rewrite(item),
            };
            let input = child.project([Expr::columns(child.output()), definitions].concat());
            Some(input.aggregate(grouping.iter().map(rewrite).collect(), list.iter().map(item).collect()))
        }))
    }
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
