//! A table of groups: their keys, and the state of each aggregate function for each.
//!
//! Rows come a batch at a time. One loop finds every row's group, and then each function runs its own tight loop
//! over those numbers.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use catalyst_expressions::Accumulator;
use catalyst_types::{Batch, Result};

use super::recipe::{Recipe, Values};
use crate::gather::{batch_ranges, filter};
use crate::packed::{KeyTable, Keys, Page, Rows, hash_rows};

pub struct Groups {
    pub recipe: Arc<Recipe>,
    pub table: KeyTable,
    accumulators: Vec<Box<dyn Accumulator>>,
    /// The group of each row of the batch in hand.
    numbers: Vec<u32>,
}

impl Groups {
    /// No groups, or, if there are no keys, the one group that there always is.
    pub fn new(recipe: &Arc<Recipe>) -> Result<Groups> {
        let accumulators = recipe.functions.iter().map(|function| function.step.call.accumulator());
        let mut groups = Groups {
            recipe: recipe.clone(),
            table: KeyTable::new(&recipe.key_layout),
            accumulators: accumulators.collect::<Result<_>>()?,
            numbers: Vec::new(),
        };
        groups.resize();
        Ok(groups)
    }

    pub fn len(&self) -> usize {
        if self.recipe.has_keys { self.table.len() } else { 1 }
    }

    fn resize(&mut self) {
        let groups = self.len();
        self.accumulators.iter_mut().for_each(|accumulator| accumulator.resize(groups));
    }

    /// Adds each row of `values` to the group of the key beside it.
    pub fn add(&mut self, keys: &Rows, hashes: &[u64], kind: Values, values: &Batch) -> Result<()> {
        if self.recipe.has_keys {
            self.table.insert(keys, hashes, &mut self.numbers);
            self.resize();
        } else {
            self.numbers.resize(values.rows, 0);
        }
        for (function, accumulator) in self.recipe.functions.iter().zip(&mut self.accumulators) {
            let own = if kind == Values::States { &function.states } else { &function.inputs };
            let columns = &values.columns[own.clone()];
            if kind == Values::States || !function.step.mode.reads_rows() {
                accumulator.merge(&self.numbers, columns)?;
            } else if let Some(condition) = function.filter {
                update_where(&values.columns[condition], accumulator.as_mut(), &self.numbers, columns)?;
            } else {
                accumulator.update(&self.numbers, columns)?;
            }
        }
        Ok(())
    }

    /// Adds the rows of a partition.
    pub fn merge_pages(&mut self, pages: Vec<Page<Values>>) -> Result<()> {
        let mut hashes = Vec::new();
        self.table.expect(&pages);
        for page in pages {
            hash_rows(&page.keys, &mut hashes);
            self.add(&page.keys, &hashes, page.kind, &page.values(self.recipe.layout_of(page.kind))?)?;
        }
        Ok(())
    }

    /// Adds the groups of another table.
    pub fn merge_groups(&mut self, other: &Groups) -> Result<()> {
        other.for_each_state(|keys, states| self.add(&keys.rows, &keys.hashes, Values::States, states))
    }

    /// Hands over the keys and the states of all groups, a batch at a time.
    pub fn for_each_state(&self, mut visit: impl FnMut(&Keys, &Batch) -> Result<()>) -> Result<()> {
        let mut keys = Keys::default();
        for groups in batch_ranges(0..self.len()) {
            if self.recipe.has_keys {
                keys.copy(self.table.keys(), groups.clone());
            }
            let states = self.accumulators.iter().map(|accumulator| accumulator.buffers(groups.clone()));
            visit(&keys, &Batch::new(states.collect::<Result<Vec<_>>>()?.concat(), groups.len()))?;
        }
        Ok(())
    }

    /// What each function gives for some groups: its result, or its buffers if a later aggregate goes on.
    pub fn outputs(&self, groups: Range<usize>) -> Result<Batch> {
        let mut columns = Vec::new();
        for (function, accumulator) in self.recipe.functions.iter().zip(&self.accumulators) {
            if function.step.mode.gives_result() {
                columns.push(accumulator.results(groups.clone())?);
            } else {
                columns.extend(accumulator.buffers(groups.clone())?);
            }
        }
        Ok(Batch::new(columns, groups.len()))
    }
}

fn update_where(
    condition: &ArrayRef,
    accumulator: &mut dyn Accumulator,
    groups: &[u32],
    args: &[ArrayRef],
) -> Result<()> {
    let values = condition.as_boolean().values();
    let keep = condition.nulls().map_or_else(|| values.clone(), |nulls| values & nulls.inner());
    let kept: Vec<u32> = keep.set_indices().map(|row| groups[row]).collect();
    accumulator.update(&kept, &filter(&Batch::new(args.to_vec(), groups.len()), keep)?.columns)
}
