//! What every file format can do.

use std::fmt::Debug;

use catalyst_storage::{DataFile, OutputFile, Staging};
use catalyst_types::{Batch, Result, Schema};

use crate::{RowTests, Split};

/// A file format, with its options and settings fixed.
pub trait FileFormat: Debug + Send + Sync {
    /// Checks that files of this format can hold such columns.
    fn check_schema(&self, schema: &Schema) -> Result<()>;

    /// Works out the columns of `files`. All of them are nullable.
    fn infer_schema(&self, files: &[DataFile]) -> Result<Schema>;

    /// Cuts a file into pieces that can be read at the same time. In order, they give the file's rows.
    fn splits(&self, file: &DataFile) -> Result<Vec<Split>>;

    /// Reads one of this format's splits as a table of `schema`, keeping the columns at the positions
    /// `projection`.
    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches>;

    /// Like [`read`](Self::read), but gives only the rows that pass `tests`. A format may save work on the others.
    fn read_where(
        &self,
        split: &Split,
        schema: &Schema,
        projection: &[usize],
        tests: RowTests,
    ) -> Result<Batches> {
        let passing = move |batch| tests.iter().try_fold(batch, |batch, test| test.keep_passing(&batch));
        let batches = self.read(split, schema, projection)?.map(move |batch| batch.and_then(&passing));
        Ok(Box::new(batches.filter(|batch| !matches!(batch, Ok(Batch { rows: 0, .. })))))
    }

    /// How many of the fields that have been read became NULL because they were missing, or did not fit their
    /// column. Only Hive's text formats let that happen unasked.
    fn nulled_fields(&self) -> u64 {
        0
    }

    /// Starts the file with the number `part`, which no other writer into `staging` may have.
    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>>;
}

/// The rows of a split. No batch is empty, and an error is the last item.
pub type Batches = Box<dyn Iterator<Item = Result<Batch>> + Send>;

/// One file that is being written.
pub trait FileWriter: Send {
    /// Adds rows.
    fn write(&mut self, batch: &Batch) -> Result<()>;

    /// Completes the file. Until then it may not be readable.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// Makes [`Batches`] from a function that gives the next one.
pub(crate) fn batches(mut next: impl FnMut() -> Result<Option<Batch>> + Send + 'static) -> Batches {
    let mut failed = false;
    let next = move || if failed { None } else { next().inspect_err(|_| failed = true).transpose() };
    Box::new(std::iter::from_fn(next).fuse())
}

/// Creates a file that is named as Spark's are.
pub(crate) fn create_part(staging: &Staging, part: usize, extension: &str) -> Result<OutputFile> {
    Ok(staging.create_file(&format!("part-{part:05}-{}-c000{extension}", staging.id()))?)
}
