//! Sorts one thread's input into runs.
//!
//! The rows are packed first, so that moving one is a single copy however many columns it has.

use std::sync::Arc;

use catalyst_types::{Batch, Result};

use super::Sorter;
use super::order::{EncodedKeys, order_of};
use crate::memory::{Store, StoredPage};
use crate::packed::{Page, Rows};

/// How many rows a thread's first run has. Each later one has a sixteenth of that more, so that both the runs and
/// their number grow with the square root of the input. Tests make several runs of their small inputs.
pub const FIRST_RUN_ROWS: usize = if cfg!(test) { 1 << 6 } else { 1 << 17 };
/// About what sorting takes for each row, beyond the row.
pub const SORTING_BYTES_PER_ROW: usize = 64;
/// A stretch reads whole blocks, so it reads about one of each run in vain.
const BLOCKS_PER_RUN: usize = if cfg!(test) { 8 } else { 256 };
const LEAST_BLOCK_ROWS: usize = if cfg!(test) { 4 } else { 128 };

/// Rows in order.
pub type Run = Vec<Block>;

/// Some consecutive rows of a run, as the values of a page whose keys are their sort keys.
pub struct Block {
    pub page: StoredPage,
    /// The encoded keys of its first row.
    pub first: Vec<u8>,
    /// How many of those bytes are the leading keys'.
    leading_bytes: usize,
}

impl Block {
    pub fn leading_keys(&self) -> &[u8] {
        &self.first[..self.leading_bytes]
    }
}

/// The runs of `batches`, in the order that their rows came.
pub fn of(batches: impl Iterator<Item = Batch>, sorter: &Sorter, store: &Arc<Store>) -> Result<Vec<Run>> {
    let (mut runs, mut unsorted) = (Vec::new(), Unsorted::default());
    for batch in batches {
        unsorted.add(&batch, sorter)?;
        if unsorted.rows.len() >= FIRST_RUN_ROWS / 16 * (16 + runs.len())
            || unsorted.bytes() >= store.working_bytes()
        {
            runs.push(unsorted.take_run(sorter, store)?);
        }
    }
    if unsorted.rows.len() > 0 {
        runs.push(unsorted.take_run(sorter, store)?);
    }
    Ok(runs)
}

#[derive(Default)]
struct Unsorted {
    keys: Rows,
    rows: Rows,
    encoded: Vec<EncodedKeys>,
    /// The keys and the rows of the batch in hand.
    packed: [Rows; 2],
}

impl Unsorted {
    fn add(&mut self, batch: &Batch, sorter: &Sorter) -> Result<()> {
        let keys = sorter.keys_of(batch)?;
        let [packed_keys, packed_rows] = &mut self.packed;
        self.encoded.push(EncodedKeys::all(sorter.encode(&keys)?));
        sorter.key_layout.pack(&keys, packed_keys)?;
        sorter.row_layout.pack(batch, packed_rows)?;
        self.keys.append(packed_keys, 0..batch.rows);
        self.rows.append(packed_rows, 0..batch.rows);
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.rows.bytes() + 2 * self.keys.bytes() + SORTING_BYTES_PER_ROW * self.rows.len()
    }

    /// Leaves no rows, but keeps their room for the next run.
    fn take_run(&mut self, sorter: &Sorter, store: &Arc<Store>) -> Result<Run> {
        let order = order_of(&std::mem::take(&mut self.encoded));
        let block = |rows: &[u32]| {
            let page = Page::new(self.keys.pick(rows), self.rows.pick(rows));
            let first = sorter.key_layout.unpack(&page.keys, 0..1)?;
            let (count, converter) = &sorter.leading;
            let leading = converter.convert_columns(&first[..*count])?;
            Ok(Block {
                leading_bytes: leading.iter().next().map_or(0, |row| row.data().len()),
                first: sorter.encode(&Batch::new(first, 1))?.row(0).data().to_vec(),
                page: store.keep(page)?,
            })
        };
        let run = order.chunks(LEAST_BLOCK_ROWS.max(order.len() / BLOCKS_PER_RUN)).map(block).collect();
        self.keys.clear();
        self.rows.clear();
        run
    }
}
