//! Sorts on all threads, in steps that are short enough for a query to be cancelled between them.
//!
//! The items are split at their median, and the halves again, until each thread has a piece. The pieces are then in
//! order among themselves, so there is nothing to merge.

use catalyst_types::Result;

use super::Threads;

/// The longest piece that is sorted in one step.
const MOST_AT_ONCE: usize = if cfg!(test) { 1 << 9 } else { 1 << 22 };

/// Sorts `items`. Those with equal keys may end up in any order.
pub fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) -> Result<()> {
    let threads = Threads::for_rows(items.len() as u64);
    let longest = items.len().div_ceil(threads.count()).min(MOST_AT_ONCE);
    if items.len() <= longest {
        items.sort_unstable_by_key(key);
        return Ok(());
    }
    // Splitting would spoil an order that is there already.
    if items.is_sorted_by(|a, b| key(a) >= key(b)) {
        items.reverse();
    }
    if items.is_sorted_by_key(&key) {
        return Ok(());
    }
    let mut pieces = vec![items];
    while pieces[0].len() > longest {
        let halves = threads.map(pieces, |piece| {
            let (before, _, after) = piece.select_nth_unstable_by_key(piece.len() / 2, &key);
            Ok([before, after])
        })?;
        pieces = halves.into_iter().flatten().filter(|half| !half.is_empty()).collect();
    }
    let sort = |piece: &mut [T]| {
        piece.sort_unstable_by_key(&key);
        Ok(())
    };
    threads.map(pieces, sort).map(drop)
}
