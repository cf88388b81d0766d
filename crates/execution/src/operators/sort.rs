//! A stable, parallel sort.
//!
//! Each row's keys are encoded as bytes that compare as the keys do. Many of those bytes are the same in every row,
//! such as the high bytes of small numbers. The first twelve that are not, and the row's number, make one 128-bit
//! integer, and it is those that are sorted: no pointer is followed, and ties keep their order. Only rows that
//! agree on all twelve bytes are compared further. The columns move once, as they are read out.

use std::sync::Arc;

use arrow_array::UInt32Array;
use arrow_row::{RowConverter, Rows, SortField};
use arrow_schema::SortOptions;
use catalyst_expressions::{Attribute, Expr, SortOrder};
use catalyst_types::columnar::{arrow_type, rename_fields};
use catalyst_types::{Batch, Result};

use crate::compile::{Compiler, Projection};
use crate::gather::{batch_ranges, concatenate, take};
use crate::job::check_cancelled;
use crate::profile;
use crate::schedule::{Morsel, Threads, collect, sort_by_key};

const PREFIX_BYTES: usize = 12;
/// How far into the keys to look for bytes that vary.
const HEAD_BYTES: usize = 64;

/// Sorts rows that have certain columns.
pub struct Sorter {
    keys: Vec<Expr>,
    projection: Projection,
    converter: RowConverter,
    columns: Vec<Attribute>,
}

impl Sorter {
    pub fn new(order: &[SortOrder], columns: &[Attribute], compiler: Compiler) -> Result<Sorter> {
        let (mut keys, mut fields) = (Vec::new(), Vec::new());
        let mut add = |key: Expr, descending, nulls_first| {
            let options = SortOptions { descending, nulls_first };
            fields.push(SortField::new_with_options(arrow_type(key.data_type()), options));
            keys.push(key);
        };
        for SortOrder { child, ascending, nulls_first } in order {
            // NULLS FIRST and NULLS LAST do not reach inside a value, where NULL is always the smallest.
            if child.data_type().is_nested() && nulls_first != ascending {
                add(child.test_null(), *nulls_first, true);
                add(child.clone(), !ascending, *ascending);
            } else {
                add(child.clone(), !ascending, *nulls_first);
            }
        }
        let (projection, converter) = (compiler.keys(&keys, columns)?, RowConverter::new(fields)?);
        Ok(Sorter { keys, projection, converter, columns: columns.to_vec() })
    }

    /// The rows of `input`, in order.
    pub fn sort(&self, input: Vec<Morsel>) -> Result<Vec<Morsel>> {
        let (rows, order) = self.arrange(collect(input)?)?;
        Ok(in_order(rows, &order))
    }

    /// For each row, bytes that compare as its keys do.
    pub fn encode(&self, batch: &Batch) -> Result<Rows> {
        let keys = self.projection.evaluate(batch)?.columns;
        let keys = keys.iter().zip(&self.keys).map(|(array, key)| rename_fields(array, key.data_type()));
        Ok(self.converter.convert_columns(&keys.collect::<Vec<_>>())?)
    }

    /// All of `batches` as one, and the numbers of its rows in order.
    pub fn arrange(&self, batches: Vec<Batch>) -> Result<(Batch, Vec<u32>)> {
        let threads = Threads::for_rows(batches.iter().map(|batch| batch.rows as u64).sum());
        let keys = threads.map(batches.iter().collect(), |batch| self.encode(batch))?;
        let rows = concatenate(batches, &self.columns)?;
        let key_bytes = || keys.iter().map(Rows::size).sum::<usize>() + rows.rows * size_of::<u128>();
        profile::holds(|| profile::bytes_of([&rows]) + key_bytes());
        Ok((rows, order_of(&keys, threads)?))
    }
}

fn order_of(keys: &[Rows], threads: Threads) -> Result<Vec<u32>> {
    // A cancelled query cuts each pass over the keys short, and fails before anything is made of them.
    let each_key = || {
        keys.iter()
            .take_while(|_| check_cancelled().is_ok())
            .flat_map(|keys| keys.iter().map(|key| key.data()))
    };
    let mut positions = varying_positions(each_key());
    let is_long = positions.len() > PREFIX_BYTES || each_key().any(|key| key.len() > HEAD_BYTES);
    positions.truncate(PREFIX_BYTES);
    let mut entries: Vec<u128> =
        each_key().zip(0u32..).map(|(key, row)| prefix(key, &positions) | u128::from(row)).collect();
    let whole_keys: Vec<&[u8]> = if is_long { each_key().collect() } else { Vec::new() };
    let whole_key = |entry: &u128| (whole_keys[*entry as u32 as usize], *entry);
    check_cancelled()?;
    sort_by_key(&mut entries, |entry| *entry)?;
    if is_long {
        threads.map(stretches(&mut entries), |stretch| {
            let mut ties = stretch.chunk_by_mut(same_prefix).filter(|tied| tied.len() > 1);
            ties.try_for_each(|tied| sort_by_key(tied, whole_key))
        })?;
    }
    Ok(entries.iter().map(|entry| *entry as u32).collect())
}

fn same_prefix(a: &u128, b: &u128) -> bool {
    a >> 32 == b >> 32
}

/// Cuts sorted entries into pieces of about a morsel, but never between two that have the same prefix.
fn stretches(mut entries: &mut [u128]) -> Vec<&mut [u128]> {
    let mut stretches = Vec::new();
    while let Some(&last) = entries[..entries.len().min(Morsel::ROWS)].last() {
        let end = entries.partition_point(|entry| *entry < last || same_prefix(entry, &last));
        stretches.extend(entries.split_off_mut(..end));
    }
    stretches
}

/// Where in their first bytes some of `keys` differ. A short key counts as padded with zeros, which keeps the
/// order because no key is the start of another.
fn varying_positions<'a>(keys: impl Iterator<Item = &'a [u8]>) -> Vec<usize> {
    let mut heads = keys.map(|key| {
        let (mut head, length) = ([0; HEAD_BYTES], key.len().min(HEAD_BYTES));
        head[..length].copy_from_slice(&key[..length]);
        head
    });
    let (Some(first), mut differences) = (heads.next(), [0u8; HEAD_BYTES]) else { return Vec::new() };
    for head in heads {
        (0..HEAD_BYTES).for_each(|at| differences[at] |= head[at] ^ first[at]);
    }
    (0..HEAD_BYTES).filter(|at| differences[*at] != 0).collect()
}

fn prefix(key: &[u8], positions: &[usize]) -> u128 {
    let mut bytes = [0; 16];
    bytes.iter_mut().zip(positions).for_each(|(byte, at)| *byte = key.get(*at).copied().unwrap_or(0));
    u128::from_be_bytes(bytes)
}

/// Morsels that gather the rows of `rows` whose numbers are in `order`.
pub fn in_order(rows: Batch, order: &[u32]) -> Vec<Morsel> {
    let rows = Arc::new(rows);
    let morsel = |order: &[u32]| {
        let (rows, order) = (rows.clone(), UInt32Array::from(order.to_vec()));
        Morsel::new(order.len() as u64, move || {
            let gather = batch_ranges(0..order.len());
            Ok(Box::new(gather.map(move |range| take(&rows, &order.slice(range.start, range.len())))))
        })
    };
    order.chunks(Morsel::ROWS).map(morsel).collect()
}
