//! The hash table behind grouping and joins. It numbers distinct keys in the order that it first sees them.
//!
//! The table holds no values: whatever belongs to a key is in an array, at the key's number. A slot is one word,
//! half of it hash and half of it number, so a probe reads a key only when it is almost sure to match, and growing
//! reads no key at all. A match is always confirmed on the key's bytes.

use super::rows::{ANY_WIDTH, Word, with_width};
use super::{Keys, Layout, Rows};

/// The low half of a key's hash, and then its number plus one. Zero is an empty slot.
type Slot = u64;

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

    /// The keys, by number.
    pub fn keys(&self) -> &Rows {
        &self.keys
    }

    /// Replaces `numbers` with the number of each of `keys`, adding those that are new.
    pub fn insert(&mut self, keys: &Rows, hashes: &[u64], numbers: &mut Vec<u32>) {
        self.reserve(keys.len());
        numbers.clear();
        with_width!(keys, KeyTable::insert_each(self, keys, hashes, numbers));
    }

    fn insert_each<const WIDTH: usize>(&mut self, keys: &Rows, hashes: &[u64], numbers: &mut Vec<u32>) {
        numbers.extend(hashes.iter().enumerate().map(|(index, hash)| {
            let key = keys.row::<WIDTH>(index);
            self.probe::<WIDTH>(key, *hash).unwrap_or_else(|vacant| {
                self.keys.push::<WIDTH>(key);
                self.slots[vacant] = hash << 32 | self.len() as u64;
                self.len() as u32 - 1
            })
        }));
    }

    /// The number of each of `keys`, in the table that `table_for` picks by its hash.
    pub fn find<'a>(
        Keys { rows: keys, hashes }: &Keys,
        table_for: impl Fn(u64) -> &'a KeyTable,
    ) -> Vec<Option<u32>> {
        fn each<'a, const WIDTH: usize>(
            keys: &Rows,
            hashes: &[u64],
            table_for: &dyn Fn(u64) -> &'a KeyTable,
        ) -> Vec<Option<u32>> {
            let find = |(index, hash): (usize, &u64)| {
                table_for(*hash).probe::<WIDTH>(keys.row::<WIDTH>(index), *hash).ok()
            };
            hashes.iter().enumerate().map(find).collect()
        }
        with_width!(keys, each(keys, hashes, &table_for))
    }

    /// The key's number, or else the empty slot where it belongs.
    #[inline(always)]
    fn probe<const WIDTH: usize>(&self, key: &[Word], hash: u64) -> Result<u32, usize> {
        let mask = self.slots.len() - 1;
        let mut position = hash as u32 as usize & mask;
        loop {
            let slot = self.slots[position];
            let Some(number) = (slot as u32).checked_sub(1) else { return Err(position) };
            if (slot >> 32) as u32 == hash as u32
                && same::<WIDTH>(self.keys.row::<WIDTH>(number as usize), key)
            {
                return Ok(number);
            }
            position = (position + 1) & mask;
        }
    }

    /// Makes room for `more` keys.
    pub fn reserve(&mut self, more: usize) {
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

#[inline(always)]
fn same<const WIDTH: usize>(a: &[Word], b: &[Word]) -> bool {
    if WIDTH == ANY_WIDTH { a == b } else { (0..WIDTH).all(|word| a[word] == b[word]) }
}
