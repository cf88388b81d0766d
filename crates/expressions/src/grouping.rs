//! `ROLLUP`, `CUBE` and `GROUPING SETS`: several `GROUP BY`s in one.

use catalyst_types::{Result, bail};

use crate::Expr;

/// How the lists of a [`GroupingSets`](crate::ExprKind::GroupingSets) combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GroupingKind {
    /// Every prefix of them.
    Rollup,
    /// Every subset of them.
    Cube,
    /// Each one alone.
    Sets,
    /// Each one but the last, which lists the grouping columns, as in `GROUP BY a, b GROUPING SETS (...)`.
    SetsOfLast,
}

impl GroupingKind {
    /// Every input row is copied once for each grouping.
    pub(crate) const MAX_GROUPINGS: usize = 1 << 16;

    /// The groupings that `lists` stand for.
    pub fn expand(self, lists: &[Vec<Expr>]) -> Result<Vec<Vec<Expr>>> {
        Ok(match self {
            GroupingKind::Rollup => (0..=lists.len()).rev().map(|length| lists[..length].concat()).collect(),
            GroupingKind::Cube => lists.iter().try_fold(vec![Vec::new()], |sets, list| {
                GroupingKind::product(&sets, &[list.clone(), Vec::new()])
            })?,
            GroupingKind::Sets => lists.to_vec(),
            GroupingKind::SetsOfLast => lists[..lists.len() - 1].to_vec(),
        })
    }

    /// Each of `first`, together with each of `second`.
    pub fn product(first: &[Vec<Expr>], second: &[Vec<Expr>]) -> Result<Vec<Vec<Expr>>> {
        if first.len() * second.len() > GroupingKind::MAX_GROUPINGS {
            bail!(
                "GROUPING_SIZE_LIMIT_EXCEEDED",
                "A GROUP BY can have at most {} groupings.",
                GroupingKind::MAX_GROUPINGS
            );
        }
        Ok(first.iter().flat_map(|a| second.iter().map(|b| [&a[..], b].concat())).collect())
    }
}
