//! How large a plan's output is likely to be. The planner uses this to choose how to join.
//!
//! Nothing is known here about the values in a column, so the estimates are crude on purpose. A filter keeps
//! every row, a projection scales the size by the width of a row, and a join multiplies the sizes of its
//! sides. They err on the large side, since broadcasting a large table costs far more than shuffling a small
//! one.

use catalyst_tree::{Outline, TreeNode, with_stack};
use catalyst_types::{DataType, SqlConf};

use crate::JoinType::{FullOuter, Inner, LeftOuter, RightOuter};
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

    /// The whole plan with each operator's estimates, as `EXPLAIN COST` shows it.
    pub fn outline_with_statistics(&self, conf: &SqlConf) -> Outline {
        let outline = |plan: &Plan| with_stack(|| plan.outline_with_statistics(conf));
        let mut line = self.describe(conf);
        if !matches!(self.kind(), Command(_)) {
            let rows = self.estimated_rows().map(|rows| format!(", rowCount={}", three_digits(rows as f64)));
            line += &format!(
                ", Statistics(sizeInBytes={}{})",
                in_units(self.size_in_bytes()),
                rows.unwrap_or_default()
            );
        }
        Outline::new(line, self.children().into_iter().map(outline).collect())
            .with_inner(self.subqueries().map(Plan::of).map(outline).collect())
    }

    fn estimate_size(&self) -> f64 {
        let of_estimated_rows = || self.estimated_rows().unwrap_or(0) as f64 * self.row_size();
        let rescaled =
            |child: &Plan| (child.size_in_bytes() * self.row_size() / child.row_size()).floor().max(1.0);
        let measured = |size: Option<u64>| size.map_or(UNKNOWN_SIZE, |size| size as f64);
        let sizes = self.children().into_iter().map(Plan::size_in_bytes);
        match self.kind() {
            LocalRelation { .. } => of_estimated_rows(),
            Range(range) => range.count() as f64 * range.output.data_type.default_size() as f64,
            Relation { source, .. } => measured(source.size_in_bytes),
            HiveTableRelation { size_in_bytes, .. } => measured(*size_in_bytes),
            GlobalLimit { .. } | Offset { .. } => of_estimated_rows().max(1.0),
            Aggregate { grouping, .. } if grouping.is_empty() => of_estimated_rows(),
            Project { child, .. } | Filter { child, .. } | Aggregate { child, .. } | Window { child, .. } => {
                rescaled(child)
            }
            Expand { projections, child, .. } => rescaled(child) * projections.len() as f64,
            LocalLimit { child, .. } | Sort { child, .. } => child.size_in_bytes(),
            Repartition { child, .. } | RepartitionByExpression { child, .. } => child.size_in_bytes(),
            Sample { fraction, child, .. } => (child.size_in_bytes() * fraction).ceil().max(1.0),
            UnionLoopRef { .. } => UNKNOWN_SIZE,
            Join { left, join_type, .. } if join_type.is_semi_or_anti() => left.size_in_bytes(),
            // Each row of the other side then matches at most once. A size of 1 only stands for "empty".
            Join { left, right, join_type: Inner | LeftOuter | RightOuter | FullOuter, .. }
                if self
                    .join_keys()
                    .is_some_and(|keys| right.is_unique_on(&keys.right) || left.is_unique_on(&keys.left)) =>
            {
                sizes.filter(|size| *size > 1.0).fold(0.0, |sum, size| sum + size)
            }
            Union(_) => sizes.sum(),
            // An empty side must not make an outer join look empty.
            _ => sizes.filter(|size| *size > 0.0).product(),
        }
    }

    fn row_size(&self) -> f64 {
        row_size(self.output().iter().map(|column| &column.data_type)) as f64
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
            Repartition { child, .. } | RepartitionByExpression { child, .. } => child.estimated_rows(),
            Join { left, join_type, .. } if join_type.is_semi_or_anti() => left.estimated_rows(),
            _ => None,
        })
    }
}

/// The estimated bytes in a row of these types.
pub(crate) fn row_size<'a>(types: impl Iterator<Item = &'a DataType>) -> u64 {
    ROW_OVERHEAD + types.map(DataType::default_size).sum::<u64>()
}

/// A size in the largest unit that it is at least two of.
fn in_units(bytes: f64) -> String {
    let mut amount = bytes;
    for unit in ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"] {
        if amount < 2048.0 {
            return format!("{:.1} {unit}", (amount * 10.0).round() / 10.0);
        }
        amount /= 1024.0;
    }
    format!("{} B", three_digits(bytes))
}

/// A whole number with at most three significant digits: `999`, and then `1.00E+3`.
fn three_digits(number: f64) -> String {
    if number < 1000.0 {
        return number.to_string();
    }
    // Formatting alone would round a half to the even digit.
    format!("{:.2E}", number + 0.25).replace('E', "E+")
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
    fn a_join_on_a_unique_key_adds() {
        let (left, right) = (table(2), table(3));
        let key = |plan: &Plan| catalyst_expressions::Expr::from(&plan.output()[0]);
        let grouped = right.aggregate(vec![key(&right)], vec![key(&right)]);
        let joined = left.join(&grouped, JoinType::Inner, Some(key(&left).equals(&key(&right))));
        assert_eq!(joined.size_in_bytes(), 64.0 + 36.0);
    }

    #[test]
    fn estimates_are_shown_rounded() {
        let sizes = [0.0, 2047.0, 800_000.0, super::UNKNOWN_SIZE, 2.04e37].map(super::in_units);
        assert_eq!(sizes, ["0.0 B", "2047.0 B", "781.3 KiB", "8.0 EiB", "2.04E+37 B"]);
        assert_eq!([999.0, 1005.0, 12345.0].map(super::three_digits), ["999", "1.01E+3", "1.23E+4"]);
    }

    #[test]
    fn joins_multiply_and_unions_add() {
        assert_eq!(table(1).join(&table(2), JoinType::Inner, None).size_in_bytes(), 32.0 * 64.0);
        assert_eq!(table(1).join(&table(0), JoinType::LeftOuter, None).size_in_bytes(), 32.0);
        assert_eq!(table(1).join(&table(2), JoinType::LeftAnti, None).size_in_bytes(), 32.0);
        assert_eq!(Plan::from(PlanKind::Union(vec![table(1), table(2)])).size_in_bytes(), 96.0);
    }
}
