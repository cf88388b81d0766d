//! Looks keys up in tables that are far larger than the cache.
//!
//! Finding one key means waiting for memory three times in a row: for its slot, for where its bytes are, and for
//! those bytes. So a few hundred keys take each step together, in a loop with no hard branch, and the processor
//! waits for dozens of them at once.

use std::hint::black_box;

use super::Keys;
use super::rows::{Word, with_width};
use super::table::{Slot, home, probe};

/// Few enough that what one step fetched is still near for the next.
const KEYS_AT_ONCE: usize = 256;

/// The slots of a table, and its keys.
pub trait Findable {
    fn slots(&self) -> &[Slot];
    fn key(&self, number: u32) -> &[Word];
}

/// The number of each of `keys`, in the table that `table_for` picks by its hash.
pub fn find_keys<'a, T: Findable + 'a>(keys: &Keys, table_for: impl Fn(u64) -> &'a T) -> Vec<Option<u32>> {
    with_width!(keys.rows, Finder::find(&Finder { keys, table_for }))
}

struct Finder<'a, F> {
    keys: &'a Keys,
    table_for: F,
}

impl<'a, T: Findable + 'a, F: Fn(u64) -> &'a T> Finder<'_, F> {
    fn find<const WIDTH: usize>(&self) -> Vec<Option<u32>> {
        let (Keys { rows, hashes }, table_for) = (self.keys, &self.table_for);
        let mut found = vec![None; hashes.len()];
        let mut likely = Vec::with_capacity(KEYS_AT_ONCE);
        for (first, some) in (0..).step_by(KEYS_AT_ONCE).zip(hashes.chunks(KEYS_AT_ONCE)) {
            let first_slot = |hash: &u64| table_for(*hash).slots()[home(table_for(*hash).slots(), *hash)];
            black_box(some.iter().map(first_slot).fold(0, |all, slot| all ^ slot));

            likely.clear();
            for (row, hash) in (first..).zip(some) {
                let table = table_for(*hash);
                likely.extend(
                    probe(table.slots(), *hash, |_| true).ok().map(|number| (row, table, number, &[][..])),
                );
            }
            for (_, table, number, key) in &mut likely {
                *key = table.key(*number);
            }
            // One word of each cache line.
            let touch = |key: &[Word]| {
                [0, key.len() / 2, key.len().wrapping_sub(1)].map(|at| key.get(at).map_or(0, |word| word[0]))
            };
            black_box(likely.iter().flat_map(|(.., key)| touch(key)).fold(0, |all, byte| all ^ byte));

            for &(row, table, number, key) in &likely {
                let wanted = rows.row::<WIDTH>(row);
                found[row] = if same(key, wanted) {
                    Some(number)
                } else {
                    probe(table.slots(), hashes[row], |other| same(table.key(other), wanted)).ok()
                };
            }
        }
        found
    }
}

/// One of the two may have had its NULL bits left off.
#[inline(always)]
fn same(a: &[Word], b: &[Word]) -> bool {
    if a.len() == b.len() {
        return a == b;
    }
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    long.starts_with(short) && long[short.len()..].iter().all(|word| *word == Word::default())
}
