//! Hash aggregation, in two phases that mirror Spark's partial aggregate, shuffle and final aggregate.
//!
//! 1. Each thread groups its share of the rows in a table small enough for its cache. What does not fit goes to
//!    radix partitions (`partial.rs`).
//! 2. Each partition becomes a morsel. It merges what the threads sent it, gives its groups to the next operators
//!    while they are still in the cache, and is freed (`output.rs`).
//!
//! `groups.rs` has the table that both phases use.

mod groups;
mod output;
mod partial;
mod recipe;

use std::sync::Arc;

use catalyst_types::Result;
pub use recipe::{Recipe, minds_partitions};

use self::groups::Groups;
use self::partial::Partial;
use crate::packed::Partitions;
use crate::profile;
use crate::schedule::{Morsel, Order, fold};

/// Up to this many groups in all, one thread merges the tables sooner than they could be partitioned.
const FEW_GROUPS: usize = 16_384;

/// A row for each group of `input`: its keys, and then each function's result or buffer.
pub fn aggregate(input: Vec<Morsel>, recipe: Recipe) -> Result<Vec<Morsel>> {
    let recipe = Arc::new(recipe);
    let partials = fold(input, recipe.order, |share| {
        let mut partial = Partial::new(&recipe)?;
        for batch in share {
            partial.add(&batch)?;
        }
        Ok(partial)
    })?;
    profile::holds(|| partials.iter().map(Partial::bytes).sum());
    let held: Option<Vec<usize>> = partials.iter().map(Partial::groups_if_all_held).collect();
    if held.is_some_and(|held| held.len() <= 1 || held.iter().sum::<usize>() <= FEW_GROUPS) {
        let mut tables = partials.into_iter().map(Partial::into_groups);
        // Growing the first table saves a merge, but Spark merges every partition into an empty one.
        let first = if recipe.order == Order::Apart { None } else { tables.next() };
        let mut all = first.map_or_else(|| Groups::new(&recipe), Ok)?;
        tables.try_for_each(|other| all.merge_groups(&other))?;
        return Ok(output::of_table(all));
    }
    let partitions = partials.into_iter().map(Partial::into_partitions).collect::<Result<Vec<_>>>()?;
    let partitions = Partitions::combine(partitions).into_iter().filter(|pages| !pages.is_empty());
    Ok(partitions.map(|pages| output::of_partition(pages, recipe.clone())).collect())
}
