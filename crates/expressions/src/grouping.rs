//! `ROLLUP`, `CUBE` and `GROUPING SETS`: several `GROUP BY`s in one.

/// How the lists of a [`GroupingSets`](crate::ExprKind::GroupingSets) combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GroupingKind {
    /// Every prefix of them.
    Rollup,
    /// Every subset of them.
    Cube,
    /// Each one alone.
    Sets,
}
