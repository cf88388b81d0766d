//! The pieces that files are cut into, so that threads can share them.

use std::ops::Range;
use std::sync::Arc;

use catalyst_storage::DataFile;
use catalyst_types::settings::FILES_MAX_PARTITION_BYTES;
use catalyst_types::{Field, SqlConf, Value};

use crate::csv::Landmarks;
use crate::orc::Tail;
use crate::parquet::Footer;

/// A split costs one `open` here, where Spark pays for a task. Small ones keep all cores busy to the end.
const MAX_SPLIT_BYTES: i64 = 8 << 20;
/// The first split must reach past a byte order mark.
const MIN_SPLIT_BYTES: i64 = 4;

/// A piece of a file that can be read apart from the others.
#[derive(Clone, Debug)]
pub struct Split {
    pub(crate) file: DataFile,
    pub(crate) range: Range<u64>,
    pub(crate) kind: SplitKind,
}

#[derive(Clone, Debug)]
pub(crate) enum SplitKind {
    /// The lines, or the blocks, that start in the range.
    Bytes,
    /// The CSV records that start in the range.
    Records(Arc<Landmarks>),
    /// The rows of a Parquet row group whose numbers are in the range.
    RowGroup(Arc<Footer>, usize),
    Stripe(Arc<Tail>, usize),
}

impl Split {
    /// How many bytes of its file this piece covers, if it does not know its [rows](Self::rows).
    pub fn bytes(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// The least and the greatest value that `field` can have in it, NULL aside, if the file says.
    pub fn bounds(&self, field: &Field) -> Option<[Value; 2]> {
        match &self.kind {
            SplitKind::RowGroup(footer, index) => footer.bounds(&self.file, *index, field),
            _ => None,
        }
    }

    /// How many rows it has, if the file says.
    pub fn rows(&self) -> Option<u64> {
        match &self.kind {
            SplitKind::RowGroup(..) => Some(self.range.end - self.range.start),
            SplitKind::Stripe(tail, index) => Some(tail.rows_in(*index)),
            _ => None,
        }
    }
}

/// How long a split of a file that can be cut anywhere should be.
pub(crate) fn split_bytes(conf: &SqlConf) -> u64 {
    conf.get(&FILES_MAX_PARTITION_BYTES).0.clamp(MIN_SPLIT_BYTES, MAX_SPLIT_BYTES) as u64
}

/// Cuts a file into ranges of `step` bytes.
pub(crate) fn cut(file: &DataFile, step: u64) -> Vec<Split> {
    let split = |start| Split {
        file: file.clone(),
        range: start..file.size.min(start + step),
        kind: SplitKind::Bytes,
    };
    (0..file.size).step_by(step.max(1) as usize).map(split).collect()
}
