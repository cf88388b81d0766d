//! Which conditions can move below an operator with one input. Filters and semi joins both ask.

use crate::columns::Substitution;
use crate::prelude::*;

/// The way from above an operator to its input.
pub(super) struct Passage<'a> {
    pub input: &'a Plan,
    keys: Substitution,
    /// Whether the operator takes rows together, so that a condition must keep or drop whole groups.
    groups: bool,
    /// The only columns that a condition may read, if not all of the input's.
    partition: Option<AttributeSet>,
}

impl Passage<'_> {
    /// `None` if no condition can pass `operator`.
    pub fn through(operator: &Plan) -> Option<Passage<'_>> {
        let mut partition = None;
        let (input, keys, groups) = match operator.kind() {
            // Without keys there is a row even if the filter leaves none.
            PlanKind::Aggregate { grouping, list, child } if !grouping.is_empty() => {
                (child, Substitution::of_aliases(list), true)
            }
            PlanKind::Distinct(child) => (child, Substitution::default(), true),
            PlanKind::Window { partition: keys, child, .. } => {
                partition = Some(keys.iter().map(Expr::as_attribute).collect::<Option<_>>()?);
                (child, Substitution::default(), true)
            }
            PlanKind::Sort { child, .. }
            | PlanKind::Expand { child, .. }
            | PlanKind::Repartition { child, .. }
            | PlanKind::RepartitionByExpression { child, .. } => (child, Substitution::default(), false),
            PlanKind::Generate(generate) => (&generate.child, Substitution::default(), false),
            _ => return None,
        };
        operator.expressions_are_deterministic().then_some(Passage { input, keys, groups, partition })
    }

    /// Whether `condition`, which may also read the `other` columns, means the same below the operator.
    pub fn admits(&self, condition: &Expr, other: &AttributeSet) -> bool {
        let below = self.restate(condition);
        // A condition on the keys keeps or drops whole groups, unless it sees more of a key than grouping does.
        let keeps_groups_whole = || {
            condition.contains(Pattern::Attribute)
                && !below.contains(Pattern::AggregateCall)
                && !below.can_tell_zeros_apart()
        };
        let readable = self.partition.as_ref().unwrap_or(self.input.output_set());
        below.attributes().all(|column| readable.contains(column) || other.contains(column))
            && !self.keys.bloats(condition)
            && (!self.groups || keeps_groups_whole())
    }

    /// `condition` in terms of the input's columns.
    pub fn restate(&self, condition: &Expr) -> Expr {
        self.keys.apply(condition)
    }
}
