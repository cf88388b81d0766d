//! Window functions.
//!
//! The rows are sorted by partition and then by the window's order, and cut into morsels of whole partitions. Each
//! morsel finds its partitions and peers (`sorted_rows.rs`) and each row's frame (`frames.rs`), and then computes
//! one function at a time for all of its rows: `ranking.rs`, `navigation.rs` or `aggregates.rs`. A partition
//! that does not fit in memory is computed in chunks (`large.rs`).

mod aggregates;
mod counter_diff;
mod extremes;
mod frames;
mod large;
mod navigation;
mod ranking;
mod running;
mod segment_tree;
mod sorted_rows;

use std::sync::Arc;

use arrow_array::ArrayRef;
use catalyst_expressions::{
    Attribute, Body, Evaluator, Expr, ExprKind, SortOrder, WindowCall, WindowFunction,
};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Batch, Error, Result};

use self::large::LargePartition;
use self::sorted_rows::SortedRows;
use super::sort::{Sorter, Stretch};
use crate::compile::{Compiler, Projection};
use crate::gather::{batch_ranges, concatenate};
use crate::memory::{Spool, Store};
use crate::schedule::Morsel;

/// About how much memory a row's frames and results take while they are computed.
const WORKING_BYTES_PER_ROW: usize = 96;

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
        let mut calls = Vec::new();
        let mut with_results = columns.to_vec();
        let mut output = Expr::columns(columns);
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
        let sorter =
            (partition.len() + order.len() > 0).then(|| Sorter::new(partition, order, columns, compiler));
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
    pub fn run(mut self, input: Vec<Morsel>, store: &Arc<Store>) -> Result<Vec<Morsel>> {
        let (sorter, window) = (self.sorter.take(), Arc::new(self));
        let Some(sorter) = sorter else { return window.one_partition(input, store) };
        let mut morsels = Vec::new();
        for mut section in sorter.cut(input, store)? {
            if section.len() > 1 {
                morsels.extend(
                    window.one_partition(section.into_iter().map(Stretch::into_morsel).collect(), store)?,
                );
            } else if let Some(stretch) = section.pop() {
                morsels.push(window.morsel(stretch.rows(), || stretch.into_batch()));
            }
        }
        Ok(morsels)
    }

    /// Morsels for the sorted `rows` of a single partition.
    fn one_partition(self: &Arc<Self>, rows: Vec<Morsel>, store: &Arc<Store>) -> Result<Vec<Morsel>> {
        let rows = Spool::collect(rows, &self.columns, store.clone())?;
        let count: usize = rows.lengths().sum();
        let room = rows.in_memory().and_then(|_| store.hold(rows.bytes() + count * WORKING_BYTES_PER_ROW));
        let needs_all =
            |call: &WindowCall| matches!(call.call.function.body, Body::Window(WindowFunction::CounterDiff));
        if room.is_none() && count > 0 && !self.calls.iter().any(needs_all) {
            return LargePartition::morsels(rows, self);
        }
        let window = self.clone();
        Ok(vec![self.morsel(count, move || {
            let batches =
                (0..rows.lengths().count()).map(|index| rows.batch(index)).collect::<Result<_>>()?;
            drop((rows, room));
            concatenate(batches, &window.columns)
        })])
    }

    /// The morsel for some whole partitions, which `load` gives in order.
    fn morsel(
        self: &Arc<Self>,
        rows: usize,
        load: impl FnOnce() -> Result<Batch> + Send + 'static,
    ) -> Morsel {
        let window = self.clone();
        Morsel::new(rows as u64, move || {
            let batch = load()?;
            let output =
                if batch.rows == 0 { batch } else { window.extend(&SortedRows::new(&window, batch)?)? };
            Ok(Box::new(
                batch_ranges(0..output.rows).map(move |range| Ok(output.slice(range.start, range.len()))),
            ))
        })
    }

    /// `rows` with the new columns.
    fn extend(&self, rows: &SortedRows) -> Result<Batch> {
        let added = self.calls.iter().map(|call| compute(call, rows)).collect::<Result<Vec<_>>>()?;
        self.output.evaluate(&Batch::new([rows.batch.columns.clone(), added].concat(), rows.batch.rows))
    }

    /// Compiles an expression of the input's columns.
    fn compile(&self, expr: &Expr) -> Result<Evaluator> {
        self.compiler.expression(expr, &self.columns)
    }
}

fn compute(window_call: &WindowCall, rows: &SortedRows) -> Result<ArrayRef> {
    let WindowCall { call, spec } = window_call;
    let frame = spec.frame.as_ref().ok_or_else(|| Error::internal("A window has no frame."))?;
    let frames = || frames::of(frame, rows, call.dialect);
    let Body::Window(function) = call.function.body else {
        return aggregates::over(call, frames()?, rows);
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
