//! The order of the rows within each partition of an operator's output.

use std::cell::LazyCell;

use catalyst_expressions::{Expr, ExprSet, SortOrder};
use catalyst_logical::JoinType;
use catalyst_tree::with_stack;

use super::aliases::Aliases;
use crate::SparkPlanKind::*;
use crate::{AggregateStrategy, JoinStrategy, SparkPlan};

/// One key that rows are known to be ordered by.
#[derive(Clone, Debug, PartialEq)]
pub struct SortedBy {
    /// The key, in each of its spellings. They are all equal in every row.
    pub spellings: Vec<Expr>,
    /// `ASC`, rather than `DESC`.
    pub ascending: bool,
    /// `NULLS FIRST`, rather than `NULLS LAST`.
    pub nulls_first: bool,
}

impl From<&SortOrder> for SortedBy {
    fn from(order: &SortOrder) -> SortedBy {
        SortedBy {
            spellings: vec![order.child.clone()],
            ascending: order.ascending,
            nulls_first: order.nulls_first,
        }
    }
}

impl SortedBy {
    /// Whether rows that are ordered by this key are ordered by `wanted`.
    fn satisfies(&self, wanted: &SortOrder) -> bool {
        (self.ascending, self.nulls_first) == (wanted.ascending, wanted.nulls_first)
            && self.spellings.iter().any(|spelling| spelling.semantic_eq(&wanted.child))
    }
}

impl SparkPlan {
    /// The keys that each partition of the output is ordered by, most significant first.
    pub fn output_ordering(&self) -> &[SortedBy] {
        self.0.cache().ordering.get_or_init(|| with_stack(|| self.compute_ordering()))
    }

    /// Whether each partition of the output is known to be in `order`.
    pub fn is_sorted_by(&self, order: &[SortOrder]) -> bool {
        order.is_empty() || {
            let known = self.output_ordering();
            order.len() <= known.len()
                && known.iter().zip(order).all(|(known, wanted)| known.satisfies(wanted))
        }
    }

    fn compute_ordering(&self) -> Vec<SortedBy> {
        match self.kind() {
            Range { range, .. } => known(&[range_order(range)]),
            Sort { order, .. } => known(order),
            Project { list, child } => projected(child.output_ordering(), list),
            TakeOrderedAndProject { order, list, .. } => projected(&known(order), list),
            Aggregate(aggregate) if aggregate.strategy == AggregateStrategy::Sort => {
                projected(&known(&ascending(&aggregate.grouping)), &aggregate.list)
            }
            Join(join) if join.strategy == JoinStrategy::SortMerge => of_merge_join(join),
            Join(join) => join.streamed().map_or(Vec::new(), |streamed| streamed.output_ordering().to_vec()),
            Filter { child, .. }
            | LocalLimit { child, .. }
            | GlobalLimit { child, .. }
            | Window(crate::Window { child, .. })
            | WindowGroupLimit(crate::WindowGroupLimit { child, .. })
            | ColumnarToRow(child)
            | WholeStageCodegen { child, .. }
            | InputAdapter(child) => child.output_ordering().to_vec(),
            _ => Vec::new(),
        }
    }
}

/// The order that `range` counts in.
pub(super) fn range_order(range: &catalyst_logical::Range) -> SortOrder {
    let direction = if range.step > 0 { SortOrder::ascending } else { SortOrder::descending };
    direction((&range.output).into())
}

/// The order that brings equal `keys` together.
pub(crate) fn ascending(keys: &[Expr]) -> Vec<SortOrder> {
    keys.iter().cloned().map(SortOrder::ascending).collect()
}

fn known(order: &[SortOrder]) -> Vec<SortedBy> {
    order.iter().map(SortedBy::from).collect()
}

/// What is left of `ordering` after computing `list`. Once a key is lost, those after it mean nothing.
fn projected(ordering: &[SortedBy], list: &[Expr]) -> Vec<SortedBy> {
    let aliases = LazyCell::new(|| Aliases::of_list(list));
    let project = |key: &SortedBy| {
        let spellings: ExprSet =
            key.spellings.iter().flat_map(|spelling| aliases.spellings(spelling)).collect();
        (!spellings.is_empty()).then(|| SortedBy { spellings: spellings.into_iter().collect(), ..*key })
    };
    ordering.iter().map_while(project).collect()
}

/// A merge join gives its rows in the order of the keys of each side that is never padded with NULLs.
fn of_merge_join(join: &crate::Join) -> Vec<SortedBy> {
    let side = |input: &SparkPlan, keys: &[Expr]| match ascending(keys) {
        order if input.is_sorted_by(&order) => input.output_ordering()[..keys.len()].to_vec(),
        order => known(&order),
    };
    let left = side(&join.left, &join.left_keys);
    let right = side(&join.right, &join.right_keys);
    match join.join_type {
        JoinType::Inner | JoinType::Cross => {
            let merge = |(left, right): (SortedBy, SortedBy)| SortedBy {
                spellings: [left.spellings, right.spellings].concat(),
                ..left
            };
            left.into_iter().zip(right).map(merge).collect()
        }
        JoinType::LeftOuter
        | JoinType::LeftSemi
        | JoinType::LeftAnti
        | JoinType::LeftSingle
        | JoinType::Existence(_) => left,
        JoinType::RightOuter => right,
        JoinType::FullOuter => Vec::new(),
    }
}
