//! Computes an alias above the windows rather than below, if they carry the columns that it reads anyway.
//!
//! They then have one column less to shuffle and sort. The planner can also see that rows partitioned by `a` are
//! partitioned by `a AS k`.
//!
//! ```sql
//! SELECT a AS k, rank() OVER (PARTITION BY a ORDER BY b) AS n FROM t
//! ```

use super::window::Window;
use crate::columns::Substitution;
use crate::prelude::*;

pub(crate) struct PullUpProjectAliasThroughWindow;

impl Rule<Optimizer> for PullUpProjectAliasThroughWindow {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Window, |node| {
            let PlanKind::Project { list: upper, child } = node.kind() else { return None };
            let is_window = |plan: &&Plan| Window::of(plan).is_some();
            let windows: Vec<&Plan> =
                std::iter::successors(Some(child), |plan| Some(Window::of(plan)?.input))
                    .take_while(is_window)
                    .collect();
            let below = Window::of(windows.last()?)?.input;
            let PlanKind::Project { list: lower, child: input } = below.kind() else { return None };

            let carried: AttributeSet =
                windows.iter().flat_map(|window| window.expressions()).flat_map(Expr::attributes).collect();
            let computed_from: AttributeSet = upper
                .iter()
                .filter(|item| item.as_attribute().is_none())
                .flat_map(Expr::attributes)
                .collect();
            let can_move = |item: &Expr| {
                let is_only_passed_on = item.to_attribute().is_some_and(|column| {
                    node.output_set().contains(&column)
                        && !carried.contains(&column)
                        && !computed_from.contains(&column)
                });
                is_only_passed_on
                    && item.as_attribute().is_none()
                    && item.reads_only(&carried)
                    && !item.contains(Pattern::Nondeterministic | Pattern::Subquery)
            };
            let (moved, kept): (Vec<Expr>, Vec<Expr>) = lower.iter().cloned().partition(can_move);
            if moved.is_empty() {
                return None;
            }
            let stack =
                windows.iter().rev().fold(input.project(kept), |below, window| window.with_child(below));
            Some(stack.project(Substitution::of_aliases(&moved).apply_to_list(upper)))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn an_alias_of_a_key_moves_up() {
        after(
            PullUpProjectAliasThroughWindow,
            "SELECT a AS k, rank() OVER (PARTITION BY a ORDER BY b) AS n FROM t",
        )
        .starts_with("Project [a AS k, n] Window");
    }

    #[test]
    fn one_of_another_column_stays() {
        after(
            PullUpProjectAliasThroughWindow,
            "SELECT s AS k, rank() OVER (PARTITION BY a ORDER BY b) AS n FROM t",
        )
        .is_unchanged();
    }
}
