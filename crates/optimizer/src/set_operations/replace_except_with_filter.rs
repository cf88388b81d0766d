//! Rewrites an `EXCEPT` whose sides read the same rows as a filter, which saves a join.
//!
//! The right side is then the rows that meet its condition, so what is left is those that do not. That needs the
//! condition to read only compared columns: else a row could fail it while an equal row meets it.
//!
//! ```sql
//! SELECT a, b FROM t EXCEPT SELECT a, b FROM t WHERE a > 5
//! ```

use crate::prelude::*;
use crate::same_result::same_result;

pub(crate) struct ReplaceExceptWithFilter;

impl Rule<Optimizer> for ReplaceExceptWithFilter {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Except, |node| {
            let PlanKind::Except { left, right, all: false } = node.kind() else { return None };
            let (kept, removed) = (Selection::of(left), Selection::of(right));
            let condition = Expr::all_of(removed.conditions.iter().rev().cloned())?;
            if !condition.is_deterministic()
                || condition.can_tell_zeros_apart()
                || !same_result(&kept.unfiltered(), &removed.unfiltered())
            {
                return None;
            }
            let compared = |column: &Attribute| {
                let position = removed.list.iter().position(|item| {
                    item.without_alias().as_attribute().is_some_and(|listed| listed.id == column.id)
                })?;
                // Spark pairs the columns by name alone. Asking for both gives its plan wherever that is right.
                Some(&left.output()[position]).filter(|own| own.name == column.name).map(Expr::from)
            };
            if condition.attributes().any(|column| compared(column).is_none()) {
                return None;
            }
            // A row for which the condition is NULL is not on the right, so it stays.
            let on_right =
                Expr::from(ExprKind::Coalesce(vec![condition.replace_attributes(compared), lit(false)]));
            Some(PlanKind::Distinct(left.filter(on_right.negated())).into())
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

    fn unfiltered(&self) -> Plan {
        self.source.project(self.list.clone())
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
