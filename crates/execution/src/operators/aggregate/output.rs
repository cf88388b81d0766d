//! Turns finished groups into batches.
//!
//! A condition on the aggregates is tested first, and only the keys of the groups that pass are unpacked. When two
//! nearly equal tables are reconciled with `EXCEPT ALL`, that is almost none.

use std::ops::Range;
use std::sync::Arc;

use catalyst_types::{Batch, Result};

use super::groups::Groups;
use super::recipe::{Recipe, Values};
use super::states::States;
use crate::gather::{batch_ranges, filter};
use crate::memory::{Held, Store};
use crate::packed::{KeyTable, KeysInPlace, Partition};
use crate::schedule::{Batches, Morsel, chain};

/// The table for more rows than this would outgrow the cache, so their partition is split first.
const MOST_ROWS: usize = if cfg!(test) { 1 << 5 } else { 1 << 16 };

/// States that fill this much are as much work to finish as a morsel's rows.
const MORSEL_BYTES: usize = 8 << 20;

/// The keys of some groups, by number.
pub enum GroupKeys {
    Table(KeyTable),
    InPlace(KeysInPlace),
}

/// Morsels for groups that have seen all of their rows. `held` is given back once they have ended.
pub fn of_table(keys: GroupKeys, states: States, held: Arc<Option<Held>>) -> Vec<Morsel> {
    let count = states.len();
    let step = (count * MORSEL_BYTES / states.bytes().max(1)).clamp(1, Morsel::ROWS);
    let groups = Arc::new((keys, states));
    let morsel = |start: usize| {
        let groups = groups.clone();
        let held = held.clone();
        let range = start..count.min(start + step);
        Morsel::new(if step < count { Morsel::ROWS } else { count } as u64, move || {
            let _held = held;
            Ok(batches(groups, range))
        })
    };
    (0..count).step_by(step).map(morsel).collect()
}

/// The morsel that groups the rows of one partition.
pub fn of_partition(partition: Partition<Values>, recipe: Arc<Recipe>, store: Arc<Store>) -> Morsel {
    let rows = partition.rows();
    Morsel::new(rows as u64, move || {
        let for_cache = if rows > MOST_ROWS { 2 * rows / MOST_ROWS } else { 1 };
        let pieces = for_cache.max((4 * partition.bytes() / store.working_bytes()).min(rows));
        Ok(chain(partition.split(pieces, &store)?.into_iter().map(move |piece| {
            let Groups { table, states, .. } = Groups::of_partition(piece, &recipe)?;
            let count = states.len();
            Ok(batches(Arc::new((GroupKeys::Table(table), states)), 0..count))
        })))
    })
}

fn batches(groups: Arc<(GroupKeys, States)>, range: Range<usize>) -> Batches {
    Box::new(batch_ranges(range).map(move |range| batch(&groups.0, &groups.1, range)))
}

fn batch(keys: &GroupKeys, states: &States, range: Range<usize>) -> Result<Batch> {
    let layout = &states.recipe.key_layout;
    let mut outputs = states.outputs(range.clone())?;
    let mut numbers = Vec::from_iter(range.start as u32..range.end as u32);
    if let Some(having) = &states.recipe.having {
        let passes = having.matches(&outputs)?;
        numbers = passes.set_indices().map(|index| numbers[index]).collect();
        outputs = filter(&outputs, passes)?;
    }
    let mut columns = match keys {
        GroupKeys::Table(table) => {
            layout.unpack(table.keys(), numbers.iter().map(|number| *number as usize))?
        }
        GroupKeys::InPlace(keys) => layout.unpack_all(&keys.pick(&numbers))?.columns,
    };
    columns.extend(outputs.columns);
    Ok(Batch::new(columns, outputs.rows))
}
