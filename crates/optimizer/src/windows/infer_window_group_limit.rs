//! Drops early the rows that a filter on their rank is going to reject.
//!
//! "The top three of each group" then shuffles and sorts a few rows for each group, rather than all of them. The filter
//! stays, and so the window's other functions must not need the rows that are dropped.
//!
//! ```sql
//! SELECT * FROM (SELECT a, rank() OVER (PARTITION BY a ORDER BY b) AS n FROM t) WHERE n <= 3
//! ```

use catalyst_expressions::WindowFunction;

use super::window::{Window, call_of, function_of, is_ranking, looks_only_back};
use crate::columns::empty_like;
use crate::prelude::*;

pub(crate) struct InferWindowGroupLimit;

impl Rule<Optimizer> for InferWindowGroupLimit {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Window, |node| {
            let PlanKind::Filter { condition, child } = node.kind() else { return None };
            let window = Window::of(child)
                .filter(|window| !window.order.is_empty() && window.all_calls(looks_only_back))?;
            if matches!(window.input.kind(), PlanKind::WindowGroupLimit { .. }) {
                return None;
            }
            let limits = window.list.iter().filter_map(|item| {
                let function = function_of(call_of(item)?).filter(|function| is_ranking(*function))?;
                Some((function, highest_kept(condition, &item.to_attribute()?)?))
            });
            // Row numbers have no ties, so they keep the fewest rows.
            let (function, limit) =
                limits.min_by_key(|(function, limit)| (*function != WindowFunction::RowNumber, *limit))?;
            if limit <= 0 {
                return Some(empty_like(node));
            }
            if limit > HIGHEST_LIMIT || window.input.gives_at_most(limit as u64) {
                return None;
            }
            if function == WindowFunction::RowNumber && window.partition.is_empty() {
                return Some(node.with_child(child.limit(lit(limit))));
            }
            let (partition, order) = (window.partition.to_vec(), window.order.to_vec());
            let limited = PlanKind::WindowGroupLimit {
                partition,
                order,
                function,
                limit: limit as usize,
                child: window.input.clone(),
            };
            Some(node.with_child(child.with_child(limited.into())))
        }))
    }
}

/// Above this, too few rows are dropped to pay for the extra sort.
const HIGHEST_LIMIT: i32 = 1000;

/// The highest value of `rank` that can meet `condition`.
fn highest_kept(condition: &Expr, rank: &Attribute) -> Option<i32> {
    use ComparisonOp::*;
    let is_rank = |side: &Expr| side.as_attribute().is_some_and(|column| column.id == rank.id);
    let bound = |term: &Expr| {
        let ExprKind::Comparison { op, left, right } = term.kind() else { return None };
        let (bound, excluded) = match op {
            Equal | LessOrEqual | Less if is_rank(left) => (right, *op == Less),
            Equal | GreaterOrEqual | Greater if is_rank(right) => (left, *op == Greater),
            _ => return None,
        };
        let Value::Int(bound) = bound.as_literal()? else { return None };
        Some(bound.saturating_sub(excluded.into()))
    };
    condition.conjuncts().iter().filter_map(bound).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_top_of_each_group_is_kept() {
        after(
            InferWindowGroupLimit,
            "SELECT * FROM (SELECT a, rank() OVER (PARTITION BY a ORDER BY b) AS n FROM t) WHERE n <= 3",
        )
        .has("WindowGroupLimit [a], [b ASC NULLS FIRST], rank(b), 3");
    }

    #[test]
    fn a_lower_bound_drops_nothing() {
        after(
            InferWindowGroupLimit,
            "SELECT * FROM (SELECT a, rank() OVER (PARTITION BY a ORDER BY b) AS n FROM t) WHERE n > 3",
        )
        .is_unchanged();
    }
}
