//! Drops the constant keys of `PARTITION BY`, which cannot tell two rows apart.
//!
//! ```sql
//! SELECT sum(b) OVER (PARTITION BY a, 1) AS n FROM t
//! ```

use catalyst_expressions::{WindowCall, WindowSpec};

use super::window::Window;
use crate::prelude::*;

pub(crate) struct EliminateWindowPartitions;

impl Rule<Optimizer> for EliminateWindowPartitions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Window, |node| {
            let window = Window::of(node).filter(|window| window.partition.iter().any(Expr::is_foldable))?;
            let without_constants = |expr: &Expr| {
                let ExprKind::Window(WindowCall { call, spec }) = expr.kind() else { return None };
                let spec = WindowSpec { partition: varying(&spec.partition), ..spec.clone() };
                Some(ExprKind::Window(WindowCall { call: call.clone(), spec }).into())
            };
            let list: Vec<Expr> = window
                .list
                .iter()
                .map(|item| item.transform_up(Pattern::WindowCall, without_constants))
                .collect();
            Some(Window { list: &list, partition: &varying(window.partition), ..window }.build())
        }))
    }
}

fn varying(keys: &[Expr]) -> Vec<Expr> {
    keys.iter().filter(|key| !key.is_foldable()).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_constant_key_goes() {
        after(EliminateWindowPartitions, "SELECT sum(b) OVER (PARTITION BY a, 1) AS n FROM t")
            .has("AS n], [a] ");
    }

    #[test]
    fn a_column_stays() {
        after(EliminateWindowPartitions, "SELECT sum(b) OVER (PARTITION BY a) FROM t").is_unchanged();
    }
}
