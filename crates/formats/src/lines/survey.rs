//! Inference reads all of the data before the query does, so it shares the splits among all cores.

use catalyst_storage::DataFile;
use catalyst_types::Result;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::{FileFormat, Split};

/// Less than this is read sooner than threads are started.
const BYTES_WORTH_SHARING: u64 = 1 << 20;

/// After a block that could not be read at once, this many records are read one at a time.
pub(crate) const SLOW_RECORDS: usize = 256;

/// What `look` finds in each split, in order.
pub(crate) fn survey<T: Send>(
    format: &dyn FileFormat,
    files: &[DataFile],
    look: impl Fn(&Split) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let splits = files.iter().map(|file| format.splits(file)).collect::<Result<Vec<_>>>()?.concat();
    if splits.len() < 2 || splits.iter().map(Split::bytes).sum::<u64>() < BYTES_WORTH_SHARING {
        return splits.iter().map(look).collect();
    }
    let mut found: Vec<_> =
        splits.iter().enumerate().par_bridge().map(|(index, split)| (index, look(split))).collect();
    found.sort_by_key(|(index, _)| *index);
    found.into_iter().map(|(_, found)| found).collect()
}
