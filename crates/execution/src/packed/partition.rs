//! Radix partitioning: splits rows by the top bits of their keys' hashes.
//!
//! One table of millions of keys misses the cache on every probe, and threads would have to lock it. Equal keys
//! fall in the same partition, so each partition can be finished alone, by one thread, in a table small enough for
//! the cache. The price is to write and read each row once more, but in sequence, which is what memory is good at.
//!
//! Disks are good at it too, so the same partitions let a table be larger than memory.

use std::sync::Arc;

use catalyst_types::Result;

use super::page::{Incoming, OpenPage};
use super::{Rows, hash_rows};
use crate::job::check_cancelled;
use crate::memory::{Store, StoredPage};

/// Writing to many more places at once would miss the cache itself.
const PARTITION_BITS: u32 = 8;
pub const PARTITIONS: usize = 1 << PARTITION_BITS;
/// The most words that a page has, unless memory is short.
const PAGE_WORDS: usize = 7168;

/// The partition of a key. Tables use the other end of the hash.
#[inline]
pub fn partition_of(hash: u64) -> usize {
    (hash >> (u64::BITS - PARTITION_BITS)) as usize
}

/// The rows of one partition in the order that they came, each page with what kind of values it has.
pub struct Partition<Kind>(pub Vec<(Kind, StoredPage)>);

/// Sends one thread's rows to their partitions.
pub struct Partitioner<Kind> {
    store: Arc<Store>,
    /// How many bits of the hash lie below those that choose a partition.
    shift: u32,
    page_words: usize,
    /// What the values in the open pages are.
    kind: Option<Kind>,
    open: Vec<Option<OpenPage>>,
    partitions: Vec<Partition<Kind>>,
}

impl<Kind: Copy + PartialEq> Partitioner<Kind> {
    pub fn new(store: &Arc<Store>) -> Self {
        Self::by_bits(PARTITION_BITS, u64::BITS - PARTITION_BITS, store)
    }

    fn by_bits(bits: u32, shift: u32, store: &Arc<Store>) -> Self {
        Partitioner {
            store: store.clone(),
            shift,
            page_words: PAGE_WORDS.min(store.working_bytes() >> bits >> 4),
            kind: None,
            open: (0..1 << bits).map(|_| None).collect(),
            partitions: (0..1 << bits).map(|_| Partition(Vec::new())).collect(),
        }
    }

    /// Sends each key, and the row of `values` beside it, to its partition. One row of values stands for all.
    pub fn add(&mut self, kind: Kind, keys: &Rows, hashes: &[u64], values: &Rows) -> Result<()> {
        if self.kind != Some(kind) {
            self.close_pages()?;
            self.kind = Some(kind);
        }
        // A counting sort of the row numbers comes first, so that each page is visited once and written in a burst.
        let (shift, mask) = (self.shift, self.open.len() as u64 - 1);
        let partition_of = |hash: &u64| usize::from((hash >> shift & mask) as u8);
        let mut ends = [0; PARTITIONS];
        hashes.iter().for_each(|hash| ends[partition_of(hash)] += 1);
        let mut start = 0;
        for end in &mut ends {
            start += std::mem::replace(end, start);
        }
        let mut sorted = vec![0; hashes.len()];
        for (index, hash) in hashes.iter().enumerate() {
            let end = &mut ends[partition_of(hash)];
            sorted[*end] = index as u32;
            *end += 1;
        }
        let incoming = Incoming { keys, values, is_uniform: values.is_uniform() };
        let mut start = 0;
        for ((open, partition), end) in self.open.iter_mut().zip(&mut self.partitions).zip(ends) {
            if start < end
                && let Some(full) = incoming.append(&sorted[start..end], open, self.page_words)
            {
                partition.0.push((kind, self.store.keep(full)?));
            }
            start = end;
        }
        Ok(())
    }

    fn close_pages(&mut self) -> Result<()> {
        for (open, partition) in self.open.iter_mut().zip(&mut self.partitions) {
            if let Some((open, kind)) = open.take().zip(self.kind) {
                partition.0.push((kind, self.store.keep(open.page)?));
            }
        }
        Ok(())
    }

    /// The first partition so far, which is a fair sample of the keys, with all the repeats of each.
    pub fn sample(&mut self) -> Result<&Partition<Kind>> {
        if let Some((open, kind)) = self.open[0].take().zip(self.kind) {
            self.partitions[0].0.push((kind, self.store.keep(open.page)?));
        }
        Ok(&self.partitions[0])
    }

    pub fn finish(mut self) -> Result<Vec<Partition<Kind>>> {
        self.close_pages().map(|()| self.partitions)
    }
}

impl<Kind: Copy + PartialEq> Partition<Kind> {
    /// For each partition, the pages of all of `threads`, one thread after another.
    pub fn combine(threads: impl IntoIterator<Item = Vec<Self>>) -> Vec<Self> {
        let mut all: Vec<_> = (0..PARTITIONS).map(|_| Partition(Vec::new())).collect();
        for thread in threads {
            all.iter_mut().zip(thread).for_each(|(all, own)| all.0.extend(own.0));
        }
        all
    }

    pub fn rows(&self) -> usize {
        self.0.iter().map(|(_, page)| page.rows).sum()
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(_, page)| page.bytes).sum()
    }

    /// Cuts it by the next bits of the hash into about `pieces` pieces, and no more than [`PARTITIONS`].
    pub fn split(self, pieces: usize, store: &Arc<Store>) -> Result<Vec<Self>> {
        let bits = pieces.min(PARTITIONS).next_power_of_two().ilog2();
        if bits == 0 {
            return Ok(vec![self]);
        }
        let mut pieces = Partitioner::by_bits(bits, u64::BITS - PARTITION_BITS - bits, store);
        let mut hashes = Vec::new();
        for (kind, page) in self.0 {
            check_cancelled()?;
            let page = page.load()?;
            hash_rows(&page.keys, &mut hashes);
            pieces.add(kind, &page.keys, &hashes, &page.values)?;
        }
        pieces.finish()
    }
}
