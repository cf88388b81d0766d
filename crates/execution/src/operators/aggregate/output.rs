//! Turns finished groups into batches.
//!
//! A condition on the aggregates is tested first, and only the keys of the groups that pass are unpacked. When two
//! nearly equal tables are reconciled with `EXCEPT ALL`, that is almost none.

use std::ops::Range;
use std::sync::Arc;

use catalyst_types::{Batch, Result};

use super::groups::Groups;
use super::recipe::{Recipe, Values};
use crate::gather::{batch_ranges, filter};
use crate::packed::Page;
use crate::schedule::{Batches, Morsel};

/// Morsels for a table that has seen all of its rows.
pub fn of_table(groups: Groups) -> Vec<Morsel> {
    let (count, groups) = (groups.len(), Arc::new(groups));
    let morsel = |start: usize| {
        let (groups, range) = (groups.clone(), start..count.min(start + Morsel::ROWS));
        Morsel::new(range.len() as u64, move || Ok(batches(groups, range)))
    };
    (0..count).step_by(Morsel::ROWS).map(morsel).collect()
}

/// The morsel that groups the rows of one partition.
pub fn of_partition(pages: Vec<Page<Values>>, recipe: Arc<Recipe>) -> Morsel {
    let rows: usize = pages.iter().map(|page| page.keys.len()).sum();
    Morsel::new(rows as u64, move || {
        let mut groups = Groups::new(&recipe)?;
        groups.merge_pages(pages)?;
        let count = groups.len();
        Ok(batches(Arc::new(groups), 0..count))
    })
}

fn batches(groups: Arc<Groups>, range: Range<usize>) -> Batches {
    Box::new(batch_ranges(range).map(move |range| batch(&groups, range)))
}

fn batch(groups: &Groups, range: Range<usize>) -> Result<Batch> {
    let (layout, keys) = (&groups.recipe.key_layout, groups.table.keys());
    let mut outputs = groups.outputs(range.clone())?;
    let mut columns = match &groups.recipe.having {
        None => layout.unpack(keys, range)?,
        Some(having) => {
            let passes = having.matches(&outputs)?;
            outputs = filter(&outputs, passes.clone())?;
            layout.unpack(keys, passes.set_indices().map(|index| range.start + index))?
        }
    };
    columns.extend(outputs.columns);
    Ok(Batch::new(columns, outputs.rows))
}
