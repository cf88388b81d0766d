//! Merges sorted runs on all threads at once.
//!
//! The first rows of the blocks are an even sample of all rows, so some of them make fences that cut the output into
//! even stretches. Rows with equal keys are told apart by their run and block, so no skew can make a stretch long.

use std::sync::Arc;

use catalyst_types::{Batch, Result};

use super::Sorter;
use super::order::{EncodedKeys, order_of};
use super::runs::{Block, FIRST_RUN_ROWS, Run, SORTING_BYTES_PER_ROW};
use crate::gather::batch_ranges;
use crate::job::check_cancelled;
use crate::packed::Rows;
use crate::schedule::Morsel;

/// A stretch has at least this many blocks of each run, if memory allows.
const BLOCKS_OF_EACH_RUN: usize = 6;

/// The numbers of a block's run, and of the block in it.
type Origin = (usize, usize);
const BEFORE_ALL: Origin = (0, 0);
const AFTER_ALL: Origin = (usize::MAX, usize::MAX);

type Blocks = Vec<(Origin, Arc<Block>)>;

/// A place in the order. Its `keys` may be only the leading ones, or none.
#[derive(Clone, PartialEq)]
struct Fence {
    keys: Vec<u8>,
    /// Where it stands among the rows that start with those keys.
    origin: Origin,
}

impl Fence {
    fn new(keys: &[u8], origin: Origin) -> Fence {
        Fence { keys: keys.to_vec(), origin }
    }

    fn is_after(&self, keys: &[u8], origin: Origin) -> bool {
        (&keys[..keys.len().min(self.keys.len())], origin) < (&self.keys[..], self.origin)
    }
}

/// The rows between two fences.
pub struct Stretch {
    sorter: Arc<Sorter>,
    fences: [Fence; 2],
    /// Those that may have such rows. Each is freed once the last stretch that needs it has been read.
    blocks: Blocks,
}

/// The stretches of `runs`, in the sections that [`Sorter::cut`] promises.
pub fn of(runs: Vec<Run>, sorter: Arc<Sorter>, working_bytes: usize) -> Vec<Vec<Stretch>> {
    let numbered = |(run, blocks): (usize, Run)| {
        (0..).zip(blocks).map(|(at, block)| ((run, at), Arc::new(block))).collect()
    };
    let runs: Vec<Blocks> = runs.into_iter().enumerate().map(numbered).collect();
    let mut blocks: Vec<_> = runs.iter().flatten().collect();
    if blocks.is_empty() {
        return Vec::new();
    }
    blocks.sort_by_key(|(origin, block)| (&block.first, *origin));
    let block_rows = blocks.iter().map(|(_, block)| block.page.rows).sum::<usize>().div_ceil(blocks.len());
    let block_bytes = blocks.iter().map(|(_, block)| block.page.bytes).sum::<usize>() / blocks.len();
    let wanted = (BLOCKS_OF_EACH_RUN * runs.len()).max(FIRST_RUN_ROWS / 2 / block_rows);
    // Any shorter, and most of the blocks that a stretch reads would be read in vain.
    let length =
        wanted.min(working_bytes / (block_bytes + SORTING_BYTES_PER_ROW * block_rows)).max(runs.len());

    let mut last = Fence::new(&[], BEFORE_ALL);
    let mut section_to = |fences: Vec<Fence>| {
        let bounds = fences.into_iter().map(|fence| [std::mem::replace(&mut last, fence.clone()), fence]);
        Vec::from_iter(
            bounds.filter(|[from, to]| from != to).map(|fences| Stretch::new(fences, &runs, &sorter)),
        )
    };
    let (mut sections, mut waiting) = (Vec::new(), 0);
    for alike in blocks.chunk_by(|(_, a), (_, b)| a.leading_keys() == b.leading_keys()) {
        let leading = alike[0].1.leading_keys();
        if waiting + alike.len() > length {
            sections.push(section_to(vec![Fence::new(leading, BEFORE_ALL)]));
            waiting = 0;
        }
        if alike.len() > length {
            let inside =
                alike.iter().step_by(length).skip(1).map(|(origin, block)| Fence::new(&block.first, *origin));
            sections.push(section_to(inside.chain([Fence::new(leading, AFTER_ALL)]).collect()));
        } else {
            waiting += alike.len();
        }
    }
    sections.push(section_to(vec![Fence::new(&[], AFTER_ALL)]));
    sections
}

impl Stretch {
    fn new(fences: [Fence; 2], runs: &[Blocks], sorter: &Arc<Sorter>) -> Stretch {
        let blocks = runs.iter().flat_map(|run| {
            let [from, to] = fences
                .each_ref()
                .map(|fence| run.partition_point(|(origin, block)| fence.is_after(&block.first, *origin)));
            &run[from.saturating_sub(1)..to]
        });
        Stretch { sorter: sorter.clone(), blocks: blocks.cloned().collect(), fences }
    }

    /// No fewer than it has.
    pub fn rows(&self) -> usize {
        self.blocks.iter().map(|(_, block)| block.page.rows).sum()
    }

    pub fn into_morsel(self) -> Morsel {
        Morsel::new(self.rows() as u64, move || {
            let ((rows, order), sorter) = (self.merge()?, self.sorter);
            let ranges = batch_ranges(0..order.len());
            Ok(Box::new(ranges.map(move |range| sorter.row_layout.unpack_all(&rows.pick(&order[range])))))
        })
    }

    /// Its rows, in order.
    pub fn into_batch(self) -> Result<Batch> {
        let (rows, order) = self.merge()?;
        self.sorter.row_layout.unpack_all(&rows.pick(&order))
    }

    /// Its rows, and their numbers in order.
    fn merge(&self) -> Result<(Rows, Vec<u32>)> {
        let (mut rows, mut keys) = (self.sorter.row_layout.no_rows(), Vec::new());
        for (origin, block) in &self.blocks {
            check_cancelled()?;
            let page = block.page.load()?;
            let encoded = self.sorter.encode(&self.sorter.key_layout.unpack_all(&page.keys)?)?;
            let numbers = Vec::from_iter(0..encoded.num_rows());
            let count_before = |fence: &Fence| {
                numbers.partition_point(|row| fence.is_after(encoded.row(*row).data(), *origin))
            };
            let [from, to] = self.fences.each_ref().map(count_before);
            rows.append(&page.values, from..to);
            keys.push(EncodedKeys(encoded, from..to));
        }
        Ok((rows, order_of(&keys)))
    }
}
