//! How large a plan's output is likely to be. The planner uses this to choose how to join.
//!
//! Nothing is known here about the values in a column, so the estimates are crude on purpose. A filter keeps
//! every row, a projection scales the size by the width of a row, and a join multiplies the sizes of its
//! sides. They err on the large side, since broadcasting a large table costs far more than shuffling a small
//! one.

use catalyst_tree::{TreeNode, with_stack};

use crate::Plan;
use crate::PlanKind::*;
use crate::row_count::count;

/// What each row is taken to cost besides its values.
const ROW_OVERHEAD: u64 = 8;

/// The size of a table that was never measured: too large to broadcast.
const UNKNOWN_SIZE: f64 = i64::MAX as f64;

impl Plan {
    /// The estimated size of the output. It is a whole number, which a few joins take past any integer type.
    pub fn size_in_bytes(&self) -> f64 {
        *self.0.cache().size_in_bytes.get_or_init(|| with_stack(|| self.estimate_size()))
    }

    fn estimate_size(&self) -> f64 {
        let of_estimated_rows = || self.estimated_rows().unwrap_or(0) as f64 * self.row_size();
        let sizes = self.children().into_iter().map(Plan::size_in_bytes);
        match self.kind() {
            LocalRelation { .. } => of_estimated_rows(),
            Range(range) => range.count() as f64 * range.output.data_type.default_size() as f64,
            Relation { source, .. } => source.size_in_bytes as f64,
            HiveTableRelation { size_in_bytes, .. } => size_in_bytes.map_or(UNKNOWN_SIZE, |size| size as f64),
            GlobalLimit { .. } | Offset { .. } => of_estimated_rows().max(1.0),
            Aggregate { grouping, .. } if grouping.is_empty() => of_estimated_rows(),
            Project { child, .. } | Filter { child, .. } | Aggregate { child, .. } => {
                (child.size_in_bytes() * self.row_size() / child.row_size()).floor().max(1.0)
            }
            LocalLimit { child, .. } | Sort { child, .. } => child.size_in_bytes(),
            Join { left, join_type, .. } if join_type.is_semi_or_anti() => left.size_in_bytes(),
            Union(_) => sizes.sum(),
            // An empty side must not make an outer join look empty.
            _ => sizes.filter(|size| *size > 0.0).product(),
        }
    }

    fn row_size(&self) -> f64 {
        (ROW_OVERHEAD + self.output().iter().map(|column| column.data_type.default_size()).sum::<u64>())
            as f64
    }

    /// The number of rows, for the few operators that have an estimate of it.
    fn estimated_rows(&self) -> Option<u64> {
        with_stack(|| match self.kind() {
            LocalRelation { .. } | Range(_) => self.max_rows(),
            Aggregate { grouping, .. } if grouping.is_empty() => Some(1),
            GlobalLimit { limit, child } => {
                Some(count(limit)?.min(child.estimated_rows().unwrap_or(u64::MAX)))
            }
            Offset { offset, child } => {
                Some(child.estimated_rows().unwrap_or(0).saturating_sub(count(offset)?))
            }
            LocalLimit { child, .. } | Sort { child, .. } => child.estimated_rows(),
            Join { left, join_type, .. } if join_type.is_semi_or_anti() => left.estimated_rows(),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::{Attribute, lit};
    use catalyst_types::DataType;

    use crate::{JoinType, Plan, PlanKind};

    /// Each row counts as 8 + 4 + 20 bytes.
    fn table(rows: i32) -> Plan {
        let columns =
            [Attribute::new("k", DataType::Int, false), Attribute::new("s", DataType::String, false)];
        Plan::local(&columns, (0..rows).map(|key| vec![key.into(), "x".into()]).collect())
    }

    #[test]
    fn a_filter_keeps_the_size_and_a_projection_scales_it() {
        let table = table(3);
        assert_eq!(table.filter(lit(false)).size_in_bytes(), 96.0);
        assert_eq!(table.project(vec![(&table.output()[0]).into()]).size_in_bytes(), 36.0);
    }

    #[test]
    fn a_limit_counts_no_more_rows_than_are_known_to_exist() {
        assert_eq!(table(3).limit(lit(2)).size_in_bytes(), 64.0);
        assert_eq!(table(3).limit(lit(10)).size_in_bytes(), 96.0);
        assert_eq!(table(3).filter(lit(true)).limit(lit(10)).size_in_bytes(), 320.0);
    }

    #[test]
    fn joins_multiply_and_unions_add() {
        assert_eq!(table(1).join(&table(2), JoinType::Inner, None).size_in_bytes(), 32.0 * 64.0);
        assert_eq!(table(1).join(&table(0), JoinType::LeftOuter, None).size_in_bytes(), 32.0);
        assert_eq!(table(1).join(&table(2), JoinType::LeftAnti, None).size_in_bytes(), 32.0);
        assert_eq!(Plan::from(PlanKind::Union(vec![table(1), table(2)])).size_in_bytes(), 96.0);
    }
}
