//! Replaces a position in `GROUP BY` or `ORDER BY` with that item of the select list.
//!
//! ```sql
//! SELECT id % 2, count(*) FROM range(5) GROUP BY 1 ORDER BY 2
//! ```

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Error, Result};

use super::group_by::calls_aggregate;
use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveOrdinalInOrderByAndGroupBy;

impl Rule<Analyzer> for ResolveOrdinalInOrderByAndGroupBy {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedOrdinal, |operator| match operator.kind() {
            PlanKind::Sort { child, .. } if child.is_resolved() => {
                let columns = Expr::columns(child.output());
                replace_positions(operator, |key| {
                    Ok(item_at(key, &columns, "ORDER_BY_POS_OUT_OF_RANGE")?.cloned())
                })
            }
            // `|> AGGREGATE` lists its keys itself, and counts the columns of its input.
            PlanKind::Aggregate { list, child, .. }
                if list.iter().any(|item| item.contains(Pattern::UnresolvedOrdinal)) =>
            {
                if !child.is_resolved() {
                    return Ok(None);
                }
                let columns = Expr::columns(child.output());
                replace_positions(operator, |key| {
                    Ok(item_at(key, &columns, "GROUP_BY_POS_OUT_OF_RANGE")?.cloned())
                })
            }
            PlanKind::Aggregate { list, .. } if list.iter().all(Expr::is_resolved) => {
                replace_positions(operator, |key| grouping_key_at(key, list))
            }
            _ => Ok(None),
        })
    }
}

fn replace_positions(
    operator: &Plan,
    replace: impl Fn(&Expr) -> Result<Option<Expr>>,
) -> Result<Option<Plan>> {
    operator.try_map_expressions(|key| key.try_transform_up(Pattern::UnresolvedOrdinal, &replace)).map(Some)
}

fn grouping_key_at(key: &Expr, list: &[Expr]) -> Result<Option<Expr>> {
    let item = item_at(key, list, "GROUP_BY_POS_OUT_OF_RANGE")?.map(Expr::without_alias);
    if let Some(item) = item.filter(|item| calls_aggregate(item)) {
        let message = format!("\"{}\" is an aggregate, so rows cannot be grouped by it.", item.column_name());
        return Err(Error::new("GROUP_BY_POS_AGGREGATE", message).at(key.span()));
    }
    Ok(item.cloned())
}

/// The item that `key` points at, if it is a position.
fn item_at<'a>(key: &Expr, list: &'a [Expr], out_of_range: &'static str) -> Result<Option<&'a Expr>> {
    let ExprKind::UnresolvedOrdinal(position) = *key.kind() else { return Ok(None) };
    let item = usize::try_from(position).ok().and_then(|position| list.get(position.checked_sub(1)?));
    let missing = || {
        Error::new(
            out_of_range,
            format!("There is no position {position}: the select list has {} columns.", list.len()),
        )
    };
    item.map(Some).ok_or_else(|| missing().at(key.span()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_position_counts_from_one_after_stars_are_expanded() {
        assert_eq!(operators("SELECT * FROM orders ORDER BY 2")[0], "Sort [item ASC NULLS FIRST], true");
        assert_eq!(refusal("SELECT * FROM orders ORDER BY 0"), "ORDER_BY_POS_OUT_OF_RANGE");
        assert_eq!(refusal("SELECT count(*) FROM orders GROUP BY 1"), "GROUP_BY_POS_AGGREGATE");
    }
}
