//! Computes two windows with the same partitions and order in one operator, which sorts once.
//!
//! ```sql
//! SELECT n, max(b) OVER (ORDER BY a) FROM (SELECT a, b, rank() OVER (ORDER BY a) AS n FROM t)
//! ```

use super::window::{Stack, Window};
use crate::prelude::*;

pub(crate) struct CollapseWindow;

impl Rule<Optimizer> for CollapseWindow {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Window, |node| {
            let stack = Stack::of(node)?;
            let Stack { upper, lower, .. } = stack;
            let same_partitions =
                upper.partition.iter().map(Expr::canonical).eq(lower.partition.iter().map(Expr::canonical));
            let order = |window: Window| -> Vec<_> {
                window.order.iter().map(|key| key.with_child(key.child.canonical().clone())).collect()
            };
            if !same_partitions || order(upper) != order(lower) {
                return None;
            }
            let both =
                Window { list: &[lower.list, upper.list].concat(), input: lower.input, ..upper }.build();
            Some(stack.projected(&both).unwrap_or(both))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn equal_windows_merge() {
        after(
            CollapseWindow,
            "SELECT n, max(b) OVER (ORDER BY a) FROM (SELECT a, b, rank() OVER (ORDER BY a) AS n FROM t)",
        )
        .has("AS n, max(b) window");
    }

    #[test]
    fn one_that_reads_the_other_must_wait() {
        after(
            CollapseWindow,
            "SELECT max(n) OVER (ORDER BY a) FROM (SELECT a, rank() OVER (ORDER BY a) AS n FROM t)",
        )
        .is_unchanged();
    }
}
