//! The hash table behind grouping and joins. It numbers distinct keys in the order that it first sees them.
//!
//! The table holds no values: whatever belongs to a key is in an array, at the key's number. A slot is one word,
//! half of it hash and half of it number, so a probe reads a key only when it is almost sure to match, and growing
//! reads no key at all. A match is always confirmed on the key's bytes.

use super::rows::{ANY_WIDTH, Word, with_width};
use super::{Keys, Layout, Page, Rows};

/// The low half of a key's hash, and then its number plus one. Zero is an empty slot.
type Slot = u64;

/// How many keys ahead a slot is fetched.
const LOOK_AHEAD: usize = 16;

/// A set of packed keys, with linear probing.
pub struct KeyTable {
    /// A power of two of them, at most half of which are used.
    slots: Vec<Slot>,
    keys: Rows,
}

impl KeyTable {
    pub fn new(layout: &Layout) -> KeyTable {
        KeyTable { slots: vec![0; 2], keys: layout.no_rows() }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// How much memory it fills.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + self.keys.bytes()
    }

    /// The keys, by number.
    pub fn keys(&self) -> &Rows {
        &self.keys
    }

    /// Replaces `numbers` with the number of each of `keys`, adding those that are new.
    pub fn insert(&mut self, keys: &Rows, hashes: &[u64], numbers: &mut Vec<u32>) {
        match (self.keys.width, keys.width) {
            (Some(own), Some(theirs)) if own > theirs => {
                return self.insert(&keys.widened(own), hashes, numbers);
            }
            (Some(own), Some(theirs)) if own < theirs => self.keys = self.keys.widened(theirs),
            _ => {}
        }
        self.reserve(keys.len());
        numbers.resize(keys.len(), 0);
        with_width!(keys, KeyTable::insert_each(self, keys, hashes, numbers));
    }

    fn insert_each<const WIDTH: usize>(&mut self, keys: &Rows, hashes: &[u64], numbers: &mut [u32]) {
        let (slots, own) = (&mut self.slots[..], &mut self.keys);
        for (index, (hash, number)) in hashes.iter().zip(numbers).enumerate() {
            if let Some(later) = hashes.get(index + LOOK_AHEAD) {
                touch(slots, *later);
            }
            let key = keys.row::<WIDTH>(index);
            *number = match probe::<WIDTH>(slots, own, key, *hash) {
                Ok(found) => found,
                Err(vacant) => {
                    own.push::<WIDTH>(key);
                    slots[vacant] = hash << 32 | own.len() as u64;
                    own.len() as u32 - 1
                }
            };
        }
    }

    /// The number of each of `keys`, in the table that `table_for` picks by its hash. No key may hold a NULL.
    pub fn find<'a>(keys: &Keys, table_for: impl Fn(u64) -> &'a KeyTable) -> Vec<Option<u32>> {
        let finder = Finder { keys, table_for };
        with_width!(keys.rows, Finder::find_each(&finder))
    }

    /// Makes room for about half of the keys in `pages`, which spares most of the copying that growth would do.
    pub fn expect<Kind>(&mut self, pages: &[Page<Kind>]) {
        self.reserve(pages.iter().map(|page| page.keys.len()).sum::<usize>() / 2);
        self.keys.words.reserve(pages.iter().map(|page| page.keys.words.len()).sum::<usize>() * 5 / 8);
    }

    /// Makes room for `more` keys.
    fn reserve(&mut self, more: usize) {
        let needed = 2 * (self.len() + more);
        if needed <= self.slots.len() {
            return;
        }
        let old = std::mem::replace(&mut self.slots, vec![0; needed.next_power_of_two()]);
        let mask = self.slots.len() - 1;
        for slot in old.into_iter().filter(|slot| *slot != 0) {
            let mut position = (slot >> 32) as usize & mask;
            while self.slots[position] != 0 {
                position = (position + 1) & mask;
            }
            self.slots[position] = slot;
        }
    }
}

struct Finder<'a, F> {
    keys: &'a Keys,
    table_for: F,
}

impl<'a, F: Fn(u64) -> &'a KeyTable> Finder<'_, F> {
    fn find_each<const WIDTH: usize>(&self) -> Vec<Option<u32>> {
        let (Keys { rows, hashes }, table_for) = (self.keys, &self.table_for);
        let find = |(index, hash): (usize, &u64)| {
            if let Some(later) = hashes.get(index + LOOK_AHEAD) {
                touch(&table_for(*later).slots, *later);
            }
            let table = table_for(*hash);
            probe::<WIDTH>(&table.slots, &table.keys, rows.row::<WIDTH>(index), *hash).ok()
        };
        hashes.iter().enumerate().map(find).collect()
    }
}

/// Reads the first slot of a key that is still some way off, so that it is in the cache by the time it is probed.
/// Probes cannot overlap their own misses, since a mispredicted branch follows each.
#[inline(always)]
fn touch(slots: &[Slot], hash: u64) {
    std::hint::black_box(slots[hash as u32 as usize & (slots.len() - 1)]);
}

/// The key's number, or else the empty slot where it belongs.
#[inline(always)]
fn probe<const WIDTH: usize>(slots: &[Slot], keys: &Rows, key: &[Word], hash: u64) -> Result<u32, usize> {
    let mask = slots.len() - 1;
    let mut position = hash as u32 as usize & mask;
    loop {
        let slot = slots[position];
        let Some(number) = (slot as u32).checked_sub(1) else { return Err(position) };
        if (slot >> 32) as u32 == hash as u32 && same::<WIDTH>(keys.row::<WIDTH>(number as usize), key) {
            return Ok(number);
        }
        position = (position + 1) & mask;
    }
}

#[inline(always)]
fn same<const WIDTH: usize>(a: &[Word], b: &[Word]) -> bool {
    if WIDTH == ANY_WIDTH { a == b } else { (0..WIDTH).all(|word| a[word] == b[word]) }
}
