//! The operators that look at the rows around each row.
//!
//! Here a *window partition* is the rows that agree on `partition`. The input is sorted by those keys and then
//! by `order`, so each window partition is one run of rows.

use catalyst_expressions::{Expr, SortOrder, WindowFunction};

use crate::SparkPlan;

/// Adds a column for each item of `list`, and keeps its rows in the order that they came in.
#[derive(Clone, PartialEq)]
pub struct Window {
    /// Aliases of window calls that all have this `partition` and `order`. Their frames may differ.
    pub list: Vec<Expr>,
    /// `PARTITION BY`. With no keys, all rows are one window partition.
    pub partition: Vec<Expr>,
    /// `ORDER BY`, within each window partition.
    pub order: Vec<SortOrder>,
    /// It is sorted by `partition` and then by `order`.
    pub child: SparkPlan,
}

/// Drops the rows of each window partition that `function` would rank after `limit`.
#[derive(Clone, PartialEq)]
pub struct WindowGroupLimit {
    /// The keys within which rows are ranked.
    pub partition: Vec<Expr>,
    /// What they are ranked by.
    pub order: Vec<SortOrder>,
    /// `row_number`, `rank` or `dense_rank`.
    pub function: WindowFunction,
    /// The last rank that is kept: 3 for `WHERE rank <= 3`.
    pub limit: usize,
    /// Whether this is a first pass, before the exchange, which may see only part of a window partition. That
    /// is safe, since a row's rank among some of the rows is never after its rank among all.
    pub partial: bool,
    /// It is sorted by `partition` and then by `order`.
    pub child: SparkPlan,
}
