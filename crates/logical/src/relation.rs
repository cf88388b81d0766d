//! Where rows come from: files, and `range()`.

use catalyst_expressions::{Attribute, Name};
use catalyst_types::{Schema, Value};

use crate::{PartitionedBy, Properties, Storage, TableName};

/// Files, and how to read them. They are listed again each time the plan runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileSource {
    /// The format's name in lower case, such as `parquet`.
    pub provider: String,
    /// A file, a directory or a glob pattern, as an absolute path.
    pub location: String,
    /// How to read them, such as a CSV file's `header`.
    pub options: Properties,
    /// Every column, including those that a plan does not read.
    pub schema: Schema,
    /// The size of the files when the plan was made. That of a partitioned table is unknown until it is pruned.
    pub size_in_bytes: Option<u64>,
    /// Present if some columns are in the names of directories.
    pub partitioned_by: Option<PartitionedBy>,
    /// What some columns hold in a file that was written without them. The others are NULL there.
    pub existence_defaults: Vec<(Name, Value)>,
    /// The table that the files belong to, if any.
    pub table: Option<TableName>,
}

impl FileSource {
    /// Whether its files store each column apart, and name them all in a footer.
    pub fn is_columnar(&self) -> bool {
        Storage::is_columnar_provider(&self.provider)
    }
}

/// The numbers from `start` up to but not including `end`.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// The first number.
    pub start: i64,
    /// The bound, which is below `start` in a range that counts down.
    pub end: i64,
    /// Never zero.
    pub step: i64,
    /// How many partitions were asked for.
    pub splits: Option<usize>,
    /// The one column, a `BIGINT` called `id`.
    pub output: Attribute,
}

impl Range {
    /// How many numbers there are.
    pub fn count(&self) -> u64 {
        let distance = (i128::from(self.end) - i128::from(self.start)) * i128::from(self.step.signum());
        (distance.max(0) as u64).div_ceil(self.step.unsigned_abs())
    }
}
