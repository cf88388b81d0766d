//! The hash table behind grouping and joins. It numbers distinct keys in the order that it first sees them.
//!
//! The table holds no values: whatever belongs to a key is in an array, at the key's number. A slot is one word,
//! half of it hash and half of it number, so a probe reads a key only when it is almost sure to match, and growing
//! reads no key at all. A match is always confirmed on the key's bytes.

use super::find::Findable;
use super::rows::{Word, with_width};
use super::{Layout, Rows};

/// The low half of a key's hash, and then its number plus one. Zero is an empty slot.
pub type Slot = u64;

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
            // A probe cannot overlap its own miss, since a mispredicted branch follows it.
            if let Some(later) = hashes.get(index + LOOK_AHEAD) {
                std::hint::black_box(slots[home(slots, *later)]);
            }
            let key = keys.row::<WIDTH>(index);
            *number = match probe(slots, *hash, |number| own.row::<WIDTH>(number as usize) == key) {
                Ok(found) => found,
                Err(vacant) => {
                    own.push::<WIDTH>(key);
                    slots[vacant] = hash << 32 | own.len() as u64;
                    own.len() as u32 - 1
                }
            };
        }
    }

    pub(super) fn into_slots(self) -> Vec<Slot> {
        self.slots
    }

    /// Makes room for this many keys and bytes of them, which spares the copying that growth would do.
    pub fn expect(&mut self, keys: usize, bytes: usize) {
        self.reserve(keys);
        self.keys.words.reserve(bytes / size_of::<Word>());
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

impl Findable for KeyTable {
    fn slots(&self) -> &[Slot] {
        &self.slots
    }

    #[inline(always)]
    fn key(&self, number: u32) -> &[Word] {
        &self.keys.words[self.keys.span(number as usize)]
    }
}

/// The first slot that a key with this hash could be in.
#[inline(always)]
pub(super) fn home(slots: &[Slot], hash: u64) -> usize {
    hash as u32 as usize & (slots.len() - 1)
}

/// The number of the first key that has `hash` and that `is_it` accepts, or else the empty slot where one belongs.
#[inline(always)]
pub(super) fn probe(slots: &[Slot], hash: u64, is_it: impl Fn(u32) -> bool) -> Result<u32, usize> {
    let mut position = home(slots, hash);
    loop {
        let slot = slots[position];
        let Some(number) = (slot as u32).checked_sub(1) else { return Err(position) };
        if (slot >> 32) as u32 == hash as u32 && is_it(number) {
            return Ok(number);
        }
        position = (position + 1) & (slots.len() - 1);
    }
}
