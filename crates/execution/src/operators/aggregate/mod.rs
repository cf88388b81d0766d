//! Hash aggregation, in two phases that mirror Spark's partial aggregate, shuffle and final aggregate.
//!
//! 1. Each thread groups its share of the rows in a table small enough for its cache. What does not fit goes to
//!    radix partitions, which spill if memory runs out (`partial.rs`).
//! 2. Each partition becomes a morsel. It merges what the threads sent it, gives its groups to the next operators
//!    while they are still in the cache, and is freed (`output.rs`).
//!
//! `groups.rs` has the table that both phases use. `direct.rs` and `bystanders.rs` are short cuts.

mod bystanders;
mod direct;
mod groups;
mod output;
mod partial;
mod recipe;
mod states;
mod string_codes;

use std::sync::Arc;

pub use bystanders::set_apart;
use catalyst_types::Result;
pub use recipe::{Recipe, minds_order, minds_partitions};

use self::groups::Groups;
use self::output::GroupKeys;
use self::partial::Partial;
use self::recipe::Values;
use crate::memory::Store;
use crate::packed::Partition;
use crate::profile;
use crate::schedule::{Morsel, Order, Threads, fold};

/// Up to this many groups in all, one thread merges the tables sooner than they could be partitioned.
const FEW_GROUPS: usize = 16_384;

/// A row for each group: its keys, and then each function's result or buffer. The rows are those of `input` and of
/// the [`bystanders`].
pub fn aggregate(
    input: Vec<Morsel>,
    bystanders: Vec<Morsel>,
    recipe: Recipe,
    store: Arc<Store>,
) -> Result<Vec<Morsel>> {
    let recipe = Arc::new(recipe);
    let group = |rows| fold(rows, recipe.order, |share| Partial::of(share, &recipe, &store));
    let (mut partials, mut partitions) = (group(input)?, Vec::new());
    if !bystanders.is_empty() {
        partitions = partition(std::mem::take(&mut partials))?;
        if let Some(room) = bystanders::room_for_tables(&partitions, &store) {
            return bystanders::add_to(partitions, bystanders, &recipe, &store, room);
        }
        partials = group(bystanders)?;
    }
    let is_few = |groups| partials.len() <= 1 || groups <= FEW_GROUPS;
    if partitions.is_empty() && groups_if_all_held(&partials).is_some_and(is_few) {
        let mut tables = partials.into_iter().map(Partial::into_groups);
        // Growing the first table saves a merge, but Spark merges every partition into an empty one.
        let first = if recipe.order == Order::Apart { None } else { tables.next() };
        let mut all = first.map_or_else(|| Groups::new(&recipe), Ok)?;
        tables.try_for_each(|other| all.merge_groups(&other))?;
        profile::holds(|| all.bytes());
        return Ok(output::of_table(GroupKeys::Table(all.table), all.states, Arc::new(None)));
    }
    let partitions = Partition::combine([partitions, partition(partials)?]).into_iter();
    let morsel = |partition| output::of_partition(partition, recipe.clone(), store.clone());
    Ok(partitions.filter(|partition| partition.rows() > 0).map(morsel).collect())
}

fn groups_if_all_held(partials: &[Partial]) -> Option<usize> {
    partials.iter().map(Partial::groups_if_all_held).sum()
}

fn partition(partials: Vec<Partial>) -> Result<Vec<Partition<Values>>> {
    let threads = Threads::for_rows(groups_if_all_held(&partials).map_or(u64::MAX, |groups| groups as u64));
    threads.map(partials, Partial::into_partitions).map(Partition::combine)
}
