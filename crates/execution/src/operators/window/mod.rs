//! Window functions.
//!
//! The rows are sorted by partition and then by the window's order, and cut into morsels of whole partitions. Each
//! morsel finds its partitions and peers (`sorted_rows.rs`) and each row's frame (`frames.rs`), and then computes
//! one function at a time for all of its rows: `ranking.rs`, `navigation.rs` or `aggregates.rs`.

mod aggregates;
mod counter_diff;
mod frames;
mod navigation;
mod ranking;
mod running;
mod segment_tree;
mod sorted_rows;

use std::sync::Arc;

use arrow_array::{ArrayRef, UInt32Array};
use catalyst_expressions::{Attribute, Body, Expr, ExprKind, SortOrder, WindowCall, WindowFunction};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Batch, Error, Result};

use self::sorted_rows::{SortedRows, runs};
use super::sort::Sorter;
use crate::compile::{Compiler, Projection};
use crate::gather::{batch_ranges, concatenate, take};
use crate::profile;
use crate::schedule::{Morsel, collect};

/// How many rows a morsel has at least. Tests cut their small inputs too.
const MORSEL_ROWS: usize = if cfg!(test) { 50 } else { Morsel::ROWS };

/// Adds a column for each of some calls that share a partitioning and an order.
pub struct Window {
    calls: Vec<WindowCall>,
    /// Reads the input's columns and then the calls' results. An item may be an expression around its call.
    output: Projection,
    partition_keys: Projection,
    order_keys: Projection,
    order: Vec<SortOrder>,
    /// `None` for `OVER ()`.
    sorter: Option<Sorter>,
    columns: Vec<Attribute>,
    compiler: Compiler,
}

impl Window {
    pub fn new(
        list: &[Expr],
        partition: &[Expr],
        order: &[SortOrder],
        columns: &[Attribute],
        compiler: Compiler,
    ) -> Result<Window> {
        let (mut calls, mut with_results, mut output) =
            (Vec::new(), columns.to_vec(), Expr::columns(columns));
        for item in list {
            output.push(item.transform_down(Pattern::WindowCall, |expr| {
                let ExprKind::Window(call) = expr.kind() else { return None };
                let result = Attribute::new(call.call.function.name, expr.data_type().clone(), true);
                calls.push(call.clone());
                with_results.push(result.clone());
                Some(result.into())
            }));
        }
        let order_keys: Vec<Expr> = order.iter().map(|key| key.child.clone()).collect();
        let whole_order: Vec<SortOrder> =
            partition.iter().cloned().map(SortOrder::ascending).chain(order.iter().cloned()).collect();
        let sorter = (!whole_order.is_empty()).then(|| Sorter::new(&whole_order, columns, compiler));
        Ok(Window {
            calls,
            output: compiler.list(&output, &with_results)?,
            partition_keys: compiler.keys(partition, columns)?,
            order_keys: compiler.keys(&order_keys, columns)?,
            order: order.to_vec(),
            sorter: sorter.transpose()?,
            columns: columns.to_vec(),
            compiler,
        })
    }

    /// The rows of `input` with the new columns, in the order of the partition keys and then of the window.
    pub fn run(self, input: Vec<Morsel>) -> Result<Vec<Morsel>> {
        let (rows, order) = match &self.sorter {
            Some(sorter) => sorter.arrange(collect(input)?)?,
            None => {
                let rows = concatenate(collect(input)?, &self.columns)?;
                profile::holds(|| profile::bytes_of([&rows]));
                let order = (0..rows.rows as u32).collect();
                (rows, order)
            }
        };
        let (window, rows, order) = (Arc::new(self), Arc::new(rows), UInt32Array::from(order));
        let (mut morsels, mut start) = (Vec::new(), 0);
        while start < order.len() {
            let last = order.len().min(start + MORSEL_ROWS) - 1;
            let end = last + window.rest_of_partition(&rows, &order.values()[last..])?;
            let (window, rows, order) = (window.clone(), rows.clone(), order.slice(start, end - start));
            morsels.push(Morsel::new(order.len() as u64, move || {
                let output = window.extend(take(&rows, &order)?)?;
                let ranges = batch_ranges(0..output.rows);
                Ok(Box::new(ranges.map(move |range| Ok(output.slice(range.start, range.len())))))
            }));
            start = end;
        }
        Ok(morsels)
    }

    /// How many of the rows in `order` are in the same partition as the first, by binary search.
    fn rest_of_partition(&self, rows: &Batch, order: &[u32]) -> Result<usize> {
        let (mut inside, mut outside) = (0, order.len());
        while inside + 1 < outside {
            let middle = inside.midpoint(outside);
            let pair = take(rows, &UInt32Array::from(vec![order[0], order[middle]]))?;
            if runs(std::iter::once(0..2), &self.partition_keys.evaluate(&pair)?)?.len() == 1 {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        Ok(outside)
    }

    /// Adds the new columns to some whole partitions.
    fn extend(&self, batch: Batch) -> Result<Batch> {
        let partitions = runs(std::iter::once(0..batch.rows as u32), &self.partition_keys.evaluate(&batch)?)?;
        let peers = runs(partitions.iter().cloned(), &self.order_keys.evaluate(&batch)?)?;
        let rows = SortedRows { window: self, batch, partitions, peers };
        let added = self.calls.iter().map(|call| compute(call, &rows)).collect::<Result<Vec<_>>>()?;
        self.output.evaluate(&Batch::new([rows.batch.columns, added].concat(), rows.batch.rows))
    }
}

fn compute(window_call: &WindowCall, rows: &SortedRows) -> Result<ArrayRef> {
    let WindowCall { call, spec } = window_call;
    let frame = spec.frame.as_ref().ok_or_else(|| Error::internal("A window has no frame."))?;
    let frames = || frames::of(frame, rows, call.dialect);
    let Body::Window(function) = call.function.body else {
        return aggregates::over(call, frame, frames()?, rows);
    };
    match function {
        WindowFunction::RowNumber => Ok(ranking::row_number(rows)),
        WindowFunction::Rank => Ok(ranking::rank(rows)),
        WindowFunction::DenseRank => Ok(ranking::dense_rank(rows)),
        WindowFunction::PercentRank => Ok(ranking::percent_rank(rows)),
        WindowFunction::CumeDist => Ok(ranking::cume_dist(rows)),
        WindowFunction::Ntile => Ok(ranking::ntile(rows, whole_number(&call.args[0])? as u32)),
        WindowFunction::Lead => navigation::shifted(call, whole_number(&call.args[1])?, rows),
        WindowFunction::Lag => navigation::shifted(call, -whole_number(&call.args[1])?, rows),
        WindowFunction::CounterDiff => counter_diff::growth(call, rows),
        WindowFunction::NthValue => navigation::nth(call, whole_number(&call.args[1])?, frames()?, rows),
    }
}

/// The value of a constant that the analyzer has checked.
fn whole_number(constant: &Expr) -> Result<i64> {
    let number = constant.eval(&[])?.as_integer();
    number.ok_or_else(|| Error::internal(format!("{constant} is not a number of rows.")))
}
