//! The state of each aggregate function, for groups that are known by their numbers.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use catalyst_expressions::Accumulator;
use catalyst_types::{Batch, Result};

use super::recipe::{Recipe, Values};
use crate::gather::filter;

pub struct States {
    pub recipe: Arc<Recipe>,
    accumulators: Vec<Box<dyn Accumulator>>,
    groups: usize,
}

impl States {
    pub fn new(recipe: &Arc<Recipe>) -> Result<States> {
        let accumulators = recipe.functions.iter().map(|function| function.step.call.accumulator());
        Ok(States { recipe: recipe.clone(), accumulators: accumulators.collect::<Result<_>>()?, groups: 0 })
    }

    pub fn len(&self) -> usize {
        self.groups
    }

    pub fn bytes(&self) -> usize {
        self.accumulators.iter().map(|accumulator| accumulator.bytes()).sum()
    }

    pub fn resize(&mut self, groups: usize) {
        self.groups = groups;
        self.accumulators.iter_mut().for_each(|accumulator| accumulator.resize(groups));
    }

    /// Adds each row of `values` to the group whose number is beside it.
    pub fn add(&mut self, numbers: &[u32], kind: Values, values: &Batch) -> Result<()> {
        for (function, accumulator) in self.recipe.functions.iter().zip(&mut self.accumulators) {
            let own = if kind == Values::States { &function.states } else { &function.inputs };
            let columns = &values.columns[own.clone()];
            if kind == Values::States || !function.step.mode.reads_rows() {
                accumulator.merge(numbers, columns)?;
            } else if let Some(condition) = function.filter {
                update_where(&values.columns[condition], accumulator.as_mut(), numbers, columns)?;
            } else {
                accumulator.update(numbers, columns)?;
            }
        }
        Ok(())
    }

    /// The states of some groups, ready to be added to others.
    pub fn buffers(&self, groups: Range<usize>) -> Result<Batch> {
        let states = self.accumulators.iter().map(|accumulator| accumulator.buffers(groups.clone()));
        Ok(Batch::new(states.collect::<Result<Vec<_>>>()?.concat(), groups.len()))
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
