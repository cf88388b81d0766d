//! What every file format can do.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use catalyst_storage::{DataFile, OutputFile, Staging};
use catalyst_types::settings::FILES_MAX_PARTITION_BYTES;
use catalyst_types::{Batch, DataType, Error, Field, Result, Schema, SqlConf, Value, bail, text};

use crate::RowTests;
use crate::csv::Landmarks;
use crate::error::cannot_infer;
use crate::orc::Tail;
use crate::parquet::Footer;

/// A split costs one `open` here, where Spark pays for a task. Small ones keep all cores busy to the end.
const MAX_SPLIT_BYTES: i64 = 8 << 20;
/// The first split must reach past a byte order mark.
const MIN_SPLIT_BYTES: i64 = 4;
/// The attribute in which Spark names a type that ORC or Avro lacks.
pub(crate) const SPARK_TYPE: &str = "spark.sql.catalyst.type";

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

/// The first file, since a schema cannot be inferred from none.
pub(crate) fn first_file<'a>(format: &str, files: &'a [DataFile]) -> Result<&'a DataFile> {
    files.first().ok_or_else(|| cannot_infer(format, "there are no data files, so declare them"))
}

/// The type of a column that is `stored` as integers, and may have a [`SPARK_TYPE`].
pub(crate) fn annotated_type(stored: DataType, annotation: Option<&str>) -> Result<DataType> {
    use DataType::*;
    let Some(name) = annotation else { return Ok(stored) };
    match (&stored, DataType::from_json(&name.into())) {
        (Int, Some(named @ YearMonthInterval(_)))
        | (Long, Some(named @ (DayTimeInterval(_) | TimestampNtz))) => Ok(named),
        _ if name == stored.to_string() => Ok(stored),
        _ => Err(Error::not_implemented(format!("the type {name}"))),
    }
}

/// Checks that there are columns, that no struct is empty, and that each column's type is `supported`.
pub(crate) fn check_columns(format: &str, schema: &Schema, supported: fn(&DataType) -> bool) -> Result<()> {
    let is_empty = |part: &DataType| matches!(part, DataType::Struct(fields) if fields.is_empty());
    if DataType::Struct(schema.clone()).any(&is_empty) {
        bail!(
            "EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
            "{format} files cannot hold a row or struct with no fields."
        );
    }
    check_types(format, schema, supported)
}

/// Checks that each column's type is `supported`.
pub(crate) fn check_types(format: &str, schema: &Schema, supported: fn(&DataType) -> bool) -> Result<()> {
    schema.iter().try_for_each(|field| field.data_type.check_extent())?;
    let fits = |data_type: &DataType| {
        supported(data_type) && !data_type.any(&|part| *part == DataType::CalendarInterval)
    };
    if let Some(Field { name, data_type, .. }) = schema.iter().find(|field| !fits(&field.data_type)) {
        let (name, data_type) = (text::quote(name), data_type.sql());
        bail!(
            "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
            "{format} files cannot hold {name}, of type {data_type}."
        );
    }
    Ok(())
}
