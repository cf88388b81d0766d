//! Some whole partitions, in order, and where each partition and each group of peers starts and ends.

use std::ops::Range;

use arrow_array::{ArrayRef, UInt32Array};
use arrow_buffer::BooleanBuffer;
use arrow_ord::ord::make_comparator;
use arrow_schema::{DataType, SortOptions};
use catalyst_expressions::Expr;
use catalyst_types::{Batch, Result};

use super::Window;
use super::large::LargePartition;
use crate::repeats::take_or_refuse;

/// Some consecutive rows.
pub type Span = Range<u32>;

pub struct SortedRows<'a> {
    pub window: &'a Window,
    pub batch: Batch,
    /// The number of the batch's first row. It is zero unless the batch is a chunk.
    pub first_row: u32,
    pub partitions: Vec<Span>,
    /// *Peers* are the rows of a partition that the window's order cannot tell apart.
    pub peers: Vec<Span>,
    /// How many groups of peers the partition has before these.
    pub peer_groups_before: u32,
    /// The partition, if these rows are only a chunk of it.
    pub whole: Option<&'a LargePartition>,
}

/// Where a row is.
pub struct Place {
    pub row: u32,
    pub partition: Span,
    pub peers: Span,
}

impl<'a> SortedRows<'a> {
    /// Finds the partitions and peers of `batch`.
    pub fn new(window: &'a Window, batch: Batch) -> Result<SortedRows<'a>> {
        let partitions =
            runs(std::iter::once(0..batch.rows as u32), &window.partition_keys.evaluate(&batch)?)?;
        let peers = runs(partitions.iter().cloned(), &window.order_keys.evaluate(&batch)?)?;
        Ok(SortedRows { window, batch, first_row: 0, partitions, peers, peer_groups_before: 0, whole: None })
    }

    /// What `value` gives for each row, in order.
    pub fn map<T>(&self, mut value: impl FnMut(Place) -> T) -> Vec<T> {
        let (mut values, mut current) = (Vec::with_capacity(self.batch.rows), 0);
        for peers in &self.peers {
            current += usize::from(peers.start == self.partitions[current].end);
            let partition = &self.partitions[current];
            let place = |row| Place { row, partition: partition.clone(), peers: peers.clone() };
            let own = peers.start.max(self.first_row)..peers.end.min(self.first_row + self.batch.rows as u32);
            values.extend(own.map(place).map(&mut value));
        }
        values
    }

    /// The value of `expr` for each row of `batch`, which has the same columns as these rows.
    pub fn evaluate(&self, expr: &Expr, batch: &Batch) -> Result<ArrayRef> {
        self.window.compile(expr)?.evaluate(batch)
    }

    /// The value of `expr` in each of `rows`, which may lie anywhere in their partitions.
    pub fn values_at(&self, expr: &Expr, rows: &UInt32Array) -> Result<ArrayRef> {
        match self.whole {
            Some(whole) => whole.values_at(expr, rows),
            None => take_or_refuse(&self.evaluate(expr, &self.batch)?, rows),
        }
    }
}

/// Cuts `spans` wherever a row of `keys` differs from the one before.
pub fn runs(spans: impl Iterator<Item = Span>, keys: &Batch) -> Result<Vec<Span>> {
    let keys = keys.columns.iter().filter(|key| *key.data_type() != DataType::Null);
    let comparators = keys.map(|key| make_comparator(key, key, SortOptions::default()));
    let comparators = comparators.collect::<Result<Vec<_>, _>>()?;
    let differs = |row: &u32| comparators.iter().any(|key| key(*row as usize - 1, *row as usize).is_ne());
    let mut runs = Vec::new();
    for Span { mut start, end } in spans {
        for cut in (start + 1..end).filter(differs).chain([end]) {
            runs.push(start..cut);
            start = cut;
        }
    }
    Ok(runs)
}

/// The rows that a function looks at, when it passes over the others.
pub struct Subset {
    pub rows: Vec<u32>,
    /// For each row, and for the end, how many of `rows` come before it.
    before: Vec<u32>,
}

impl Subset {
    pub fn new(is_member: &BooleanBuffer) -> Subset {
        let (mut rows, mut before) = (Vec::new(), vec![0]);
        for (row, is_member) in (0..).zip(is_member) {
            rows.extend(is_member.then_some(row));
            before.push(rows.len() as u32);
        }
        Subset { rows, before }
    }

    /// The stretch of [`rows`](Self::rows) that lies in `span`.
    pub fn within(&self, span: &Span) -> Span {
        self.before[span.start as usize]..self.before[span.end as usize]
    }
}
