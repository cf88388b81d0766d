//! Takes one step for many files, and finds all that lies below a directory.

use std::panic::resume_unwind;
use std::thread;

use crate::error::cannot;
use crate::{Entry, Location, Result};

/// How many requests a server is sent at once. Each spends nearly all of its time waiting.
const REQUESTS_AT_ONCE: usize = 16;

/// Does `step` for each item, at the pace that suits the file system of `near`. The results are in order.
pub(crate) fn each<T: Sync, U: Send>(
    near: &Location,
    items: &[T],
    step: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let in_turn = |items: &[T]| items.iter().map(&step).collect::<Result<Vec<U>>>();
    if near.is_local() || items.len() < 2 {
        return in_turn(items);
    }
    thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(REQUESTS_AT_ONCE));
        let threads: Vec<_> = shares.map(|share| scope.spawn(move || in_turn(share))).collect();
        let mut results = Vec::new();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        Ok(results)
    })
}

/// What `list` finds in `root` and in the subdirectories that `enters` picks, level by level.
pub(crate) fn walk(
    root: &Location,
    list: fn(&Location) -> Result<Vec<Entry>>,
    enters: impl Fn(&Entry) -> bool,
) -> Result<Vec<Entry>> {
    let (mut found, mut level) = (Vec::new(), vec![root.clone()]);
    while !level.is_empty() {
        let entries = each(root, &level, list)?.concat();
        let entered = entries.iter().filter(|entry| entry.is_directory() && enters(entry));
        level = entered.map(unless_circular).collect::<Result<_>>()?;
        found.extend(entries);
    }
    Ok(found)
}

/// A link to a directory that is on the way to it would be walked without end.
fn unless_circular(Entry { location, status }: &Entry) -> Result<Location> {
    if status.is_link && location.ancestors().skip(1).any(|outer| outer.resolved() == location.resolved()) {
        return cannot("list", location, "it is a link to a directory that contains it");
    }
    Ok(location.clone())
}

/// Every file below `root`, but for this crate's own.
pub(crate) fn files_below(root: &Location) -> Result<Vec<Location>> {
    let entries = walk(root, Location::entries, |_| true)?;
    Ok(entries.into_iter().filter(|entry| !entry.is_directory()).map(|entry| entry.location).collect())
}
