//! Computes first the window that has fewer partition keys, if the other has them all.
//!
//! Rows that are shuffled by `a` are also together by `a, b`, so the second window then needs no shuffle.
//!
//! ```sql
//! SELECT sum(a) OVER (PARTITION BY a, b), max(b) OVER (PARTITION BY a) FROM t
//! ```

use super::window::{Stack, Window};
use crate::prelude::*;

pub(crate) struct TransposeWindow;

impl Rule<Optimizer> for TransposeWindow {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Window, |node| {
            let stack = Stack::of(node)?;
            let Stack { upper, lower, .. } = stack;
            let finer: ExprSet = lower.partition.iter().cloned().collect();
            let is_coarser = upper.partition.len() < lower.partition.len()
                && upper.partition.iter().all(|key| finer.contains(key));
            if !is_coarser || !upper.list.iter().chain(lower.list).all(Expr::is_deterministic) {
                return None;
            }
            let first = Window { input: lower.input, ..upper }.build();
            let both = Window { input: &first, ..lower }.build();
            Some(stack.projected(&both).unwrap_or_else(|| both.project(Expr::columns(node.output()))))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_coarser_window_goes_first() {
        after(TransposeWindow, "SELECT sum(a) OVER (PARTITION BY a, b), max(b) OVER (PARTITION BY a) FROM t")
            .has("[a, b] Window [max(b)");
    }

    #[test]
    fn unrelated_keys_keep_their_order() {
        after(TransposeWindow, "SELECT sum(a) OVER (PARTITION BY a, b), max(b) OVER (PARTITION BY s) FROM t")
            .is_unchanged();
    }
}
