//! A stable, parallel sort, of rows that need not fit in memory.
//!
//! Moving rows into a random order misses the cache on every one. So rows are only ever sorted a few at a time:
//!
//! 1. Each thread sorts its input into *runs*, which are kept in memory or spilled (`runs.rs`).
//! 2. *Fences* cut across all runs at the same keys. The *stretch* between two fences is a morsel, which takes its
//!    part of each run and sorts those together (`stretches.rs`).
//!
//! `order.rs` is the sort that both steps use.

mod order;
mod runs;
mod stretches;

use std::sync::Arc;

use arrow_array::UInt32Array;
use arrow_row::{RowConverter, SortField};
use arrow_schema::SortOptions;
use catalyst_expressions::{Attribute, Expr, SortOrder};
use catalyst_types::columnar::{arrow_type, rename_fields};
use catalyst_types::{Batch, Result};

use self::order::{EncodedKeys, order_of};
pub use self::stretches::Stretch;
use crate::compile::{Compiler, Projection};
use crate::gather::{concatenate, take};
use crate::memory::Store;
use crate::packed::Layout;
use crate::schedule::{Morsel, Order, fold};

/// Sorts rows that have certain columns.
pub struct Sorter {
    keys: Vec<Expr>,
    projection: Projection,
    converter: RowConverter,
    /// For the leading keys, whose equal rows must stay together: how many there are, and their converter.
    leading: (usize, RowConverter),
    columns: Vec<Attribute>,
    key_layout: Layout,
    row_layout: Layout,
}

impl Sorter {
    /// Sorts by `leading` and then by `order`.
    pub fn new(
        leading: &[Expr],
        order: &[SortOrder],
        columns: &[Attribute],
        compiler: Compiler,
    ) -> Result<Sorter> {
        let (mut keys, mut fields) = (Vec::new(), Vec::new());
        let mut add = |key: Expr, descending, nulls_first| {
            let options = SortOptions { descending, nulls_first };
            fields.push(SortField::new_with_options(arrow_type(key.data_type()), options));
            keys.push(key);
        };
        leading.iter().for_each(|key| add(key.clone(), false, true));
        for SortOrder { child, ascending, nulls_first } in order {
            // NULLS FIRST and NULLS LAST do not reach inside a value, where NULL is always the smallest.
            if child.data_type().is_nested() && nulls_first != ascending {
                add(child.test_null(), *nulls_first, true);
                add(child.clone(), !ascending, *ascending);
            } else {
                add(child.clone(), !ascending, *nulls_first);
            }
        }
        Ok(Sorter {
            projection: compiler.keys(&keys, columns)?,
            leading: (leading.len(), RowConverter::new(fields[..leading.len()].to_vec())?),
            converter: RowConverter::new(fields)?,
            columns: columns.to_vec(),
            key_layout: Layout::new(keys.iter().map(|key| (key.data_type(), true)))?,
            row_layout: Layout::of_columns(columns)?,
            keys,
        })
    }

    /// The rows of `input`, in order.
    pub fn sort(self, input: Vec<Morsel>, store: &Arc<Store>) -> Result<Vec<Morsel>> {
        Ok(self.cut(input, store)?.into_iter().flatten().map(Stretch::into_morsel).collect())
    }

    /// The rows of `input` in order, in sections that never part two rows with the same leading keys. A section is
    /// one stretch, unless all of its rows have the same leading keys and are too many for one.
    pub fn cut(self, input: Vec<Morsel>, store: &Arc<Store>) -> Result<Vec<Vec<Stretch>>> {
        let runs = fold(input, Order::Kept, |share| runs::of(share, &self, store))?;
        Ok(stretches::of(runs.into_iter().flatten().collect(), Arc::new(self), store.working_bytes()))
    }

    /// The first `count` rows of `batches` in order. They must be few.
    pub fn first(&self, count: usize, batches: Vec<Batch>) -> Result<Batch> {
        let rows = concatenate(batches, &self.columns)?;
        let mut order = order_of(&[EncodedKeys::all(self.encode(&self.keys_of(&rows)?)?)]);
        order.truncate(count);
        take(&rows, &UInt32Array::from(order))
    }

    fn keys_of(&self, batch: &Batch) -> Result<Batch> {
        let keys = self.projection.evaluate(batch)?.columns;
        let keys = keys.iter().zip(&self.keys).map(|(array, key)| rename_fields(array, key.data_type()));
        Ok(Batch::new(keys.collect(), batch.rows))
    }

    /// For each row of `keys`, bytes that compare as it does.
    fn encode(&self, keys: &Batch) -> Result<arrow_row::Rows> {
        Ok(self.converter.convert_columns(&keys.columns)?)
    }
}
