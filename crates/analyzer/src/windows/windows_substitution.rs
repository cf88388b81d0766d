//! Replaces the name of a window with the spec that the `WINDOW` clause gives it.
//!
//! ```sql
//! SELECT sum(id) OVER w FROM range(3) WINDOW w AS (ORDER BY id)
//! ```

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};

use crate::Analyzer;

pub(crate) struct WindowsSubstitution;

impl Rule<Analyzer> for WindowsSubstitution {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        let mut undefined = None;
        let plan = plan.transform_up_with_subqueries(Pattern::Window, |clause| {
            let PlanKind::WithWindowDefinition { windows, in_pipe, child } = clause.kind() else {
                return None;
            };
            let mut spell_out = |call: &Expr| {
                let ExprKind::UnresolvedWindow { function, name: Some(wanted), .. } = call.kind() else {
                    return None;
                };
                let Some((_, spec)) = windows.iter().find(|(name, _)| name == wanted) else {
                    undefined = undefined.take().or(in_pipe.then(|| wanted.clone()));
                    return None;
                };
                Some(Expr::new(
                    ExprKind::UnresolvedWindow { function: function.clone(), name: None, spec: spec.clone() },
                    call.span(),
                ))
            };
            // In a pipe, the names are for that one step.
            Some(match child.kind() {
                PlanKind::Project { .. } if *in_pipe => {
                    child.map_expressions(|item| item.transform_up(Pattern::WindowCall, &mut spell_out))
                }
                _ => child.transform_expressions_up(Pattern::WindowCall, spell_out),
            })
        });
        if let Some(name) = undefined {
            bail!("MISSING_WINDOW_SPECIFICATION", "This step's WINDOW clause does not define `{name}`.");
        }
        Ok(plan)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_window_must_be_defined() {
        assert_eq!(columns("SELECT max(id) OVER w AS m FROM orders WINDOW w AS ()"), "m: bigint");
        assert_eq!(
            refusal("SELECT max(id) OVER v FROM orders WINDOW w AS ()"),
            "MISSING_WINDOW_SPECIFICATION"
        );
    }
}
