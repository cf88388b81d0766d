//! Radix partitioning: splits rows by the top bits of their keys' hashes.
//!
//! One table of millions of keys misses the cache on every probe, and threads would have to lock it. Equal keys
//! fall in the same partition, so each partition can be finished alone, by one thread, in a table small enough for
//! the cache. The price is to write and read each row once more, but in sequence, which is what memory is good at.

use super::page::Incoming;
use super::{Keys, Page, Rows};

const PARTITION_BITS: u32 = 8;
const PARTITIONS: usize = 1 << PARTITION_BITS;

/// The partition of a key. Tables use the other end of the hash.
#[inline]
pub fn partition_of(hash: u64) -> usize {
    (hash >> (u64::BITS - PARTITION_BITS)) as usize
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
        let (incoming, mut start) = (Incoming { kind, keys, values, is_uniform: values.is_uniform() }, 0);
        for (pages, end) in self.pages.iter_mut().zip(ends) {
            if start < end {
                incoming.append(&sorted[start..end], pages);
            }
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
