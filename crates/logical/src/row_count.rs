//! Upper bounds on the number of rows. Unlike size estimates, these are guarantees.

use catalyst_expressions::Expr;
use catalyst_tree::with_stack;

use crate::PlanKind::*;
use crate::{JoinType, Plan};

impl Plan {
    /// The most rows that the plan can give, if that is known.
    pub fn max_rows(&self) -> Option<u64> {
        self.row_bounds()[0]
    }

    /// Whether it is sure to give no more than so many `rows`.
    pub fn gives_at_most(&self, rows: u64) -> bool {
        self.max_rows().is_some_and(|most| most <= rows)
    }

    /// The most rows that any one partition can give, if that is known.
    pub fn max_rows_per_partition(&self) -> Option<u64> {
        self.row_bounds()[1]
    }

    /// In all, and for each partition.
    fn row_bounds(&self) -> [Option<u64>; 2] {
        *self.0.cache().max_rows.get_or_init(|| {
            let total = with_stack(|| self.bound_in_all());
            [total, self.bound_per_partition(total)]
        })
    }

    fn bound_in_all(&self) -> Option<u64> {
        match self.kind() {
            OneRowRelation => Some(1),
            LocalRelation { rows, .. } => Some(rows.len() as u64),
            Range(range) => Some(range.count()),
            CteRelationRef { max_rows, .. } => *max_rows,
            Aggregate { grouping, .. } if grouping.is_empty() => Some(1),
            Project { child, .. }
            | Filter { child, .. }
            | Aggregate { child, .. }
            | Sort { child, .. }
            | Sample { child, .. }
            | Window { child, .. }
            | WindowGroupLimit { child, .. }
            | Repartition { child, .. }
            | RepartitionByExpression { child, .. }
            | SubqueryAlias { child, .. }
            | CteRelationDef { child, .. }
            | Distinct(child) => child.max_rows(),
            Join { left, join_type: JoinType::LeftSingle | JoinType::Existence(_), .. } => left.max_rows(),
            Expand { projections, child, .. } => child.max_rows()?.checked_mul(projections.len() as u64),
            GlobalLimit { limit, .. } => count(limit),
            Offset { offset, child } => Some(child.max_rows()?.saturating_sub(count(offset)?)),
            Union(children) => {
                children.iter().try_fold(0u64, |sum, child| sum.checked_add(child.max_rows()?))
            }
            Intersect { left, right, .. } => Some(left.max_rows()?.min(right.max_rows()?)),
            Join { left, join_type, .. } if join_type.is_semi_or_anti() => left.max_rows(),
            Join { left, right, join_type, .. } => {
                let (left, right) = (left.max_rows()?, right.max_rows()?);
                let unmatched = (left * u64::from(join_type.pads_right()))
                    .checked_add(right * u64::from(join_type.pads_left()))?;
                Some(left.checked_mul(right)?.max(unmatched))
            }
            _ => None,
        }
    }

    fn bound_per_partition(&self, total: Option<u64>) -> Option<u64> {
        match self.kind() {
            LocalLimit { limit, .. } => count(limit),
            Project { child, .. } | Filter { child, .. } | Sort { global: false, child, .. } => {
                child.max_rows_per_partition()
            }
            Union(children) => {
                children.iter().try_fold(0u64, |sum, child| sum.checked_add(child.max_rows_per_partition()?))
            }
            Range(crate::Range { splits: Some(splits), .. }) => Some(total?.div_ceil(*splits as u64)),
            _ => total,
        }
    }
}

/// The value of a limit or an offset, once it has been folded into a literal.
pub(crate) fn count(limit: &Expr) -> Option<u64> {
    limit.as_literal()?.as_integer()?.try_into().ok()
}
