//! Gathers parsed rows into batches, and decides what becomes of malformed ones.

use arrow_array::BooleanArray;
use catalyst_types::{BATCH_ROWS, Batch, DataType, Result, Schema, bail};

use super::{Builder, Lines};
use crate::Batches;
use crate::format::batches;
use crate::options::Options;

/// The `mode` option.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    /// None was given. Spark would be permissive, but nobody asked to lose values, so that is an error.
    Careful,
    /// What cannot be read is NULL.
    Permissive,
    DropMalformed,
    FailFast,
}

/// What to do with malformed records.
#[derive(Clone, Debug)]
pub(crate) struct Policy {
    pub mode: Mode,
    /// The name of the column that receives their text, if the table has it.
    pub corrupt_name: String,
    /// Its position, once the table is known.
    pub corrupt_column: Option<usize>,
}

impl Policy {
    pub fn new(options: &Options) -> Result<Policy> {
        let mode = options.parsed("mode", "PERMISSIVE, DROPMALFORMED or FAILFAST", |name| {
            match name.to_uppercase().as_str() {
                "PERMISSIVE" => Some(Mode::Permissive),
                "DROPMALFORMED" => Some(Mode::DropMalformed),
                "FAILFAST" => Some(Mode::FailFast),
                _ => None,
            }
        })?;
        let corrupt_name = options.get("columnNameOfCorruptRecord").unwrap_or("_corrupt_record").into();
        Ok(Policy { mode: mode.unwrap_or(Mode::Careful), corrupt_name, corrupt_column: None })
    }

    /// The policy for one table. Declaring a column for malformed records is a way of asking to keep them.
    pub fn for_table(&self, schema: &Schema) -> Result<Policy> {
        let corrupt_column = schema.iter().position(|field| *field.name == self.corrupt_name);
        if corrupt_column.is_some_and(|index| schema[index].data_type != DataType::String) {
            bail!("INVALID_CORRUPT_RECORD_TYPE", "The column {} must be a STRING.", self.corrupt_name);
        }
        let keeps = self.mode == Mode::Careful && corrupt_column.is_some();
        Ok(Policy { mode: if keeps { Mode::Permissive } else { self.mode }, corrupt_column, ..self.clone() })
    }

    /// Fails unless the mode tolerates a `problem` at `offset` in the current record.
    pub fn tolerate(&self, lines: &Lines, offset: usize, problem: &str) -> Result<()> {
        let remedy = match self.mode {
            Mode::Permissive | Mode::DropMalformed => return Ok(()),
            Mode::FailFast => "",
            Mode::Careful => {
                " To go on, set the option mode to 'PERMISSIVE' (keep what can be read) or \
                 'DROPMALFORMED' (skip the row)."
            }
        };
        Err(lines.error_at(offset, format!("{problem}.{remedy}")))
    }

    /// Ends a row, all of whose columns but the one for malformed records have been filled.
    #[inline]
    pub fn end_row(&self, rows: &mut Rows, lines: &Lines, problem: Option<&str>) -> Result<()> {
        if let Some(corrupt) = self.corrupt_column {
            for (_, column) in rows.columns.iter_mut().filter(|(index, _)| *index == corrupt) {
                if problem.is_some() { column.push_bytes(lines.bytes()) } else { column.push_null() }
            }
        }
        rows.kept.push(problem.is_none() || self.mode != Mode::DropMalformed);
        problem.map_or(Ok(()), |problem| self.tolerate(lines, 0, problem))
    }
}

/// The batch that is being filled.
pub(crate) struct Rows {
    /// The wanted columns, each with its position in the table.
    pub columns: Vec<(usize, Builder)>,
    kept: Vec<bool>,
}

impl Rows {
    /// Calls `parse` to add rows, until it says that the input has ended.
    pub fn batches(
        schema: &Schema,
        projection: &[usize],
        mut parse: impl FnMut(&mut Rows) -> Result<bool> + Send + 'static,
    ) -> Batches {
        let (schema, projection, mut more) = (schema.clone(), projection.to_vec(), true);
        batches(move || {
            while more {
                let columns = projection.iter().map(|&index| (index, Builder::new(&schema[index].data_type)));
                let mut rows = Rows { columns: columns.collect(), kept: Vec::new() };
                while more && rows.kept.len() < BATCH_ROWS {
                    more = parse(&mut rows)?;
                }
                if rows.kept.contains(&true) {
                    return rows.finish().map(Some);
                }
            }
            Ok(None)
        })
    }

    /// Ends a row whose columns have all been filled.
    pub fn keep(&mut self) {
        self.kept.push(true);
    }

    fn finish(self) -> Result<Batch> {
        let kept = BooleanArray::from(self.kept);
        let columns =
            self.columns.into_iter().map(|(_, column)| arrow_select::filter::filter(&column.finish(), &kept));
        Ok(Batch::new(columns.collect::<Result<_, _>>()?, kept.true_count()))
    }
}
