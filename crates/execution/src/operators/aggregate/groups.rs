//! A table of groups: their keys, and the state of each aggregate function for each.
//!
//! Rows come a batch at a time. One loop finds every row's group, and then each function runs its own tight loop
//! over those numbers (`states.rs`).

use std::sync::Arc;

use catalyst_types::{Batch, Result};

use super::recipe::{Recipe, Values};
use super::states::States;
use crate::gather::batch_ranges;
use crate::job::check_cancelled;
use crate::packed::{KeyTable, Keys, KeysInPlace, Page, Partition, Rows, hash_rows};

/// Room is made ahead for no more groups than this, since a few keys may have all the rows.
const MOST_EXPECTED: usize = 1 << 18;

pub struct Groups {
    pub table: KeyTable,
    pub states: States,
    /// The group of each row of the batch in hand.
    numbers: Vec<u32>,
}

impl Groups {
    /// No groups, or, if there are no keys, the one group that there always is.
    pub fn new(recipe: &Arc<Recipe>) -> Result<Groups> {
        let table = KeyTable::new(&recipe.key_layout);
        let mut states = States::new(recipe)?;
        states.resize(usize::from(!recipe.has_keys));
        Ok(Groups { table, states, numbers: Vec::new() })
    }

    /// The groups of a partition, whose pages are freed as they are read.
    pub fn of_partition(partition: Partition<Values>, recipe: &Arc<Recipe>) -> Result<Groups> {
        Groups::noting(partition, recipe, |_, _| {})
    }

    /// The same, with no lasting copy of the keys.
    pub fn in_place(partition: Partition<Values>, recipe: &Arc<Recipe>) -> Result<(KeysInPlace, States)> {
        let mut keys = KeysInPlace::default();
        let groups = Groups::noting(partition, recipe, |page, numbers| keys.note(page, numbers))?;
        Ok((keys.replace(groups.table), groups.states))
    }

    fn noting(
        partition: Partition<Values>,
        recipe: &Arc<Recipe>,
        mut note: impl FnMut(Arc<Page>, &[u32]),
    ) -> Result<Groups> {
        let mut groups = Groups::new(recipe)?;
        let mut hashes = Vec::new();
        let rows = partition.rows();
        for (index, (kind, page)) in partition.0.into_iter().enumerate() {
            check_cancelled()?;
            let page = page.load()?;
            if index == 0 {
                let expected = rows.min(MOST_EXPECTED);
                groups.table.expect(expected / 2, page.keys.bytes() * expected / page.keys.len().max(1));
            }
            hash_rows(&page.keys, &mut hashes);
            groups.add(&page.keys, &hashes, kind, &page.unpack_values(recipe.layout_of(kind))?)?;
            note(page, &groups.numbers);
        }
        Ok(groups)
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// How much memory it fills.
    pub fn bytes(&self) -> usize {
        self.table.bytes() + self.states.bytes()
    }

    /// The group of each of `keys`, which is made if it is new.
    pub fn find_or_make(&mut self, keys: &Rows, hashes: &[u64]) -> &[u32] {
        self.table.insert(keys, hashes, &mut self.numbers);
        self.states.resize(self.table.len());
        &self.numbers
    }

    /// Adds each row of `values` to the group of the key beside it.
    pub fn add(&mut self, keys: &Rows, hashes: &[u64], kind: Values, values: &Batch) -> Result<()> {
        if self.states.recipe.has_keys {
            self.find_or_make(keys, hashes);
        } else {
            self.numbers.resize(values.rows, 0);
        }
        self.states.add(&self.numbers, kind, values)
    }

    /// Adds the groups of another table.
    pub fn merge_groups(&mut self, other: &Groups) -> Result<()> {
        other.for_each_state(|keys, states| self.add(&keys.rows, &keys.hashes, Values::States, states))
    }

    /// Hands over the keys and the states of all groups, a batch at a time.
    pub fn for_each_state(&self, mut visit: impl FnMut(&Keys, &Batch) -> Result<()>) -> Result<()> {
        let mut keys = Keys::default();
        for groups in batch_ranges(0..self.len()) {
            if self.states.recipe.has_keys {
                keys.copy(self.table.keys(), groups.clone());
            }
            visit(&keys, &self.states.buffers(groups)?)?;
        }
        Ok(())
    }
}
