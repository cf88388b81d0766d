//! One thread's part in an aggregate. It watches how much grouping shrinks the rows, and adapts.
//!
//! - With few groups, everything stays in one table that fits the cache.
//! - When the table fills, its groups go to the partitions. If that table hardly had fewer groups than rows, it
//!   was wasted work, so for a while rows *bypass* it and go straight to the partitions.
//! - Rows may still repeat, only too far apart for the table to see. If a sample shows that they do, the partitions
//!   are *compacted*, so that memory grows with the groups and not with the rows.

use std::sync::Arc;

use catalyst_types::{Batch, Result};

use super::groups::Groups;
use super::recipe::{Recipe, Values};
use crate::packed::{KeyTable, Keys, Page, Partitions, Rows, hash_rows};

/// The table is full at this many groups, or this many bytes of keys. Tests fill it sooner.
const TABLE_GROUPS: usize = if cfg!(test) { 1 << 7 } else { 1 << 17 };
const TABLE_BYTES: usize = 8 << 20;
/// A table pays for itself if it has this many rows for each group.
const USEFUL_REDUCTION: f64 = 1.25;
/// After a table that did not, this many times its rows bypass it. The number doubles each time in a row.
const FIRST_BYPASS: usize = 16;
/// Partitions of fewer rows than this in all are never compacted.
const COMPACTION_ROWS: usize = 16 * TABLE_GROUPS;
/// Compaction must promise to shrink the partitions this many times.
const COMPACTION_GAIN: usize = 4;

pub struct Partial {
    groups: Groups,
    /// How many rows have gone into `groups`.
    grouped_rows: usize,
    rows_to_bypass: usize,
    next_bypass: usize,
    overflow: Option<Overflow>,
    keys: Keys,
}

impl Partial {
    pub fn new(recipe: &Arc<Recipe>) -> Result<Partial> {
        Ok(Partial {
            groups: Groups::new(recipe)?,
            grouped_rows: 0,
            rows_to_bypass: 0,
            next_bypass: FIRST_BYPASS,
            overflow: None,
            keys: Keys::default(),
        })
    }

    pub fn add(&mut self, batch: &Batch) -> Result<()> {
        let recipe = self.groups.recipe.clone();
        if recipe.has_keys {
            self.keys.load(&recipe.key_layout, &recipe.keys.evaluate(batch)?)?;
        }
        let inputs = recipe.inputs.evaluate(batch)?;
        if self.rows_to_bypass > 0 {
            self.rows_to_bypass = self.rows_to_bypass.saturating_sub(batch.rows);
            self.overflow.get_or_insert_default().add(&recipe, &self.keys, Values::Inputs, &inputs)?;
        } else {
            self.groups.add(&self.keys.rows, &self.keys.hashes, Values::Inputs, &inputs)?;
            self.grouped_rows += batch.rows;
            if self.groups.len() >= TABLE_GROUPS || self.groups.table.keys().bytes() >= TABLE_BYTES {
                self.empty_table()?;
            }
        }
        self.overflow.as_mut().map_or(Ok(()), |overflow| overflow.compact_if_repetitive(&recipe))
    }

    fn empty_table(&mut self) -> Result<()> {
        if (self.grouped_rows as f64) < USEFUL_REDUCTION * self.groups.len() as f64 {
            self.rows_to_bypass = self.next_bypass * self.grouped_rows;
            self.next_bypass *= 2;
        } else {
            self.next_bypass = FIRST_BYPASS;
        }
        self.overflow.get_or_insert_default().add_groups(&self.groups)?;
        (self.groups, self.grouped_rows) = (Groups::new(&self.groups.recipe)?, 0);
        Ok(())
    }

    /// How many groups there are, if none has left the table.
    pub fn groups_if_all_held(&self) -> Option<usize> {
        self.overflow.is_none().then(|| self.groups.len())
    }

    /// How much memory it fills, apart from the states of the groups in the table.
    pub fn bytes(&self) -> usize {
        let pages = self.overflow.iter().flat_map(|overflow| overflow.partitions.pages.iter().flatten());
        let table = if self.groups.recipe.has_keys { self.groups.table.bytes() } else { 0 };
        table + pages.map(Page::bytes).sum::<usize>()
    }

    pub fn into_groups(self) -> Groups {
        self.groups
    }

    pub fn into_partitions(self) -> Result<Partitions<Values>> {
        let mut overflow = self.overflow.unwrap_or_default();
        overflow.add_groups(&self.groups)?;
        Ok(overflow.partitions)
    }
}

/// What is not in the table.
#[derive(Default)]
struct Overflow {
    partitions: Partitions<Values>,
    rows: usize,
    /// How many rows there were after the last look at a sample.
    rows_when_sampled: usize,
    packed_values: Rows,
}

impl Overflow {
    fn add(&mut self, recipe: &Recipe, keys: &Keys, kind: Values, values: &Batch) -> Result<()> {
        recipe.layout_of(kind).pack(values, &mut self.packed_values)?;
        self.partitions.add(kind, keys, &self.packed_values);
        self.rows += values.rows;
        Ok(())
    }

    fn add_groups(&mut self, groups: &Groups) -> Result<()> {
        groups.for_each_state(|keys, states| self.add(&groups.recipe, keys, Values::States, states))
    }

    /// One partition is a fair sample of the keys, with all the repeats of each. It is looked at each time that
    /// the rows have doubled.
    fn compact_if_repetitive(&mut self, recipe: &Arc<Recipe>) -> Result<()> {
        if self.rows < COMPACTION_ROWS.max(2 * self.rows_when_sampled) {
            return Ok(());
        }
        let (mut sample, mut hashes, mut numbers) =
            (KeyTable::new(&recipe.key_layout), Vec::new(), Vec::new());
        for page in &self.partitions.pages[0] {
            hash_rows(&page.keys, &mut hashes);
            sample.insert(&page.keys, &hashes, &mut numbers);
        }
        if COMPACTION_GAIN * sample.len() * self.partitions.pages.len() <= self.rows {
            for pages in std::mem::take(self).partitions.pages {
                let mut groups = Groups::new(recipe)?;
                groups.merge_pages(pages)?;
                self.add_groups(&groups)?;
            }
        }
        self.rows_when_sampled = self.rows;
        Ok(())
    }
}
