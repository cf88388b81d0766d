//! Rewrites an `EXCEPT` whose sides read the same rows as a filter, which saves a join.
//!
//! The right side is then the rows that meet its condition, so what is left is those that do not. That needs the
//! condition to read only compared columns: else a row could fail it while an equal row meets it.
//!
//! ```sql
//! SELECT a, b FROM t EXCEPT SELECT a, b FROM t WHERE a > 5
//! ```

use crate::columns::Substitution;
use crate::prelude::*;
use crate::same_result::Fingerprint;

pub(crate) struct ReplaceExceptWithFilter;

impl Rule<Optimizer> for ReplaceExceptWithFilter {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Except, |node| {
            let PlanKind::Except { left, right, all: false } = node.kind() else { return None };
            let (kept, removed) = (Selection::of(left), Selection::of(right));
            let condition = Expr::all_of(removed.conditions.iter().rev().cloned())?;
            if !condition.is_deterministic()
                || condition.can_tell_zeros_apart()
                || !kept.selects_like(&removed)
            {
                return None;
            }
            let condition = Substitution::by_position(removed.source, kept.source).apply(&condition);
            // A row for which the condition is NULL is not on the right, so it stays.
            let on_right = Expr::from(ExprKind::Coalesce(vec![condition, lit(false)]));
            on_right
                .reads_only(left.output_set())
                .then(|| PlanKind::Distinct(left.filter(on_right.negated())).into())
        }))
    }
}

/// A plan seen as `SELECT list FROM source WHERE conditions`.
struct Selection<'a> {
    list: Vec<Expr>,
    /// The outermost first.
    conditions: Vec<Expr>,
    source: &'a Plan,
}

impl Selection<'_> {
    fn of(plan: &Plan) -> Selection<'_> {
        let (list, mut source) = match plan.kind() {
            PlanKind::Project { list, child } => (list.clone(), child),
            _ => (Expr::columns(plan.output()), plan),
        };
        let mut conditions = Vec::new();
        while let PlanKind::Filter { condition, child } = source.kind() {
            conditions.push(condition.clone());
            source = child;
        }
        Selection { list, conditions, source }
    }

    /// Whether both would give the same rows without their conditions.
    fn selects_like(&self, other: &Selection) -> bool {
        let print =
            |selection: &Selection| Fingerprint::of(&selection.source.project(selection.list.clone()));
        // Comparing the patterns first spares a long chain of `EXCEPT`s a walk of its whole left side.
        self.source.patterns() == other.source.patterns()
            && print(self).is_some_and(|own| Some(own) == print(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_right_condition_is_negated() {
        after(ReplaceExceptWithFilter, "SELECT a, b FROM t EXCEPT SELECT a, b FROM t WHERE a > 5")
            .has("Distinct Filter NOT coalesce((a > 5), false)");
    }

    #[test]
    fn a_column_that_only_shares_a_name_is_not_compared() {
        after(ReplaceExceptWithFilter, "SELECT b AS a FROM t EXCEPT SELECT b FROM t WHERE a > 5")
            .is_unchanged();
    }
}
