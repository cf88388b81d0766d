//! Functions that look at the rows around the current one: `function(...) OVER (...)`.

use crate::{AggregateCall, Expr, SortOrder};

/// An aggregate or a [`WindowFunction`], over a window.
///
/// The call is not a child expression, though its arguments are. So no rule mistakes it for an aggregate of a
/// `GROUP BY`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WindowCall {
    /// Until the optimizer starts, this may still be a call that has a [replacement](AggregateCall::replacement).
    pub call: AggregateCall,
    /// The rows that the call sees.
    pub spec: WindowSpec,
}

/// What follows `OVER`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WindowSpec {
    /// `PARTITION BY`. With no keys, all rows are one partition.
    pub partition: Vec<Expr>,
    /// `ORDER BY`, within each partition.
    pub order: Vec<SortOrder>,
    /// `None` until the analyzer fills in the default.
    pub frame: Option<WindowFrame>,
}

/// Which rows of the partition a function sees.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WindowFrame {
    /// `ROWS` counts rows. `RANGE` measures along the sort key, and takes rows with equal keys together.
    pub counts_rows: bool,
    /// Where the frame starts, inclusive.
    pub lower: FrameBound,
    /// Where it ends, inclusive.
    pub upper: FrameBound,
}

/// One end of a frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FrameBound {
    /// The first row of the partition.
    UnboundedPreceding,
    /// This row, and under `RANGE` all those with the same sort key.
    CurrentRow,
    /// The last row of the partition.
    UnboundedFollowing,
    /// `n FOLLOWING`. `n PRECEDING` is the negation of `n`.
    Offset(Expr),
}

/// The functions that mean something only over a window. The window operator computes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WindowFunction {
    /// Counts from 1, and gives tied rows different numbers.
    RowNumber,
    /// The analyzer gives this and the next two the window's sort keys as their arguments.
    Rank,
    /// Like `Rank`, with no gaps after ties: 1, 1, 2.
    DenseRank,
    /// `(rank - 1) / (rows - 1)`, from 0 to 1.
    PercentRank,
    /// The fraction of the rows that come before this one or tie with it, itself included.
    CumeDist,
    /// Takes the number of buckets.
    Ntile,
    /// Takes a value, an offset, a default, and whether to ignore NULLs.
    Lead,
    /// Like `Lead`, but looks back.
    Lag,
    /// Takes a value, a position from 1, and whether to ignore NULLs.
    NthValue,
    /// Takes a counter's reading, and perhaps the time when it last started from zero.
    CounterDiff,
}

/// Lists the expressions of a spec, through `&` or `&mut`.
macro_rules! spec_expressions {
    ($spec:expr) => {{
        let $crate::WindowSpec { partition, order, frame } = $spec;
        let keys = IntoIterator::into_iter(order).map(|$crate::SortOrder { child, .. }| child);
        let bounds = IntoIterator::into_iter(frame)
            .flat_map(|$crate::WindowFrame { lower, upper, .. }| [lower, upper]);
        let offsets = bounds.filter_map(|bound| {
            if let $crate::FrameBound::Offset(offset) = bound { Some(offset) } else { None }
        });
        IntoIterator::into_iter(partition).chain(keys).chain(offsets)
    }};
}

pub(crate) use spec_expressions;
