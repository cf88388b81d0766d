//! Gathers parsed rows into batches, and decides what becomes of malformed ones.

use arrow_array::BooleanArray;
use catalyst_records::{Builder, Mode, Policy, excerpt};
use catalyst_types::{BATCH_ROWS, Batch, DataType, Field, Result, Schema, text};

use super::Lines;
use crate::Batches;
use crate::format::batches;
use crate::limits::BATCH_BYTES;

/// How many values a column has room for at first. Many files are far smaller than a batch.
const FIRST_CAPACITY: usize = 1024;

impl Lines {
    /// Fails unless the mode tolerates a `problem` at `offset` in the current record.
    pub fn tolerate(&self, mode: Mode, offset: usize, problem: &str) -> Result<()> {
        let remedy = match mode {
            Mode::Permissive | Mode::DropMalformed => return Ok(()),
            Mode::FailFast => "",
            Mode::Careful => {
                " To go on, set the option mode to 'PERMISSIVE' (keep what can be read) or \
                 'DROPMALFORMED' (skip the row)."
            }
        };
        Err(self.error_at(offset, format!("{problem}.{remedy}")))
    }
}

/// Says that `value` does not fit its column, and which `options` of the format might be to blame.
#[cold]
pub(crate) fn misfit(value: &str, field: &Field, options: Option<&str>) -> String {
    let pattern = match field.data_type {
        DataType::Date => Some("dateFormat to its pattern"),
        DataType::Timestamp => Some("timestampFormat to its pattern"),
        DataType::TimestampNtz => Some("timestampNTZFormat to its pattern"),
        _ => None,
    };
    let options: String =
        pattern.into_iter().chain(options).map(|it| format!(", or set the option {it}")).collect();
    let value = excerpt(value);
    let name = text::quote(&field.name);
    let data_type = field.data_type.sql();
    format!("{value} does not fit the {data_type} column {name}. Declare a type that holds it{options}")
}

/// The batch that is being filled.
pub(crate) struct Rows {
    /// The wanted columns, each with its position in the table.
    pub columns: Vec<(usize, Builder)>,
    kept: Vec<bool>,
    /// The length of their records.
    bytes: usize,
}

impl Rows {
    /// Calls `parse` to add rows, until it says that the input has ended.
    pub fn batches(
        schema: &Schema,
        projection: &[usize],
        mut parse: impl FnMut(&mut Rows) -> Result<bool> + Send + 'static,
    ) -> Batches {
        Rows::batches_by_block(schema, projection, (), |_| Ok(None), move |_, rows| parse(rows))
    }

    /// The same, but first `parse_block` has a try at making each batch at once. Both are lent `input`.
    pub fn batches_by_block<I: Send + 'static>(
        schema: &Schema,
        projection: &[usize],
        mut input: I,
        mut parse_block: impl FnMut(&mut I) -> Result<Option<Batch>> + Send + 'static,
        mut parse: impl FnMut(&mut I, &mut Rows) -> Result<bool> + Send + 'static,
    ) -> Batches {
        let schema = schema.clone();
        let projection = projection.to_vec();
        let mut more = true;
        batches(move || {
            while more {
                if let Some(batch) = parse_block(&mut input)? {
                    return Ok(Some(batch));
                }
                let columns = projection
                    .iter()
                    .map(|&index| (index, Builder::new(&schema[index].data_type, FIRST_CAPACITY)));
                let mut rows = Rows { columns: columns.collect(), kept: Vec::new(), bytes: 0 };
                while more && rows.kept.len() < BATCH_ROWS && rows.bytes < BATCH_BYTES as usize {
                    more = parse(&mut input, &mut rows)?;
                }
                if rows.kept.contains(&true) {
                    return rows.finish().map(Some);
                }
            }
            Ok(None)
        })
    }

    /// Ends a row, all of whose columns but the one for malformed records have been filled.
    #[inline]
    pub fn end_row(&mut self, policy: &Policy, lines: &Lines, problem: Option<&str>) -> Result<()> {
        if let Some(corrupt) = policy.corrupt_column {
            for (_, column) in self.columns.iter_mut().filter(|(index, _)| *index == corrupt) {
                if problem.is_some() { column.push_bytes(lines.bytes()) } else { column.push_null() }
            }
        }
        self.bytes += lines.bytes().len();
        self.kept.push(problem.is_none() || policy.mode != Mode::DropMalformed);
        problem.map_or(Ok(()), |problem| lines.tolerate(policy.mode, 0, problem))
    }

    /// Ends a row whose columns have all been filled from `record`.
    pub fn keep(&mut self, record: &[u8]) {
        self.bytes += record.len();
        self.kept.push(true);
    }

    fn finish(self) -> Result<Batch> {
        let kept = BooleanArray::from(self.kept);
        let columns =
            self.columns.into_iter().map(|(_, column)| arrow_select::filter::filter(&column.finish(), &kept));
        Ok(Batch::new(columns.collect::<Result<_, _>>()?, kept.true_count()))
    }
}
