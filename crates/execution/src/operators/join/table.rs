//! The built side of a join: its rows, and an index from keys to rows.
//!
//! The keys are radix-partitioned, so the threads index a partition each with no locks. The rows of one key are
//! listed next to each other, so a key that repeats a million times costs no more to add than a million keys.
//! One integer key may need no hashing at all: see `dense.rs`.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, Int32Array};
use arrow_buffer::NullBuffer;
use catalyst_expressions::{Attribute, Expr};
use catalyst_types::{Batch, DataType, Result};

use super::dense::{DenseIndex, KeyBits, is_integer_key};
use crate::compile::{Compiler, Projection};
use crate::gather::{batch_ranges, filter};
use crate::job::check_cancelled;
use crate::memory::{Held, Store};
use crate::packed::{
    KeyTable, Keys, Layout, Partition, Partitioner, Rows, find_keys, hash_rows, partition_of,
};
use crate::schedule::Threads;

/// A stretch of [`JoinTable::by_key`].
pub type Candidates = Range<u32>;

pub struct JoinTable {
    pub rows: Batch,
    /// The numbers of the rows, with those of each key together and in order.
    pub by_key: Vec<u32>,
    layout: Layout,
    /// One for each partition, or none if the join has no keys.
    indexes: Vec<Index>,
    /// In place of those, where the keys allow it.
    dense: Option<DenseIndex>,
    /// Its part of the memory budget.
    pub held: Vec<Held>,
}

struct Index {
    keys: KeyTable,
    /// Where each key's rows start in `by_key`, and then where the last key's end.
    bounds: Vec<u32>,
}

impl JoinTable {
    /// Indexes `rows`, which have these `columns`.
    pub fn of(
        rows: Batch,
        columns: &[Attribute],
        keys: &[Expr],
        compiler: Compiler,
        store: &Arc<Store>,
    ) -> Result<JoinTable> {
        // A NULL key matches nothing, so it is never packed.
        let layout = Layout::new(keys.iter().map(|key| (key.data_type(), false)))?;
        let mut table = JoinTable {
            rows,
            by_key: Vec::new(),
            layout,
            indexes: Vec::new(),
            dense: None,
            held: Vec::new(),
        };
        if keys.is_empty() {
            table.by_key.extend(0..table.rows.rows as u32);
            return Ok(table);
        }
        let projection = compiler.keys(keys, columns)?;
        let dense = match keys {
            [key] if is_integer_key(key.data_type()) => {
                DenseIndex::of(&projection.evaluate(&table.rows)?.columns[0])
            }
            _ => None,
        };
        match dense {
            Some((index, by_key)) => (table.dense, table.by_key) = (Some(index), by_key),
            None => table.index(&projection, store)?,
        }
        Ok(table)
    }

    /// The keys as a set that is quick to test, if they are dense.
    pub fn key_bits(&self) -> Option<Arc<KeyBits>> {
        self.dense.as_ref().map(|index| index.bits.clone())
    }

    fn index(&mut self, keys: &Projection, store: &Arc<Store>) -> Result<()> {
        let count = self.rows.rows;
        let number_layout = Layout::new([(&DataType::Int, false)].into_iter())?;
        let threads = Threads::for_rows(count as u64);
        let shares =
            (0..threads.count()).map(|n| count * n / threads.count()..count * (n + 1) / threads.count());
        let partitions =
            threads.map(shares.collect(), |share| self.partition(share, keys, &number_layout, store))?;
        let indexes = threads
            .map(Partition::combine(partitions), |pages| Index::of(pages, &self.layout, &number_layout))?;
        for (mut index, by_key) in indexes {
            index.bounds.iter_mut().for_each(|bound| *bound += self.by_key.len() as u32);
            self.by_key.extend(by_key);
            self.indexes.push(index);
        }
        Ok(())
    }

    /// Partitions the keys of some rows, each with its row's number.
    fn partition(
        &self,
        rows: Range<usize>,
        keys: &Projection,
        number_layout: &Layout,
        store: &Arc<Store>,
    ) -> Result<Vec<Partition<()>>> {
        let mut partitions = Partitioner::new(store);
        let mut packed = Keys::default();
        let mut packed_numbers = Rows::default();
        for rows in batch_ranges(rows) {
            check_cancelled()?;
            let keys = keys.evaluate(&self.rows.slice(rows.start, rows.len()))?;
            let present = self.pack_present(&keys, &mut packed)?;
            let numbers = Int32Array::from_iter_values(present.iter().map(|row| (rows.start + row) as i32));
            number_layout.pack(&Batch::new(vec![Arc::new(numbers)], present.len()), &mut packed_numbers)?;
            partitions.add((), &packed.rows, &packed.hashes, &packed_numbers)?;
        }
        partitions.finish()
    }

    /// Packs the rows of `keys` that have no NULL, and says which those are.
    fn pack_present(&self, keys: &Batch, packed: &mut Keys) -> Result<Vec<usize>> {
        let nulls = keys
            .columns
            .iter()
            .fold(None, |all, key| NullBuffer::union(all.as_ref(), key.logical_nulls().as_ref()));
        let Some(present) = nulls else {
            packed.load(&self.layout, keys)?;
            return Ok((0..keys.rows).collect());
        };
        packed.load(&self.layout, &filter(keys, present.inner().clone())?)?;
        Ok(present.valid_indices().collect())
    }

    pub fn has_null_key(&self) -> bool {
        self.by_key.len() < self.rows.rows
    }

    /// For each row of `keys`, the rows that have the same.
    pub fn candidates(&self, keys: &Batch) -> Result<Vec<Candidates>> {
        if let Some(index) = &self.dense {
            return Ok(index.candidates(&keys.columns[0]));
        }
        if self.indexes.is_empty() {
            return Ok(vec![0..self.by_key.len() as u32; keys.rows]);
        }
        let mut packed = Keys::default();
        let present = self.pack_present(keys, &mut packed)?;
        let index_for = |hash| &self.indexes[partition_of(hash)];
        let numbers = find_keys(&packed, |hash| &index_for(hash).keys);
        let mut candidates = vec![0..0; keys.rows];
        for ((row, number), hash) in present.into_iter().zip(numbers).zip(packed.hashes) {
            if let Some(number) = number {
                let bounds = &index_for(hash).bounds[number as usize..];
                candidates[row] = bounds[0]..bounds[1];
            }
        }
        Ok(candidates)
    }
}

impl Index {
    /// The index of one partition, and its part of `by_key`, which a counting sort puts in order.
    fn of(pages: Partition<()>, layout: &Layout, number_layout: &Layout) -> Result<(Index, Vec<u32>)> {
        let mut keys = KeyTable::new(layout);
        let mut hashes = Vec::new();
        let mut numbers = Vec::new();
        let mut entries: Vec<(u32, i32)> = Vec::new();
        keys.expect(pages.rows() / 2, 0);
        for ((), page) in pages.0 {
            let page = page.load()?;
            hash_rows(&page.keys, &mut hashes);
            keys.insert(&page.keys, &hashes, &mut numbers);
            let rows = page.unpack_values(number_layout)?.columns;
            entries.extend(
                numbers.iter().copied().zip(rows[0].as_primitive::<Int32Type>().values().iter().copied()),
            );
        }
        let mut bounds = vec![0; keys.len() + 1];
        entries.iter().for_each(|(key, _)| bounds[*key as usize] += 1);
        (1..bounds.len()).for_each(|key| bounds[key] += bounds[key - 1]);
        let mut by_key = vec![0; entries.len()];
        for (key, row) in entries.into_iter().rev() {
            bounds[key as usize] -= 1;
            by_key[bounds[key as usize] as usize] = row as u32;
        }
        Ok((Index { keys, bounds }, by_key))
    }
}
