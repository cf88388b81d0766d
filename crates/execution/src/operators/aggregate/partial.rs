//! One thread's part in an aggregate. It watches how much grouping shrinks the rows, and adapts.
//!
//! - With few groups, everything stays in one table that fits the cache.
//! - When the table fills, its groups go to the partitions. If that table hardly had fewer groups than rows, it
//!   was wasted work, so for a while rows *bypass* it and go straight to the partitions.
//! - Rows may still repeat, only too far apart for the table to see. If a sample shows that they do, the partitions
//!   are *compacted*, so that memory grows with the groups and not with the rows.

use std::sync::Arc;

use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::direct::DirectIndex;
use super::groups::Groups;
use super::recipe::{Recipe, Values};
use crate::memory::{Held, Store};
use crate::packed::{KeyTable, Keys, PARTITIONS, Partition, Partitioner, Rows, hash_rows};

/// The table is full at this many groups, or this many bytes of keys. Tests fill it sooner.
const TABLE_GROUPS: usize = if cfg!(test) { 1 << 7 } else { (1 << 17) - 2 * BATCH_ROWS };
const TABLE_BYTES: usize = 8 << 20;
/// A direct index is not worth making for fewer rows than this.
const DIRECT_ROWS: usize = if cfg!(test) { 20 } else { 4 * BATCH_ROWS };
/// A table pays for itself if it has this many rows for each group.
const USEFUL_REDUCTION: f64 = 1.25;
/// After a table that did not, this many times its rows bypass it. The number doubles each time in a row.
const FIRST_BYPASS: usize = 16;
/// Partitions of fewer rows than this in all are never compacted.
const COMPACTION_ROWS: usize = 16 * TABLE_GROUPS;
/// Compaction must promise to shrink the partitions this many times.
const COMPACTION_GAIN: usize = 4;

pub struct Partial {
    recipe: Arc<Recipe>,
    store: Arc<Store>,
    groups: Groups,
    /// For a table whose states have grown large, as lists do.
    held: Option<Held>,
    /// `None` once it has been found not to suit the keys.
    direct: Option<DirectIndex>,
    /// How many rows have gone into `groups`.
    grouped_rows: usize,
    rows_to_bypass: usize,
    next_bypass: usize,
    overflow: Option<Overflow>,
    keys: Keys,
}

impl Partial {
    /// Groups all of `batches`.
    pub fn of(
        batches: impl Iterator<Item = Batch>,
        recipe: &Arc<Recipe>,
        store: &Arc<Store>,
    ) -> Result<Partial> {
        let mut partial = Partial {
            recipe: recipe.clone(),
            store: store.clone(),
            groups: Groups::new(recipe)?,
            held: None,
            direct: recipe.has_keys.then(DirectIndex::default),
            grouped_rows: 0,
            rows_to_bypass: 0,
            next_bypass: FIRST_BYPASS,
            overflow: None,
            keys: Keys::default(),
        };
        for batch in batches {
            partial.add(&batch)?;
        }
        Ok(partial)
    }

    fn add(&mut self, batch: &Batch) -> Result<()> {
        let recipe = self.recipe.clone();
        let keys = recipe.keys.evaluate(batch)?;
        let inputs = recipe.inputs.evaluate(batch)?;
        if self.rows_to_bypass > 0 {
            self.rows_to_bypass = self.rows_to_bypass.saturating_sub(batch.rows);
            self.keys.load(&recipe.key_layout, &keys)?;
            let overflow = self.overflow.get_or_insert_with(|| Overflow::new(&self.store));
            overflow.add(&recipe, &self.keys, Values::Inputs, &inputs)?;
        } else {
            self.group(&keys, &inputs)?;
            if recipe.has_keys && self.is_full() {
                self.empty_table()?;
            }
        }
        self.overflow.as_mut().map_or(Ok(()), |overflow| overflow.compact_if_repetitive(&recipe, &self.store))
    }

    fn group(&mut self, keys: &Batch, inputs: &Batch) -> Result<()> {
        self.grouped_rows += keys.rows;
        if let Some(direct) = self.direct.as_mut().filter(|_| self.grouped_rows > DIRECT_ROWS) {
            match direct.find_or_make(keys, &mut self.groups)? {
                Some(numbers) => return self.groups.states.add(&numbers, Values::Inputs, inputs),
                None => self.direct = None,
            }
        }
        if self.recipe.has_keys {
            self.keys.load(&self.recipe.key_layout, keys)?;
        }
        self.groups.add(&self.keys.rows, &self.keys.hashes, Values::Inputs, inputs)
    }

    fn is_full(&mut self) -> bool {
        let bytes = self.groups.bytes();
        if bytes > self.store.working_bytes() {
            self.held = None;
            self.held = self.store.hold(bytes);
            if self.held.is_none() {
                return true;
            }
        }
        // A direct index hardly reads the table, which may then outgrow the cache.
        self.direct.is_none()
            && (self.groups.len() >= TABLE_GROUPS || self.groups.table.keys().bytes() >= TABLE_BYTES)
    }

    fn empty_table(&mut self) -> Result<()> {
        if (self.grouped_rows as f64) < USEFUL_REDUCTION * self.groups.len() as f64 {
            self.rows_to_bypass = self.next_bypass.saturating_mul(self.grouped_rows);
            self.next_bypass *= 2;
        } else {
            self.next_bypass = FIRST_BYPASS;
        }
        let full = std::mem::replace(&mut self.groups, Groups::new(&self.recipe)?);
        self.groups.table.expect(full.len().min(TABLE_GROUPS), full.table.keys().bytes());
        (self.grouped_rows, self.direct, self.held) = (0, None, None);
        self.overflow.get_or_insert_with(|| Overflow::new(&self.store)).add_groups(&full)
    }

    /// How many groups there are, if none has left the table.
    pub fn groups_if_all_held(&self) -> Option<usize> {
        self.overflow.is_none().then(|| self.groups.len())
    }

    pub fn into_groups(self) -> Groups {
        self.groups
    }

    pub fn into_partitions(self) -> Result<Vec<Partition<Values>>> {
        let mut overflow = self.overflow.unwrap_or_else(|| Overflow::new(&self.store));
        overflow.add_groups(&self.groups)?;
        overflow.partitioner.finish()
    }
}

/// What is not in the table.
struct Overflow {
    partitioner: Partitioner<Values>,
    rows: usize,
    /// How many rows there were after the last look at a sample.
    rows_when_sampled: usize,
    packed_values: Rows,
}

impl Overflow {
    fn new(store: &Arc<Store>) -> Overflow {
        Overflow {
            partitioner: Partitioner::new(store),
            rows: 0,
            rows_when_sampled: 0,
            packed_values: Rows::default(),
        }
    }

    fn add(&mut self, recipe: &Recipe, keys: &Keys, kind: Values, values: &Batch) -> Result<()> {
        self.rows += values.rows;
        recipe.layout_of(kind).pack(values, &mut self.packed_values)?;
        self.partitioner.add(kind, &keys.rows, &keys.hashes, &self.packed_values)
    }

    fn add_groups(&mut self, groups: &Groups) -> Result<()> {
        groups.for_each_state(|keys, states| self.add(&groups.states.recipe, keys, Values::States, states))
    }

    /// The sample is looked at each time that the rows have doubled.
    fn compact_if_repetitive(&mut self, recipe: &Arc<Recipe>, store: &Arc<Store>) -> Result<()> {
        if self.rows < COMPACTION_ROWS.max(2 * self.rows_when_sampled) {
            return Ok(());
        }
        let mut sample = KeyTable::new(&recipe.key_layout);
        let mut hashes = Vec::new();
        let mut numbers = Vec::new();
        for (_, page) in &self.partitioner.sample()?.0 {
            let page = page.load()?;
            hash_rows(&page.keys, &mut hashes);
            sample.insert(&page.keys, &hashes, &mut numbers);
        }
        if COMPACTION_GAIN * sample.len() * PARTITIONS <= self.rows {
            for partition in std::mem::replace(self, Overflow::new(store)).partitioner.finish()? {
                self.add_groups(&Groups::of_partition(partition, recipe)?)?;
            }
        }
        self.rows_when_sampled = self.rows;
        Ok(())
    }
}
