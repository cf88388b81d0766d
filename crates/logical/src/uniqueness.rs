//! Which columns tell a plan's rows apart. Groupings make such keys, and some operators keep them.

use catalyst_expressions::{AttributeSet, Expr, ExprSet};
use catalyst_tree::with_stack;
use catalyst_types::TimeZone;

use crate::PlanKind::*;
use crate::{EquiJoinKeys, JoinType, Plan};

impl Plan {
    /// Whether no two rows agree on all of `exprs`.
    pub fn is_unique_on(&self, exprs: &[Expr]) -> bool {
        let columns: AttributeSet = exprs.iter().filter_map(Expr::as_attribute).collect();
        with_stack(|| match self.kind() {
            Distinct(_) | Except { all: false, .. } | Intersect { all: false, .. } => {
                self.output_set().is_subset(&columns)
            }
            Project { list, child } => child.is_unique_on(&values_of(list, &columns)),
            Aggregate { grouping, list, child } => {
                let values = values_of(list, &columns);
                let known: ExprSet = values.iter().cloned().collect();
                grouping.iter().all(|key| known.contains(key)) || child.is_unique_on(&values)
            }
            GlobalLimit { child, .. } | Offset { child, .. } => {
                (self.gives_at_most(1) && !columns.is_disjoint(self.output_set()))
                    || child.is_unique_on(exprs)
            }
            Filter { child, .. }
            | LocalLimit { child, .. }
            | Sort { child, .. }
            | Window { child, .. }
            | Repartition { child, .. }
            | RepartitionByExpression { child, .. } => child.is_unique_on(exprs),
            Join {
                left,
                join_type: JoinType::LeftSemi | JoinType::LeftAnti | JoinType::Existence(_),
                ..
            } => left.is_unique_on(exprs),
            // Chains of joins grow to the left, so asking the right input first saves most of the work.
            Join { left, right, join_type, .. } => self.join_keys().is_some_and(|keys| {
                let keeps_left = matches!(join_type, JoinType::Inner | JoinType::LeftOuter);
                let keeps_right = matches!(join_type, JoinType::Inner | JoinType::RightOuter);
                (keeps_left && right.is_unique_on(&keys.right) && left.is_unique_on(exprs))
                    || (keeps_right && right.is_unique_on(exprs) && left.is_unique_on(&keys.left))
            }),
            _ => false,
        })
    }

    /// The equal keys of this operator, if it is a join that has any.
    pub fn join_keys(&self) -> Option<EquiJoinKeys> {
        let Join { left, right, condition, .. } = self.kind() else { return None };
        Some(EquiJoinKeys::extract(left, right, condition.as_ref(), TimeZone::UTC))
            .filter(|keys| !keys.left.is_empty())
    }
}

/// The expressions that a select list gives as `columns`.
fn values_of(list: &[Expr], columns: &AttributeSet) -> Vec<Expr> {
    let wanted = |item: &&Expr| item.to_attribute().is_some_and(|column| columns.contains(&column));
    list.iter().filter(wanted).map(|item| item.without_alias().clone()).collect()
}
