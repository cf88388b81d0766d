//! Radix partitioning: splits rows by the top bits of their keys' hashes.
//!
//! One table of millions of keys misses the cache on every probe, and threads would have to lock it. Equal keys
//! fall in the same partition, so each partition can be finished alone, by one thread, in a table small enough for
//! the cache. The price is to write and read each row once more, but in sequence, which is what memory is good at.

use super::{Keys, Rows};

const PARTITION_BITS: u32 = 8;
const PARTITIONS: usize = 1 << PARTITION_BITS;

/// Each page of a partition is twice the size of the one before, up to this many words of keys.
const PAGE_WORDS: usize = 8192;

/// The partition of a key. Tables use the other end of the hash.
#[inline]
pub fn partition_of(hash: u64) -> usize {
    (hash >> (u64::BITS - PARTITION_BITS)) as usize
}

/// Keys, and the values that go with each. A page never grows, so no row is copied twice.
pub struct Page<Kind> {
    /// What the values are.
    pub kind: Kind,
    pub keys: Rows,
    pub values: Rows,
}

/// The rows that one thread has partitioned.
pub struct Partitions<Kind> {
    /// For each partition, its pages, with the rows in the order that they came.
    pub pages: Vec<Vec<Page<Kind>>>,
}

impl<Kind> Default for Partitions<Kind> {
    fn default() -> Self {
        Partitions { pages: (0..PARTITIONS).map(|_| Vec::new()).collect() }
    }
}

impl<Kind: Copy + PartialEq> Partitions<Kind> {
    /// Sends each key, and the row of `values` beside it, to its partition.
    pub fn add(&mut self, kind: Kind, Keys { rows: keys, hashes }: &Keys, values: &Rows) {
        // A counting sort of the row numbers comes first, so that each page is visited once and written in a burst.
        let mut ends = [0; PARTITIONS];
        hashes.iter().for_each(|hash| ends[partition_of(*hash)] += 1);
        let mut start = 0;
        for end in &mut ends {
            start += std::mem::replace(end, start);
        }
        let mut sorted = vec![0; hashes.len()];
        for (index, hash) in hashes.iter().enumerate() {
            let end = &mut ends[partition_of(*hash)];
            sorted[*end] = index as u32;
            *end += 1;
        }
        let mut start = 0;
        for (pages, end) in self.pages.iter_mut().zip(ends) {
            append(pages, kind, keys, values, &sorted[start..end]);
            start = end;
        }
    }

    /// For each partition, the pages of all of `threads`, one thread after another.
    pub fn combine(threads: impl IntoIterator<Item = Self>) -> Vec<Vec<Page<Kind>>> {
        let mut all = Self::default().pages;
        for thread in threads {
            all.iter_mut().zip(thread.pages).for_each(|(all, pages)| all.extend(pages));
        }
        all
    }
}

fn append<Kind: PartialEq>(
    pages: &mut Vec<Page<Kind>>,
    kind: Kind,
    keys: &Rows,
    values: &Rows,
    indices: &[u32],
) {
    if indices.is_empty() {
        return;
    }
    let (key_words, value_words) = (keys.words_in(indices), values.words_in(indices));
    let has_room = |rows: &Rows, words: usize| rows.words.len() + words <= rows.words.capacity();
    let last = pages.last().filter(|page| page.kind == kind);
    if !last.is_some_and(|page| has_room(&page.keys, key_words) && has_room(&page.values, value_words)) {
        let wanted = last.map_or(0, |page| PAGE_WORDS.min(2 * page.keys.words.capacity()));
        let times = (wanted / key_words.max(value_words / 4).max(1)).max(1);
        let sized =
            |rows: &Rows, words| Rows::with_capacity(rows.width, times * indices.len(), times * words);
        pages.push(Page { kind, keys: sized(keys, key_words), values: sized(values, value_words) });
    }
    let page = pages.last_mut().expect("there is a page with room");
    page.keys.extend_from(keys, indices);
    page.values.extend_from(values, indices);
}
